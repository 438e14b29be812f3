bases:
  - &template {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: "web:1"}]}}

fixtures:
  - name: minimal
    object: &replicaSet {apiVersion: apps/v1, kind: ReplicaSet, spec: {selector: {matchLabels: {app: web}}, template: *template}}
  - name: rich
    object: *replicaSet
    with: {/spec/replicas: 3, /spec/minReadySeconds: 5, /spec/template/metadata/labels/tier: front, /spec/selector/matchLabels/tier: front}

  - name: minimal
    object: &controller {apiVersion: v1, kind: ReplicationController, spec: {template: *template}}
  - name: rich
    object: *controller
    with: {/spec/replicas: 3, /spec/minReadySeconds: 5, /spec/template/metadata/labels/tier: front, /spec/selector: {app: web}}

  - name: minimal
    object: &podTemplate {apiVersion: v1, kind: PodTemplate, template: *template}
  - name: rich
    object: *podTemplate
    with: {/template/spec/restartPolicy: Never, /template/spec/containers/0/ports: [{containerPort: 80}], /template/spec/volumes: [{name: scratch}]}

  - name: minimal
    object: &revision {apiVersion: apps/v1, kind: ControllerRevision, data: {size: 1}}
  - name: rich
    object: *revision
    with: {/revision: 3, /data/name: web}

  - name: minimal
    object: &endpoints {apiVersion: v1, kind: Endpoints}
  - name: rich
    object: *endpoints
    with:
      /subsets:
        - addresses: [{ip: 192.0.2.5, hostname: web-1, nodeName: node-1, targetRef: {kind: Pod, name: web-1}}, {ip: 192.0.2.1}]
          notReadyAddresses: [{ip: 192.0.2.3}]
          ports: [{name: web, port: 80}, {name: dns, port: 53, protocol: UDP, appProtocol: dns}]
        - {addresses: [{ip: 192.0.2.7}], ports: [{port: 81}]}

  - name: minimal
    object: &node {apiVersion: v1, kind: Node}
    changes: [{/spec/podCIDR: 10.1.0.0/24}, {/spec/podCIDRs: [10.1.0.0/24]}, {/spec/configSource: {configMap: {namespace: a, name: a, kubeletConfigKey: a}}}]
  - name: rich
    object: *node
    with:
      /spec:
        podCIDR: 10.1.0.0/24
        providerID: example://node-1
        unschedulable: true
        taints: [{key: pool, value: gpu, effect: NoSchedule}, {key: drain, effect: NoExecute}]
  - name: dual-stack
    object: *node
    with: {/spec/podCIDRs: [10.1.0.0/24, "fd01::/64"]}

  - name: minimal
    object: &coreEvent
      apiVersion: v1
      kind: Event
      involvedObject: {namespace: shop, kind: Pod, name: web}
      eventTime: "2026-01-01T00:00:00.000001Z"
      reportingComponent: example.test/operator
      reportingInstance: one
      action: Start
      reason: Started
  - name: rich
    object: *coreEvent
    with: {/message: started, /type: Normal, /count: 2, /source: {component: operator}, /series: {count: 2, lastObservedTime: "2026-01-01T00:00:01.000001Z"}}

  - name: minimal
    object: &event
      apiVersion: events.k8s.io/v1
      kind: Event
      regarding: {namespace: shop, kind: Pod, name: web}
      eventTime: "2026-01-01T00:00:00.000001Z"
      reportingController: example.test/operator
      reportingInstance: one
      action: Start
      reason: Started
      type: Normal
    changes: [{/type: Warning}, {/eventTime: "2026-01-02T00:00:00.000001Z"}]
  - name: rich
    object: *event
    with: {/note: started, /related: {kind: Node, name: node-1}, /series: {count: 2, lastObservedTime: "2026-01-01T00:00:01.000001Z"}}

  - name: minimal
    object: &hpa
      apiVersion: autoscaling/v1
      kind: HorizontalPodAutoscaler
      spec: {maxReplicas: 5, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
    changes: [{/metadata/annotations: {autoscaling.alpha.kubernetes.io/conditions: "[]"}}]
  - name: rich
    object: *hpa
    with: {/spec/minReplicas: 2, /spec/targetCPUUtilizationPercentage: 60}

  - name: minimal
    object: &request
      apiVersion: certificates.k8s.io/v1
      kind: CertificateSigningRequest
      spec:
        signerName: example.test/signer
        usages: [client auth]
        request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlIU01Ia0NBUUF3RnpFVk1CTUdBMVVFQXd3TVpYaGhiWEJzWlM1MFpYTjBNRmt3RXdZSEtvWkl6ajBDQVFZSQpLb1pJemowREFRY0RRZ0FFQ0tSL2lCRkUrNEk0eXYxTHBzT28ycGZrWTJxa3BETWFDa3g4SEk3TTV5YUNyTnduCm5Jc1V4dk85bGpjWnFhV2hJdUhuQ0NjQ0pYajdNZE03QVo1N1FhQUFNQW9HQ0NxR1NNNDlCQU1DQTBrQU1FWUMKSVFDVGVrOFdzSXE1RllWV1RwQzZFektZY3ZtdGVPWlhUaWhhUkQxMCtrK0tXd0loQUtXMDYrN0FBSWhhdFR1aApkVW96NDhMQzI2SVRDeTRwcXBtQTBUQTJmZkJ5Ci0tLS0tRU5EIENFUlRJRklDQVRFIFJFUVVFU1QtLS0tLQo=
  - name: rich
    object: *request
    with: {/spec/expirationSeconds: 3600, /spec/usages: [client auth, digital signature], /spec/username: someone, /spec/groups: [some]}

  - name: minimal
    object: &lease {apiVersion: coordination.k8s.io/v1, kind: Lease}
  - name: rich
    object: *lease
    with:
      /spec: {holderIdentity: one, leaseDurationSeconds: 15, leaseTransitions: 2, acquireTime: "2026-01-01T00:00:00.000001Z", renewTime: "2026-01-01T00:00:05.000001Z"}

  - name: minimal
    object: &flowSchema {apiVersion: flowcontrol.apiserver.k8s.io/v1, kind: FlowSchema, spec: {priorityLevelConfiguration: {name: workload-low}}}
  - name: rich
    object: *flowSchema
    with:
      /spec/matchingPrecedence: 500
      /spec/distinguisherMethod: {type: ByUser}
      /spec/rules:
        - subjects: [{kind: User, user: {name: nobody}}, {kind: ServiceAccount, serviceAccount: {namespace: shop, name: web}}]
          resourceRules: [{verbs: [get, list], apiGroups: [apps], resources: [deployments], namespaces: [shop], clusterScope: true}]
          nonResourceRules: [{verbs: [get], nonResourceURLs: [/version]}]

  - name: minimal
    object: &level
      apiVersion: flowcontrol.apiserver.k8s.io/v1
      kind: PriorityLevelConfiguration
      spec: {type: Limited, limited: {limitResponse: {type: Reject}}}
    changes: [{/spec/limited/limitResponse: {type: Queue, queuing: {}}}, {/spec/limited/nominalConcurrencyShares: 0}]
  - name: rich
    object: *level
    with:
      /spec/limited:
        nominalConcurrencyShares: 5
        lendablePercent: 10
        borrowingLimitPercent: 20
        limitResponse: {type: Queue, queuing: {queues: 16, handSize: 4, queueLengthLimit: 10}}

  - name: minimal
    since: 33
    object: &address
      apiVersion: networking.k8s.io/v1
      kind: IPAddress
      metadata: {name: 192.0.2.9}
      spec: {parentRef: {resource: widgets, name: web}}
  - name: rich
    since: 33
    object: *address
    with: {/spec/parentRef/group: example.test, /spec/parentRef/namespace: shop}

  - name: minimal
    since: 33
    object: &range {apiVersion: networking.k8s.io/v1, kind: ServiceCIDR, spec: {cidrs: [192.0.2.0/24]}}
    changes: [{/spec/cidrs: [198.51.100.0/24]}, {/spec/cidrs: [192.0.2.0/24, "2001:db8::/112"]}, {/spec/cidrs: ["2001:db8::/112", 192.0.2.0/24]}]
  - name: rich
    since: 33
    object: *range
    with: {/spec/cidrs: [192.0.2.0/24, "2001:db8::/112"]}

  - name: minimal
    object: &runtimeClass {apiVersion: node.k8s.io/v1, kind: RuntimeClass, handler: sandbox}
  - name: rich
    object: *runtimeClass
    with:
      /overhead: {podFixed: {cpu: 250m, memory: 120Mi}}
      /scheduling: {nodeSelector: {runtime: sandbox}, tolerations: [{key: sandbox, operator: Exists, effect: NoSchedule}]}
