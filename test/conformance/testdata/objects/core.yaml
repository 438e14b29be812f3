bases:
  - &expandable
    {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: expandable}, provisioner: example.test/disk, allowVolumeExpansion: true}

fixtures:
  - name: minimal
    object: &service {apiVersion: v1, kind: Service, spec: {ports: [{port: 80}]}}
    changes:
      - {/spec/type: NodePort}
      - {/spec/type: LoadBalancer, /spec/loadBalancerClass: example.test/lb}
      - {/spec/type: ExternalName, /spec/externalName: web.example.test}
      - {/spec/type: ExternalName, /spec/externalName: web.example.test, /spec/internalTrafficPolicy: Local}
      - {/spec/clusterIP: None}
      - {/spec/clusterIP: 10.0.0.77}
      - {/spec/ports/0/targetPort: ""}
      - {/spec/ports/0/targetPort: "", /spec/ports/0/port: 81}
      - {/spec/sessionAffinity: ClientIP}
      - {/spec/sessionAffinityConfig: {clientIP: {timeoutSeconds: 5}}}
      - {/spec/externalIPs: [192.0.2.1]}
      - {/spec/ipFamilyPolicy: PreferDualStack}
  - name: rich
    object: *service
    with:
      /spec/type: LoadBalancer
      /spec/selector: {app: web, tier: front}
      /spec/clusterIP: 10.0.0.20
      /spec/clusterIPs: [10.0.0.20]
      /spec/ipFamilies: [IPv4]
      /spec/ipFamilyPolicy: SingleStack
      /spec/externalTrafficPolicy: Local
      /spec/internalTrafficPolicy: Local
      /spec/healthCheckNodePort: 30010
      /spec/allocateLoadBalancerNodePorts: true
      /spec/loadBalancerClass: example.test/lb
      /spec/publishNotReadyAddresses: true
      /spec/trafficDistribution: PreferClose
      /spec/sessionAffinity: ClientIP
      /spec/sessionAffinityConfig: {clientIP: {timeoutSeconds: 60}}
      /spec/ports:
        - {name: http, port: 80, targetPort: web, nodePort: 30020, appProtocol: http}
        - {name: dns, port: 53, protocol: UDP, targetPort: 5353, nodePort: 30030}
  - name: load-balancer
    object: *service
    with:
      /spec/type: LoadBalancer
      /spec/externalTrafficPolicy: Local
      /spec/loadBalancerSourceRanges: [192.0.2.0/24]
      /spec/ports: [{name: tcp, port: 53}, {name: udp, port: 53, protocol: UDP}]
    changes:
      - {/spec/type: null, /spec/externalTrafficPolicy: null, /spec/loadBalancerSourceRanges: null}
      - {/spec/type: NodePort, /spec/loadBalancerSourceRanges: null}
      - {/spec/allocateLoadBalancerNodePorts: false}
      - {/spec/loadBalancerClass: example.test/lb}
      - {/spec/ports: [{name: udp, port: 53, protocol: UDP}, {name: tcp, port: 53}]}
  - name: node-port
    object: *service
    with: {/spec/type: NodePort, /spec/ports: [{name: http, port: 80, nodePort: 30040}, {name: admin, port: 81}]}
    changes:
      - {/spec/ports/0/nodePort: null, /spec/ports/1/nodePort: 30040}
      - {/spec/type: ExternalName, /spec/externalName: web.example.test, /spec/ports/0/nodePort: null}
  - name: external-ips
    object: *service
    with: {/spec/externalIPs: [192.0.2.1]}
  - name: headless
    object: *service
    with: {/spec/clusterIP: None, /spec/selector: {app: web}}
    changes: [{/spec/clusterIP: null, /spec/type: NodePort}, {/spec/clusterIP: 10.0.0.78}]
  - name: external-name
    object: *service
    with: {/spec/type: ExternalName, /spec/externalName: web.example.test}
    changes: [{/spec/type: null, /spec/externalName: null}, {/spec/type: null, /spec/clusterIP: None}]
  - name: dual-stack
    extended: true
    object: *service
    with: {/spec/ipFamilyPolicy: RequireDualStack, /spec/ipFamilies: [IPv6, IPv4]}
    changes:
      - {/spec/ipFamilyPolicy: SingleStack, /spec/ipFamilies: null}
      - {/spec/ipFamilyPolicy: SingleStack, /spec/ipFamilies: [IPv6]}
      - {/spec/ipFamilyPolicy: SingleStack, /spec/ipFamilies: [IPv4]}
      - {/spec/ipFamilies: [IPv4, IPv6]}
  - name: single-stack
    extended: true
    object: *service
    with: {/spec/ipFamilies: [IPv4]}
    changes:
      - {/spec/ipFamilyPolicy: PreferDualStack}
      - {/spec/ipFamilyPolicy: RequireDualStack, /spec/ipFamilies: [IPv4, IPv6]}
      - {/spec/ipFamilies: [IPv6]}
  - name: headless-dual-stack
    extended: true
    object: *service
    with: {/spec/clusterIP: None, /spec/selector: {app: web}, /spec/ipFamilyPolicy: PreferDualStack, /spec/ipFamilies: [IPv4, IPv6]}
    changes: [{/spec/ipFamilies: [IPv6, IPv4]}, {/spec/ipFamilyPolicy: SingleStack, /spec/ipFamilies: [IPv6]}]

  - name: minimal
    object: &configmap {apiVersion: v1, kind: ConfigMap}
    changes: [{/immutable: true, /data: {a: "1"}}]
  - name: rich
    object: *configmap
    with: {/metadata/labels: {app: web}, /data: {a: "1", empty: ""}, /binaryData: {b: YQ==}, /immutable: false}
  - name: sealed
    object: *configmap
    with: {/metadata/labels: {app: web}, /data: {a: "1"}, /binaryData: {b: YQ==}, /immutable: true}

  - name: minimal
    object: &secret {apiVersion: v1, kind: Secret}
    changes: [{/type: Opaque}, {/immutable: true, /stringData: {a: "1"}}, {/data: {empty: ""}}]
  - name: rich
    object: *secret
    with: {/type: example.test/keys, /data: {a: YQ==, b: YQ==, c: YQ==}, /stringData: {b: text, c: "", d: more}, /immutable: false}
  - name: sealed
    object: *secret
    with: {/data: {a: YQ==}, /stringData: {b: text}, /immutable: true}
    changes: [{/data: null, /stringData/a: a}]

  - name: minimal
    object: &account {apiVersion: v1, kind: ServiceAccount}
  - name: rich
    object: *account
    with:
      /automountServiceAccountToken: false
      /imagePullSecrets: [{name: first}]
      /secrets: [{name: token, kind: Secret, apiVersion: v1, namespace: web, uid: "1", resourceVersion: "1", fieldPath: data}]

  - name: minimal
    object: &claim
      {apiVersion: v1, kind: PersistentVolumeClaim, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}}
    changes:
      - {/spec/storageClassName: ""}
      - {/spec/resources/requests/storage: 2048Mi}
      - {/spec/dataSource: {apiGroup: example.test, kind: Backup, name: seed}}
  - name: rich
    object: *claim
    with:
      /spec/accessModes: [ReadWriteOnce, ReadOnlyMany]
      /spec/storageClassName: fast
      /spec/volumeName: disk
      /spec/volumeMode: Block
      /spec/selector: {matchLabels: {tier: db}}
      /spec/resources/limits: {storage: 4Gi}
      /spec/dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: seed}
    changes:
      - {/spec/accessModes: [ReadOnlyMany, ReadWriteOnce]}
      - {/spec/dataSource: null, /spec/dataSourceRef: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: seed}}
  - name: populated
    object: *claim
    with: {/spec/dataSourceRef: {apiGroup: example.test, kind: Backup, name: seed}}
  - name: class-annotation
    object: *claim
    with: {/metadata/annotations: {volume.beta.kubernetes.io/storage-class: fast}}
    changes: [{/spec/storageClassName: fast}, {/spec/storageClassName: slow}]
  - name: bound
    given: [*expandable]
    object: *claim
    with: {/spec/storageClassName: expandable, /spec/volumeName: disk}
    status: {/status: {phase: Bound, capacity: {storage: 1Gi}}}
    changes:
      - {/spec/resources/requests/storage: 1Gi}
      - {/spec/resources/requests/storage: 1.5Gi}
      - {/spec/resources/requests/example.test~1iops: "5"}
  - name: attributes
    since: 34
    object: *claim
    with: {/spec/volumeAttributesClassName: gold}
  - name: attributes-bound
    since: 34
    object: *claim
    with: {/spec/volumeAttributesClassName: gold, /spec/storageClassName: expandable}
    given: [*expandable]
    status: {/status: {phase: Bound}}
  - name: attributes-applied
    since: 34
    object: *claim
    with: {/spec/volumeAttributesClassName: gold, /spec/storageClassName: expandable}
    given: [*expandable]
    status: {/status: {phase: Bound, currentVolumeAttributesClassName: gold}}
    changes: [{/spec/volumeAttributesClassName: ""}]

  - name: minimal
    object: &namespace {apiVersion: v1, kind: Namespace}
  - name: rich
    object: *namespace
    with: {/metadata/labels: {team: web, kubernetes.io/metadata.name: wrong}, /spec/finalizers: [example.test/hold]}

  - name: minimal
    object: &quota {apiVersion: v1, kind: ResourceQuota}
  - name: rich
    object: *quota
    with:
      /spec/hard: {pods: "1000", cpu: "0.0001"}
      /spec/scopes: [NotTerminating, NotBestEffort]
      /spec/scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [high]}]}
    changes: [{/spec/scopes: [NotBestEffort, NotTerminating]}, {/spec/scopes/2: NotBestEffort}]

  - name: minimal
    object: &limits {apiVersion: v1, kind: LimitRange, spec: {limits: [{type: Container}]}}
  - name: rich
    object: *limits
    with:
      /spec/limits:
        - type: Container
          max: {cpu: "4", memory: 4Gi}
          min: {cpu: "0.0001", ephemeral-storage: 1Gi}
          default: {cpu: "2"}
          defaultRequest: {memory: 1Gi}
          maxLimitRequestRatio: {cpu: "8"}
        - {type: Pod, max: {cpu: "8"}}
        - {type: PersistentVolumeClaim, min: {storage: 1Gi}}
    changes: [{/spec/limits/0/max/memory: 2Gi}, {/spec/limits/0: {type: Container, max: {cpu: "1"}}}]
