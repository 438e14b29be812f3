# For each built-in union: an object, the place of the union's struct in it, and a valid value for each member.
bases:
- &template
  metadata: {labels: {app: a}}
  spec:
    containers: [{name: app, image: "app:1"}]
    volumes: [{name: v, emptyDir: {}}]
- &workload {selector: {matchLabels: {app: a}}, template: *template}
- &pod {apiVersion: v1, kind: PodTemplate, template: *template}
- &autoscaler
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 2, metrics: [{type: Resource, resource: {name: cpu}}]}
- &ingress {apiVersion: networking.k8s.io/v1, kind: Ingress, spec: {defaultBackend: {service: {name: a}}}}
- &crd
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: unions.example.test}
  spec:
    group: example.test
    names: {plural: unions, kind: Union}
    scope: Namespaced
    versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
    conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1]}}
- &clientConfigs [{url: "https://example.test/a"}, {service: {namespace: a, name: a}}]
- &profiles [{type: Localhost, localhostProfile: a}, {type: RuntimeDefault}, {type: Unconfined}, {type: Localhost, localhostProfile: b}]
- &level {apiVersion: flowcontrol.apiserver.k8s.io/v1, kind: PriorityLevelConfiguration, spec: {type: Limited}}
- &claim {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, spec: {devices: {requests: [{name: a}]}}}
- &counts [{allocationMode: ExactCount, count: 2}, {allocationMode: All}]
- &slice
  apiVersion: resource.k8s.io/v1
  kind: ResourceSlice
  spec: {driver: a.example.test, pool: {name: a, resourceSliceCount: 1}, allNodes: true, devices: [{name: a}]}
- &nodes {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Exists}]}]}

