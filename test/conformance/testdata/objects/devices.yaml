bases:
  - &selectors [{cel: {expression: 'device.driver == "gpu1.example.test"'}}]
  - &config {opaque: {driver: gpu.example.test, parameters: {mode: shared}}}
  - &devices
    requests:
      - {name: one, exactly: {deviceClassName: gpu, allocationMode: ExactCount, count: 2, selectors: *selectors}}
      - {name: all, exactly: {deviceClassName: gpu, allocationMode: All}}
      - {name: any, firstAvailable: [{name: big, deviceClassName: gpu, allocationMode: ExactCount, count: 2}, {name: small, deviceClassName: gpu}]}
    constraints: [{requests: [one], matchAttribute: example.test/model}]
    config: [*config]

fixtures:
  - name: minimal
    since: 34
    object: &class {apiVersion: resource.k8s.io/v1, kind: DeviceClass}
  - name: rich
    since: 34
    object: *class
    with: {/spec: {selectors: *selectors, config: [*config]}}

  - name: minimal
    since: 34
    object: &claim {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, spec: {devices: {requests: [{name: one, exactly: {deviceClassName: gpu}}]}}}
  - name: rich
    since: 34
    object: *claim
    with: {/spec/devices: *devices}
  - name: tolerant
    since: 34
    extended: true
    object: *claim
    with: {/spec/devices/requests/0/exactly/tolerations: [{key: broken, operator: Exists, effect: NoSchedule}]}

  - name: minimal
    since: 34
    object: &template {apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, spec: {spec: {}}}
  - name: rich
    since: 34
    object: *template
    with: {/spec: {metadata: {labels: {app: web}}, spec: {devices: *devices}}}

  - name: minimal
    since: 34
    object: &slice
      apiVersion: resource.k8s.io/v1
      kind: ResourceSlice
      spec: {driver: gpu.example.test, pool: {name: pool-1, generation: 1, resourceSliceCount: 1}, allNodes: true}
    changes: [{/spec/allNodes: null, /spec/nodeName: node-1}, {/spec/allNodes: null, /spec/nodeSelector: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: Exists}]}]}}]
  - name: rich
    since: 34
    extended: true
    object: *slice
    with:
      /spec/allNodes: null
      /spec/nodeName: node-1
      /spec/devices:
        - {name: gpu-1, attributes: {model: {string: a1}, cores: {int: 8}}, capacity: {memory: {value: 16Gi}}}
        - {name: gpu-2, taints: [{key: broken, value: fan, effect: NoSchedule}]}
