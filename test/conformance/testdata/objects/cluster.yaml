fixtures:
  - name: minimal
    object: &hpa
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      spec: {maxReplicas: 5, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
    changes:
      - {/spec/behavior: {}}
      - {/metadata/annotations: {autoscaling.alpha.kubernetes.io/conditions: "[]", autoscaling.alpha.kubernetes.io/behavior: "{}"}}
  - name: rich
    object: *hpa
    with:
      /spec/minReplicas: 2
      /spec/metrics:
        - {type: Resource, resource: {name: memory, target: {type: Utilization, averageUtilization: 60}}}
        - {type: Pods, pods: {metric: {name: requests}, target: {type: AverageValue, averageValue: "0.0001"}}}
        - {type: External, external: {metric: {name: queue, selector: {matchLabels: {app: web}}}, target: {type: Value, value: "1000"}}}
      /spec/behavior:
        scaleUp: {stabilizationWindowSeconds: 30, selectPolicy: Min, policies: [{type: Pods, value: 1, periodSeconds: 60}]}
        scaleDown: {stabilizationWindowSeconds: 0, selectPolicy: Disabled, policies: [{type: Percent, value: 10, periodSeconds: 60}]}

  - name: minimal
    object: &budget {apiVersion: policy/v1, kind: PodDisruptionBudget}
    changes: [{/spec/selector: {}}, {/spec/maxUnavailable: 0}]
  - name: rich
    object: *budget
    with: {/spec: {minAvailable: 50%, selector: {matchLabels: {app: web}}, unhealthyPodEvictionPolicy: AlwaysAllow}}
    changes: [{/spec/minAvailable: null, /spec/maxUnavailable: 1}]

  - name: minimal
    object: &storageClass {apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: example.test/disk}
  - name: rich
    object: *storageClass
    with:
      /parameters: {type: ssd}
      /reclaimPolicy: Retain
      /volumeBindingMode: WaitForFirstConsumer
      /allowVolumeExpansion: true
      /mountOptions: [noatime]
      /allowedTopologies: [{matchLabelExpressions: [{key: zone, values: [a]}]}]

  - name: minimal
    object: &driver {apiVersion: storage.k8s.io/v1, kind: CSIDriver, spec: {}}
  - name: rich
    object: *driver
    with:
      /spec:
        attachRequired: false
        podInfoOnMount: true
        storageCapacity: true
        requiresRepublish: true
        seLinuxMount: true
        fsGroupPolicy: File
        volumeLifecycleModes: [Persistent, Ephemeral]
        tokenRequests: [{audience: vault, expirationSeconds: 3600}]
    changes: [{/spec/volumeLifecycleModes: [Ephemeral, Persistent]}]

  - name: minimal
    object: &priority {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass}
    changes: [{/globalDefault: true}]
  - name: rich
    object: *priority
    with: {/value: 1000, /description: urgent, /preemptionPolicy: Never}

  - name: minimal
    object: &crd
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.test}
      spec:
        group: example.test
        scope: Namespaced
        names: {kind: Widget, plural: widgets}
        versions: [&v1 {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
    changes:
      - {/spec/versions/0/name: v2}
      - {/spec/versions/0/storage: false, /spec/versions/1: {<<: *v1, name: v2}}
      - {/spec/versions/0/subresources: {}}
      - {/spec/scope: Cluster}
      - {/spec/versions/0/schema/openAPIV3Schema/x-kubernetes-preserve-unknown-fields: true}
      - {/spec/versions/0/schema/openAPIV3Schema/properties/a: {type: string, nullable: true, default: null, example: null}}
      - {/spec/versions/0/schema/openAPIV3Schema/properties/a: {type: object, additionalProperties: true, example: {b: 1.0, a: [x]}}}
      - {/spec/versions/0/schema/openAPIV3Schema/properties/a: {type: string, nullable: true, enum: [a, null]}}
  - name: rich
    object: *crd
    with:
      /metadata/name: gadgets.example.test
      /spec/names: {kind: Gadget, plural: gadgets, singular: gizmo, listKind: Gadgets, shortNames: [gd], categories: [all]}
      /spec/conversion:
        strategy: Webhook
        webhook:
          conversionReviewVersions: [v1]
          clientConfig: {service: {name: never-called, namespace: web, path: /convert, port: 8443}}
      /spec/versions/1:
        name: v1beta1
        served: false
        storage: false
        deprecated: true
        subresources: {status: {}, scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}}
        additionalPrinterColumns: [{name: Size, type: integer, jsonPath: .spec.size, priority: 1}]
        selectableFields: [{jsonPath: .spec.mode}]
        schema:
          openAPIV3Schema:
            type: object
            properties:
              spec:
                type: object
                required: [size]
                default: {size: 3, mode: fast}
                x-kubernetes-validations: [{rule: "self.size > 0", message: positive}]
                properties:
                  size: {type: integer, minimum: 0, maximum: 1.0e+3}
                  mode: {type: string, enum: [fast, safe], nullable: true}
                  tags: {type: array, items: {type: string, maxLength: 9}, x-kubernetes-list-type: set}
                  labels: {type: object, additionalProperties: {type: string}}
                  port: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}

  - name: minimal
    object: &apiService
      apiVersion: apiregistration.k8s.io/v1
      kind: APIService
      metadata: {name: v1.local.example.test}
      spec: {group: local.example.test, version: v1, groupPriorityMinimum: 100, versionPriority: 10}
  - name: rich
    object: *apiService
    with:
      /metadata/name: v1.remote.example.test
      /spec/group: remote.example.test
      /spec/service: {name: never-called, namespace: web, port: 8443}
      /spec/caBundle: YQ==
    changes:
      - {/spec/caBundle: null, /spec/insecureSkipTLSVerify: true}
      - {/spec/caBundle: null, /spec/service: null}