unions:
  VolumeSource:
    object: *pod
    at: /template/spec/volumes/0
    beside: {name: v}
    gated: [image]
    choices:
    - gcePersistentDisk: {pdName: a}
    - awsElasticBlockStore: {volumeID: a}
    - hostPath: {path: /a}
    - glusterfs: {endpoints: a, path: a}
    - nfs: {server: a, path: /a}
    - rbd: {monitors: [a], image: a}
    - iscsi: {targetPortal: "127.0.0.1", iqn: "iqn.2030-01.test.example:a", lun: 1}
    - cinder: {volumeID: a}
    - cephfs: {monitors: [a]}
    - fc: {wwids: [a]}
    - flocker: {datasetName: a}
    - flexVolume: {driver: a}
    - azureFile: {secretName: a, shareName: a}
    - vsphereVolume: {volumePath: a}
    - quobyte: {registry: "a:1", volume: a}
    - azureDisk: {diskName: a, diskURI: "https://example.test/a.vhd"}
    - photonPersistentDisk: {pdID: a}
    - portworxVolume: {volumeID: a}
    - scaleIO: {gateway: a, system: a, volumeName: a, secretRef: {name: a}}
    - storageos: {volumeName: a}
    - emptyDir: {}
    - gitRepo: {repository: a}
    - secret: {secretName: a}
    - persistentVolumeClaim: {claimName: a}
    - downwardAPI: {}
    - configMap: {name: a}
    - projected: {}
    - csi: {driver: a}
    - ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}
    - image: {reference: "a:1"}
  PersistentVolumeSource:
    object: {apiVersion: v1, kind: PersistentVolume}
    at: /spec
    beside: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, nodeAffinity: {required: *nodes}}
    choices:
    - gcePersistentDisk: {pdName: a}
    - awsElasticBlockStore: {volumeID: a}
    - hostPath: {path: /a}
    - glusterfs: {endpoints: a, path: a}
    - nfs: {server: a, path: /a}
    - rbd: {monitors: [a], image: a}
    - iscsi: {targetPortal: "127.0.0.1", iqn: "iqn.2030-01.test.example:a", lun: 1}
    - cinder: {volumeID: a}
    - cephfs: {monitors: [a]}
    - fc: {wwids: [a]}
    - flocker: {datasetName: a}
    - flexVolume: {driver: a}
    - azureFile: {secretName: a, shareName: a}
    - vsphereVolume: {volumePath: a}
    - quobyte: {registry: "a:1", volume: a}
    - azureDisk: {diskName: a, diskURI: "https://example.test/a.vhd"}
    - photonPersistentDisk: {pdID: a}
    - portworxVolume: {volumeID: a}
    - scaleIO: {gateway: a, system: a, volumeName: a, secretRef: {name: a}}
    - storageos: {volumeName: a}
    - local: {path: /a}
    - csi: {driver: a, volumeHandle: a}
  VolumeProjection:
    object: *pod
    with: {/template/spec/volumes/0: {name: v, projected: {sources: [{}]}}}
    at: /template/spec/volumes/0/projected/sources/0
    gated: [clusterTrustBundle, podCertificate]
    choices:
    - secret: {name: a}
    - downwardAPI: {}
    - configMap: {name: a}
    - serviceAccountToken: {path: a}
    - clusterTrustBundle: {name: a, path: a}
    - podCertificate: {signerName: example.test/a, keyType: ED25519, credentialBundlePath: a}
  ClusterTrustBundleProjection:
    object: *pod
    with: {/template/spec/volumes/0: {name: v, projected: {sources: [{}]}}}
    at: /template/spec/volumes/0/projected/sources/0/clusterTrustBundle
    tolerant: true # the field is behind a feature gate, so this union is not proved
    common: {path: a}
    choices: [{name: a}, {signerName: example.test/a, labelSelector: {}}, {signerName: example.test/b}]
  DownwardAPIVolumeFile:
    object: *pod
    with: {/template/spec/volumes/0: {name: v, downwardAPI: {items: [{}]}}}
    at: /template/spec/volumes/0/downwardAPI/items/0
    common: {path: a}
    choices: [{fieldRef: {fieldPath: metadata.name}}, {resourceFieldRef: {containerName: app, resource: limits.cpu}}]
  FlockerVolumeSource:
    object: *pod
    with: {/template/spec/volumes/0: {name: v}}
    at: /template/spec/volumes/0/flocker
    choices: [{datasetName: a}, {datasetUUID: a}]
  FCVolumeSource:
    object: *pod
    with: {/template/spec/volumes/0: {name: v}}
    at: /template/spec/volumes/0/fc
    choices: [{targetWWNs: [a], lun: 1}, {wwids: [a]}]
  VolumeMount:
    object: *pod
    with: {/template/spec/containers/0/volumeMounts: [{}]}
    at: /template/spec/containers/0/volumeMounts/0
    common: {name: v, mountPath: /a}
    choices: [{subPath: a}, {subPathExpr: $(A)}]
  EnvVar:
    object: *pod
    with: {/template/spec/containers/0/env: [{}]}
    at: /template/spec/containers/0/env/0
    common: {name: A}
    choices: [{value: a}, {valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
  EnvVarSource:
    object: *pod
    with: {/template/spec/containers/0/env: [{name: A}]}
    at: /template/spec/containers/0/env/0/valueFrom
    gated: [fileKeyRef]
    choices:
    - fieldRef: {fieldPath: metadata.name}
    - resourceFieldRef: {resource: limits.cpu}
    - configMapKeyRef: {name: a, key: a}
    - secretKeyRef: {name: a, key: a}
    - fileKeyRef: {volumeName: v, path: a, key: A}
  EnvFromSource:
    object: *pod
    with: {/template/spec/containers/0/envFrom: [{}]}
    at: /template/spec/containers/0/envFrom/0
    choices: [{configMapRef: {name: a}}, {secretRef: {name: a}}]
  ProbeHandler:
    object: *pod
    at: /template/spec/containers/0/livenessProbe
    choices: [{exec: {command: [a]}}, {httpGet: {port: 80}}, {tcpSocket: {port: 80}}, {grpc: {port: 80}}]
  LifecycleHandler:
    object: *pod
    at: /template/spec/containers/0/lifecycle/preStop
    choices: [{exec: {command: [a]}}, {httpGet: {port: 80}}, {tcpSocket: {port: 80}}, {sleep: {seconds: 1}}]
  PodResourceClaim:
    object: *pod
    with: {/template/spec/resourceClaims: [{}]}
    at: /template/spec/resourceClaims/0
    since: 34
    common: {name: a}
    choices: [{resourceClaimName: a}, {resourceClaimTemplateName: a}]
  SeccompProfile: {object: *pod, at: /template/spec/securityContext/seccompProfile, choices: *profiles}
  AppArmorProfile: {object: *pod, at: /template/spec/securityContext/appArmorProfile, choices: *profiles}
  Toleration:
    object: *pod
    with: {/template/spec/tolerations: [{}]}
    at: /template/spec/tolerations/0
    common: {key: a}
    choices: [{operator: Equal, value: a}, {operator: Exists}, {value: b}]
  DeploymentStrategy:
    object: {apiVersion: apps/v1, kind: Deployment, spec: *workload}
    at: /spec/strategy
    choices: [{type: RollingUpdate, rollingUpdate: {maxSurge: 1}}, {type: Recreate}, {rollingUpdate: {maxSurge: 2}}]
  StatefulSetUpdateStrategy:
    object: {apiVersion: apps/v1, kind: StatefulSet, spec: *workload}
    at: /spec/updateStrategy
    choices: [{type: RollingUpdate, rollingUpdate: {partition: 1}}, {type: OnDelete}, {rollingUpdate: {partition: 2}}]
  DaemonSetUpdateStrategy:
    object: {apiVersion: apps/v1, kind: DaemonSet, spec: *workload}
    at: /spec/updateStrategy
    tolerant: true
    choices: [{type: RollingUpdate, rollingUpdate: {maxUnavailable: 2}}, {type: OnDelete}]
  MetricSpec:
    object: *autoscaler
    at: /spec/metrics/0
    choices:
    - {type: Object, object: {describedObject: {apiVersion: v1, kind: Service, name: a}, metric: {name: a}, target: {type: Value, value: 1}}}
    - {type: Pods, pods: {metric: {name: a}, target: {type: AverageValue, averageValue: 1}}}
    - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}
    - {type: ContainerResource, containerResource: {name: cpu, container: a, target: {type: Utilization, averageUtilization: 50}}}
    - {type: External, external: {metric: {name: a}, target: {type: Value, value: 1}}}
  MetricTarget:
    object: *autoscaler
    with: {/spec/metrics/0: {type: External, external: {metric: {name: a}}}}
    at: /spec/metrics/0/external/target
    choices: [{type: Value, value: 1}, {type: AverageValue, averageValue: 1}]
  MetricTarget/resource:
    object: *autoscaler
    at: /spec/metrics/0/resource/target
    choices: [{type: Utilization, averageUtilization: 50}, {type: AverageValue, averageValue: 1}]
  PodFailurePolicyRule:
    object: {apiVersion: batch/v1, kind: Job, spec: {template: *template, podFailurePolicy: {rules: [{}]}}}
    with: {/spec/template/spec/restartPolicy: Never}
    at: /spec/podFailurePolicy/rules/0
    common: {action: Ignore}
    choices: [{onExitCodes: {operator: In, values: [1]}}, {onPodConditions: [{type: DisruptionTarget, status: "True"}]}]
  IngressBackend:
    object: *ingress
    at: /spec/defaultBackend
    choices: [{service: {name: a, port: {number: 80}}}, {resource: {kind: A, name: a}}]
  ServiceBackendPort: {object: *ingress, at: /spec/defaultBackend/service/port, choices: [{name: a}, {number: 80}]}
  NetworkPolicyPeer:
    object: {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, spec: {ingress: [{from: [{}]}]}}
    at: /spec/ingress/0/from/0
    choices: [{podSelector: {}}, {ipBlock: {cidr: 192.0.2.0/24}}, {namespaceSelector: {}}]
  IngressClassParametersReference:
    object: {apiVersion: networking.k8s.io/v1, kind: IngressClass, spec: {controller: example.test/a}}
    at: /spec/parameters
    common: {kind: A, name: a}
    choices: [{scope: Namespace, namespace: a}, {scope: Cluster}]
  PodDisruptionBudgetSpec:
    object: {apiVersion: policy/v1, kind: PodDisruptionBudget}
    at: /spec
    choices: [{minAvailable: 1}, {maxUnavailable: 1}]
  WebhookClientConfig:
    object:
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      webhooks: [{name: a.example.test, sideEffects: None, admissionReviewVersions: [v1]}]
    at: /webhooks/0/clientConfig
    choices: *clientConfigs
  ParamRef:
    object: {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, spec: {policyName: a, validationActions: [Deny]}}
    at: /spec/paramRef
    common: {parameterNotFoundAction: Deny}
    choices: [{name: a}, {selector: {}}]
  ConversionClientConfig: {object: *crd, at: /spec/conversion/webhook/clientConfig, choices: *clientConfigs}
  CustomResourceConversion:
    object: *crd
    at: /spec/conversion
    choices: [{strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: "https://example.test/a"}}}, {strategy: None}]
  Subject:
    object:
      apiVersion: flowcontrol.apiserver.k8s.io/v1
      kind: FlowSchema
      spec: {priorityLevelConfiguration: {name: a}, rules: [{subjects: [{}], nonResourceRules: [{verbs: [get], nonResourceURLs: [/a]}]}]}
    at: /spec/rules/0/subjects/0
    choices: [{kind: User, user: {name: a}}, {kind: Group, group: {name: a}}, {kind: ServiceAccount, serviceAccount: {namespace: a, name: a}}]
  PriorityLevelConfigurationSpec:
    object: *level
    at: /spec
    names: {exempt: exempt}
    choices: [{type: Limited, limited: {limitResponse: {type: Reject}}}, {type: Exempt, exempt: {}}]
  LimitResponse: {object: *level, at: /spec/limited/limitResponse, choices: [{type: Queue, queuing: {}}, {type: Reject}]}
  VolumeAttachmentSource:
    object: {apiVersion: storage.k8s.io/v1, kind: VolumeAttachment, spec: {attacher: a, nodeName: a}}
    at: /spec/source
    choices: [{persistentVolumeName: a}, {inlineVolumeSpec: {accessModes: [ReadWriteOnce], csi: {driver: a, volumeHandle: a}}}]
  ExactDeviceRequest: {object: *claim, at: /spec/devices/requests/0/exactly, since: 34, common: {deviceClassName: a}, choices: *counts}
  DeviceSubRequest:
    object: *claim
    with: {/spec/devices/requests/0/firstAvailable: [{}]}
    at: /spec/devices/requests/0/firstAvailable/0
    since: 34
    common: {name: a, deviceClassName: a}
    choices: *counts

  # These come from the tags in k8s.io/api.
  DeviceRequest:
    object: *claim
    at: /spec/devices/requests/0
    since: 34
    common: {name: a}
    choices: [{exactly: {deviceClassName: a}}, {firstAvailable: [{name: a, deviceClassName: a}]}]
  DeviceAttribute: {object: *slice, at: /spec/devices/0/attributes/a, since: 34, choices: [{int: 1}, {bool: true}, {string: a}, {version: 1.0.0}]}
  ResourceSliceSpec:
    object: *slice
    at: /spec
    since: 34
    common: {driver: a.example.test, pool: {name: a, resourceSliceCount: 1}}
    choices: [{nodeName: a}, {nodeSelector: *nodes}, {allNodes: true}]
