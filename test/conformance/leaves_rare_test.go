package conformance

import (
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	certificatesv1 "k8s.io/api/certificates/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	flowcontrolv1 "k8s.io/api/flowcontrol/v1"
	networkingv1 "k8s.io/api/networking/v1"
	nodev1 "k8s.io/api/node/v1"
	resourcev1 "k8s.io/api/resource/v1"
	storagev1 "k8s.io/api/storage/v1"
	storagemigrationv1 "k8s.io/api/storagemigration/v1"

	"github.com/reconcilegen/reconcile-gen/zz_generated_examples/rare"
)

var rareLeafCases = []leafCase{
	leaves[corev1.PersistentVolume](exceptedLeaves{
		kept: "spec.claimRef spec.volumeAttributesClassName !spec.claimRef.name !spec.claimRef.namespace",
		frozen: "spec" + under("!spec.", `capacity accessModes claimRef persistentVolumeReclaimPolicy storageClassName mountOptions
			volumeAttributesClassName`),
	}, nil),
	leaves(exceptedLeaves{kept: templateMetadata("template")}, func(p *corev1.PodTemplate) { withoutOldSpelling(&p.Template.Spec) }),
	leaves(exceptedLeaves{kept: "spec.replicas" + templateMetadata("spec.template")}, func(r *corev1.ReplicationController) {
		withoutOldSpelling(&r.Spec.Template.Spec)
		r.Spec.Template.Labels["more"] = "a" // else they would stand in for a removed selector
	}),
	leaves(exceptedLeaves{kept: "spec.replicas" + templateMetadata("spec.template"), frozen: "spec.selector"},
		func(r *appsv1.ReplicaSet) { withoutOldSpelling(&r.Spec.Template.Spec) }),
	leaves[appsv1.ControllerRevision](exceptedLeaves{frozen: "data"}, nil),
	leaves[rare.Endpoints](exceptedLeaves{}, nil),
	leaves[corev1.Node](exceptedLeaves{
		ignored: "spec.configSource",
		kept:    under("spec.", "podCIDRs providerID externalID unschedulable taints") + under("!spec.taints[*].", "key effect"),
		frozen:  under("spec.", "podCIDR podCIDRs providerID externalID"),
	}, func(n *corev1.Node) { n.Spec.PodCIDR = "other" }), // else the first of podCIDRs would stand in for it
	leaves[corev1.Event](exceptedLeaves{}, nil),
	leaves[eventsv1.Event](exceptedLeaves{frozen: `eventTime reportingController reportingInstance action reason regarding related note type
		deprecatedSource deprecatedFirstTimestamp deprecatedLastTimestamp deprecatedCount`}, nil),
	leaves[autoscalingv1.HorizontalPodAutoscaler](exceptedLeaves{}, nil),
	leaves[coordinationv1.Lease](exceptedLeaves{kept: "spec"}, nil),
	leaves[flowcontrolv1.FlowSchema](exceptedLeaves{}, nil),
	leaves[flowcontrolv1.PriorityLevelConfiguration](exceptedLeaves{}, nil),
	leaves[networkingv1.IPAddress](exceptedLeaves{frozen: "spec"}, nil),
	leaves[networkingv1.ServiceCIDR](exceptedLeaves{frozen: "spec"}, nil),
	leaves[nodev1.RuntimeClass](exceptedLeaves{frozen: "handler"}, nil),
	leaves[admissionv1.MutatingAdmissionPolicy](exceptedLeaves{}, nil),
	leaves[admissionv1.MutatingAdmissionPolicyBinding](exceptedLeaves{}, nil),

	leaves[certificatesv1.CertificateSigningRequest](exceptedLeaves{
		ignored: under("spec.", "username uid groups extra"), frozen: under("spec.", "request signerName expirationSeconds usages"),
	}, nil),
	leaves[certificatesv1.ClusterTrustBundle](exceptedLeaves{frozen: "spec.signerName"}, nil),
	leaves[certificatesv1.PodCertificateRequest](exceptedLeaves{frozen: "spec"}, nil),

	leaves[resourcev1.DeviceClass](exceptedLeaves{}, nil),
	leaves[resourcev1.ResourceClaim](exceptedLeaves{frozen: "spec"}, nil),
	leaves[resourcev1.ResourceClaimTemplate](exceptedLeaves{frozen: "spec"}, nil),
	leaves[resourcev1.ResourceSlice](exceptedLeaves{kept: "spec.devices[*].taints[*].timeAdded", frozen: under("spec.", "driver pool.name nodeName")}, nil),
	leaves[resourcev1.DeviceTaintRule](exceptedLeaves{kept: "spec.taint.timeAdded"}, nil),

	leaves[storagev1.CSINode](exceptedLeaves{kept: "spec.drivers !spec.drivers[*].name", frozen: under("spec.drivers[*].", "nodeID topologyKeys")}, nil),
	leaves[storagev1.CSIStorageCapacity](exceptedLeaves{frozen: "nodeTopology storageClassName"}, nil),
	leaves[storagev1.VolumeAttachment](exceptedLeaves{frozen: "spec"}, nil),
	leaves[storagev1.VolumeAttributesClass](exceptedLeaves{frozen: "driverName parameters"}, nil),
	leaves[storagemigrationv1.StorageVersionMigration](exceptedLeaves{frozen: "spec"}, nil),
}
