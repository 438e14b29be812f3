# Sequences that hinge on what someone else did to the live object, or on what an earlier step left in it.
bases:
  - &selector {matchLabels: {app: web}}
  - &containers [{name: app, image: "web:1"}]
  - &template {metadata: {labels: {app: web}}, spec: {containers: *containers}}
  - &service {apiVersion: v1, kind: Service, spec: {selector: {app: web}, ports: [{name: http, port: 80}]}}
  - &pod {apiVersion: v1, kind: Pod, spec: {containers: *containers}}
  - &job {apiVersion: batch/v1, kind: Job, spec: {template: {spec: {restartPolicy: Never, containers: *containers}}}}
  - &pvc {apiVersion: v1, kind: PersistentVolumeClaim, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}

cases:
  - name: node-ports-follow-names
    desired: *service
    with: {/spec/type: NodePort, /spec/ports/1: {name: admin, port: 81}}
    steps:
      - outside: {/spec/ports/0/nodePort: 30071, /spec/ports/1/nodePort: 30072}
        noWrite: true
      - change: {/spec/ports: [{name: admin, port: 80}, {name: http, port: 81}]}
        want: {/spec/ports/0/nodePort: 30072, /spec/ports/0/targetPort: 80, /spec/ports/1/nodePort: 30071}
      - change: {/spec/ports/1/nodePort: 30072}
        want: {/spec/ports/1/nodePort: 30072}
      - change: {/spec/type: null, /spec/ports/1/nodePort: null}
        want: {/spec/ports/0/nodePort: null, /spec/ports/1/nodePort: null, /spec/externalTrafficPolicy: null}
  - name: shared-node-port-splits
    desired: *service
    with: {/spec/type: NodePort, /spec/ports: [{name: tcp, port: 53}, {name: udp, port: 53, protocol: UDP}]}
    steps:
      - change: {/spec/selector/app: dns}
        keep: [/spec/ports/0/nodePort, /spec/ports/1/nodePort]
      - change: {/spec/ports/1: {name: udp, port: 54}}
        keep: [/spec/ports/0/nodePort]
  - name: load-balancer-allocations
    desired: *service
    with: {/spec/type: LoadBalancer, /spec/externalTrafficPolicy: Local, /spec/loadBalancerClass: example.test/lb}
    steps:
      - change: {/spec/loadBalancerClass: null, /spec/ports/0/port: 81}
        keep: [/spec/loadBalancerClass, /spec/healthCheckNodePort, /spec/ports/0/nodePort]
      - change: {/spec/externalTrafficPolicy: null}
        want: {/spec/healthCheckNodePort: null, /spec/externalTrafficPolicy: Cluster}
      - change: {/spec/allocateLoadBalancerNodePorts: false}
        want: {/spec/ports/0/nodePort: null}
      - change: {/spec/type: ExternalName, /spec/externalName: web.example.test, /spec/allocateLoadBalancerNodePorts: null}
        want: {/spec/clusterIP: null, /spec/ipFamilies: null, /spec/loadBalancerClass: null, /spec/internalTrafficPolicy: null}
      - change: {/spec/type: null, /spec/externalName: null}
        want: {/spec/externalName: null, /spec/ipFamilies: [IPv4]}
  - name: headless-without-selector
    desired: *service
    with: {/spec/clusterIP: None, /spec/selector: null, /spec/ipFamilies: [IPv4]}
    steps:
      - change: {/spec/ports/0/port: 81}
        want: {/spec/ipFamilies: [IPv4, IPv6]}
      - change: {/spec/type: NodePort}
        refused: spec.type
  - name: headless-is-kept
    notForEnsure: true
    desired: *service
    with: {/spec/clusterIP: None}
    steps:
      - change: {/spec/clusterIP: null}
        noWrite: true
      - change: {/spec/type: NodePort}
        refused: spec.type

  - name: service-account-drift-undone
    desired: {apiVersion: apps/v1, kind: DaemonSet, spec: {selector: *selector, template: *template}}
    steps:
      - outside: {/spec/template/spec/serviceAccount: admin}
        want: {/spec/template/spec/serviceAccountName: null, /spec/template/spec/serviceAccount: null}
  - name: partition-returns-to-default
    desired: {apiVersion: apps/v1, kind: StatefulSet, spec: {serviceName: web, selector: *selector, template: *template}}
    steps:
      - outside: {/spec/updateStrategy/rollingUpdate/partition: 3, /spec/replicas: 5}
        want: {/spec/updateStrategy/rollingUpdate/partition: 0, /spec/replicas: 5}
      - change: {/spec/updateStrategy/type: OnDelete}
        want: {/spec/updateStrategy: {type: OnDelete}}
      - change: {/spec/updateStrategy: null}
        want: {/spec/updateStrategy/rollingUpdate/partition: 0}
  - name: suspended-job-rescheduled
    desired: *job
    with: {/spec/suspend: true}
    steps:
      - change: {/spec/suspend: null, /spec/template/spec/nodeSelector: {disk: ssd}}
        want: {/spec/suspend: false, /spec/template/spec/nodeSelector: {disk: ssd}}
      - change: {/spec/template/spec/nodeSelector: null}
        refused: spec.template.spec.nodeSelector
  - name: job-selector-turns-manual
    desired: *job
    steps:
      - change: {/spec/manualSelector: true}
        want: {/spec/manualSelector: true}
        keep: [/spec/selector]
  - name: job-gains-parallelism
    desired: *job
    steps:
      - change: {/spec/parallelism: 2}
        refused: spec.completions
      - change: {/spec/completions: 1}
        want: {/spec/parallelism: 2}

  - name: pod-keeps-what-admission-added
    desired: *pod
    with: {/spec/nodeName: node, /spec/containers/0/resources: {limits: {cpu: "1"}}}
    steps:
      - change: {/spec/nodeName: null}
        noWrite: true
      - change: {/spec/containers/0/image: "web:2", /spec/tolerations: [{key: gpu, operator: Exists}]}
        want: {/spec/containers/0/image: "web:2", /spec/containers/0/resources/requests/cpu: "1"}
        keep: [/spec/nodeName, /spec/volumes, /spec/containers/0/volumeMounts, /spec/serviceAccountName]
      - change: {/spec/containers/0/resources: null}
        refused: spec.containers[0].resources

  - name: token-secret-filled
    desired:
      apiVersion: v1
      kind: Secret
      metadata: {annotations: {kubernetes.io/service-account.name: default}}
      type: kubernetes.io/service-account-token
    steps:
      - outside: {/data: {token: YQ==, namespace: YQ==}}
        noWrite: true
      - change: {/stringData/mine: a}
        want: {/data: {token: YQ==, namespace: YQ==, mine: YQ==}}
  - name: secret-key-added-by-others-removed
    desired: {apiVersion: v1, kind: Secret, stringData: {a: a, empty: ""}}
    steps:
      - outside: {/data/theirs: YQ==}
        want: {/data: {a: YQ==, empty: ""}}
      - change: {/stringData/also: "", /immutable: true}
        want: {/data/also: "", /immutable: true}
      - change: {/stringData/a: b}
        refused: data
  - name: claim-grows-once-bound
    given: [{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: growing}, provisioner: example.test/disk, allowVolumeExpansion: true}]
    desired: *pvc
    steps:
      - outside: {/spec/storageClassName: growing, /spec/volumeName: disk}
        change: {/spec/resources/requests/storage: 2Gi}
        refused: spec.resources.requests
      - status: {/status: {phase: Bound, capacity: {storage: 1Gi}}}
        want: {/spec/resources/requests/storage: 2Gi}
      - change: {/spec/resources/requests/storage: 1Gi}
        refused: spec.resources.requests
  - name: limit-range-defaults-follow-max
    desired: {apiVersion: v1, kind: LimitRange, spec: {limits: [{type: Container, max: {cpu: "4", memory: 1Gi}}]}}
    steps:
      - change: {/spec/limits/0/max: {cpu: "1"}}
        want: {/spec/limits/0/default: {cpu: "1"}, /spec/limits/0/defaultRequest: {cpu: "1"}}
  - name: ingress-class-kept
    desired: {apiVersion: networking.k8s.io/v1, kind: Ingress, spec: {defaultBackend: {service: {name: web, port: {number: 80}}}}}
    steps:
      - outside: {/spec/ingressClassName: public}
        noWrite: true
      - change: {/spec/defaultBackend/service/name: api}
        keep: [/spec/ingressClassName]
  - name: aggregation-ends
    desired: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, aggregationRule: {clusterRoleSelectors: [*selector]}}
    steps:
      - outside: {/rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]}
        change: {/aggregationRule: null}
        want: {/rules: null}
  - name: conversion-bundle-kept
    desired:
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: sprockets.example.test}
      spec:
        group: example.test
        scope: Namespaced
        names: {kind: Sprocket, plural: sprockets}
        versions: [{name: v1, served: false, storage: true, schema: {openAPIV3Schema: {type: object}}}]
        conversion:
          strategy: Webhook
          webhook: {conversionReviewVersions: [v1], clientConfig: {url: "https://127.0.0.1:1/never-called", caBundle: YQ==}}
    steps:
      - change: {/spec/conversion/webhook/clientConfig/caBundle: null, /spec/names/shortNames: [spr]}
        keep: [/spec/conversion/webhook/clientConfig/caBundle]
      - change: {/spec/conversion: null}
        want: {/spec/conversion: {strategy: None}}
