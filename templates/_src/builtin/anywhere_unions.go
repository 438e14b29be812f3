package builtin

import (
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	flowcontrolv1 "k8s.io/api/flowcontrol/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	resourcev1 "k8s.io/api/resource/v1"
	storagev1 "k8s.io/api/storage/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// These are the unions that k8s.io/api has no tags for, or whose tags do not say which value selects a member.
// test/overlay holds them against its types, and test/conformance against a server.

// +reconcile:anywhere
// +reconcile:oneOf=hostPath,emptyDir,gcePersistentDisk,awsElasticBlockStore,gitRepo,secret,nfs,iscsi,glusterfs,persistentVolumeClaim,rbd,flexVolume,cinder,cephfs,flocker,downwardAPI,fc,azureFile,configMap,vsphereVolume,quobyte,azureDisk,photonPersistentDisk,projected,portworxVolume,scaleIO,storageos,csi,ephemeral,image
type UnionInVolumeSource = corev1.VolumeSource

// +reconcile:anywhere
// +reconcile:oneOf=gcePersistentDisk,awsElasticBlockStore,hostPath,glusterfs,nfs,rbd,iscsi,cinder,cephfs,fc,flocker,flexVolume,azureFile,vsphereVolume,quobyte,azureDisk,photonPersistentDisk,portworxVolume,scaleIO,local,storageos,csi
type UnionInPersistentVolumeSource = corev1.PersistentVolumeSource

// +reconcile:anywhere
// +reconcile:oneOf=secret,downwardAPI,configMap,serviceAccountToken,clusterTrustBundle,podCertificate
type UnionInVolumeProjection = corev1.VolumeProjection

// +reconcile:anywhere
// +reconcile:oneOf=name,signerName
// +reconcile:oneOf=name,labelSelector
type UnionInClusterTrustBundleProjection = corev1.ClusterTrustBundleProjection

// +reconcile:anywhere
// +reconcile:oneOf=fieldRef,resourceFieldRef
type UnionInDownwardAPIVolumeFile = corev1.DownwardAPIVolumeFile

// +reconcile:anywhere
// +reconcile:oneOf=datasetName,datasetUUID
type UnionInFlockerVolumeSource = corev1.FlockerVolumeSource

// +reconcile:anywhere
// +reconcile:oneOf=targetWWNs,wwids
type UnionInFCVolumeSource = corev1.FCVolumeSource

// +reconcile:anywhere
// +reconcile:oneOf=subPath,subPathExpr
type UnionInVolumeMount = corev1.VolumeMount

// +reconcile:anywhere
// +reconcile:oneOf=value,valueFrom
type UnionInEnvVar = corev1.EnvVar

// +reconcile:anywhere
// +reconcile:oneOf=fieldRef,resourceFieldRef,configMapKeyRef,secretKeyRef,fileKeyRef
type UnionInEnvVarSource = corev1.EnvVarSource

// +reconcile:anywhere
// +reconcile:oneOf=configMapRef,secretRef
type UnionInEnvFromSource = corev1.EnvFromSource

// +reconcile:anywhere
// +reconcile:oneOf=exec,httpGet,tcpSocket,grpc
type UnionInProbeHandler = corev1.ProbeHandler

// +reconcile:anywhere
// +reconcile:oneOf=exec,httpGet,tcpSocket,sleep
type UnionInLifecycleHandler = corev1.LifecycleHandler

// +reconcile:anywhere
// +reconcile:oneOf=resourceClaimName,resourceClaimTemplateName
type UnionInPodResourceClaim = corev1.PodResourceClaim

// +reconcile:anywhere
// +reconcile:oneOf(by: "type")=localhostProfile:Localhost
type UnionInSeccompProfile = corev1.SeccompProfile

// +reconcile:anywhere
// +reconcile:oneOf(by: "type")=localhostProfile:Localhost
type UnionInAppArmorProfile = corev1.AppArmorProfile

// +reconcile:anywhere
// +reconcile:oneOf(by: "operator")=value:Equal|Lt|Gt
type UnionInToleration = corev1.Toleration

// +reconcile:anywhere
// +reconcile:oneOf(by: "type")=rollingUpdate:RollingUpdate
type UnionInDeploymentStrategy = appsv1.DeploymentStrategy

// +reconcile:anywhere
// +reconcile:oneOf(by: "type")=rollingUpdate:RollingUpdate
type UnionInStatefulSetUpdateStrategy = appsv1.StatefulSetUpdateStrategy

// +reconcile:anywhere
// +reconcile:oneOf(by: "type")=rollingUpdate:RollingUpdate
type UnionInDaemonSetUpdateStrategy = appsv1.DaemonSetUpdateStrategy

// +reconcile:anywhere
// +reconcile:oneOf(by: "type")=object:Object,pods:Pods,resource:Resource,containerResource:ContainerResource,external:External
type UnionInMetricSpec = autoscalingv2.MetricSpec

// +reconcile:anywhere
// +reconcile:oneOf(by: "type")=value:Value,averageValue:AverageValue,averageUtilization:Utilization
type UnionInMetricTarget = autoscalingv2.MetricTarget

// +reconcile:anywhere
// +reconcile:oneOf=onExitCodes,onPodConditions
type UnionInPodFailurePolicyRule = batchv1.PodFailurePolicyRule

// +reconcile:anywhere
// +reconcile:oneOf=service,resource
type UnionInIngressBackend = networkingv1.IngressBackend

// +reconcile:anywhere
// +reconcile:oneOf=name,number
type UnionInServiceBackendPort = networkingv1.ServiceBackendPort

// +reconcile:anywhere
// +reconcile:oneOf=ipBlock,podSelector
// +reconcile:oneOf=ipBlock,namespaceSelector
type UnionInNetworkPolicyPeer = networkingv1.NetworkPolicyPeer

// +reconcile:anywhere
// +reconcile:oneOf(by: "scope")=namespace:Namespace
type UnionInIngressClassParametersReference = networkingv1.IngressClassParametersReference

// +reconcile:anywhere
// +reconcile:oneOf=minAvailable,maxUnavailable
type UnionInPodDisruptionBudgetSpec = policyv1.PodDisruptionBudgetSpec

// +reconcile:anywhere
// +reconcile:oneOf=url,service
type UnionInWebhookClientConfig = admissionregistrationv1.WebhookClientConfig

// +reconcile:anywhere
// +reconcile:oneOf=name,selector
type UnionInParamRef = admissionregistrationv1.ParamRef

// +reconcile:anywhere
// +reconcile:oneOf(by: "patchType")=applyConfiguration:ApplyConfiguration,jsonPatch:JSONPatch
type UnionInMutation = admissionregistrationv1.Mutation

// +reconcile:anywhere
// +reconcile:oneOf=url,service
type UnionInConversionClientConfig = apiextensionsv1.WebhookClientConfig

// +reconcile:anywhere
// +reconcile:oneOf(by: "strategy")=webhook:Webhook
type UnionInCustomResourceConversion = apiextensionsv1.CustomResourceConversion

// +reconcile:anywhere
// +reconcile:oneOf(by: "kind")=user:User,group:Group,serviceAccount:ServiceAccount
type UnionInFlowSubject = flowcontrolv1.Subject

// +reconcile:anywhere
// +reconcile:oneOf(by: "type")=limited:Limited,exempt:Exempt
type UnionInPriorityLevelConfigurationSpec = flowcontrolv1.PriorityLevelConfigurationSpec

// +reconcile:anywhere
// +reconcile:oneOf(by: "type")=queuing:Queue
type UnionInLimitResponse = flowcontrolv1.LimitResponse

// +reconcile:anywhere
// +reconcile:oneOf=persistentVolumeName,inlineVolumeSpec
type UnionInVolumeAttachmentSource = storagev1.VolumeAttachmentSource

// +reconcile:anywhere
// +reconcile:oneOf(by: "allocationMode")=count:ExactCount
type UnionInExactDeviceRequest = resourcev1.ExactDeviceRequest

// +reconcile:anywhere
// +reconcile:oneOf(by: "allocationMode")=count:ExactCount
type UnionInDeviceSubRequest = resourcev1.DeviceSubRequest
