# Each case is named after the alias in the package overrides that reconciles it.
cases:
  - name: SharedDeployment
    desired:
      apiVersion: apps/v1
      kind: Deployment
      spec:
        revisionHistoryLimit: 3
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: app, image: "web:1", env: [{name: MINE, value: "1"}]}]}
    steps:
      - outside:
          /spec/strategy: {type: Recreate}
          /spec/template/spec/serviceAccountName: theirs
          /spec/template/spec/containers/0/image: "web:latest"
          /spec/template/spec/containers/0/imagePullPolicy: Always
          /spec/template/spec/containers/0/resources: {limits: {cpu: "1"}}
          /spec/template/spec/containers/0/env/1: {name: THEIRS, value: "1"}
        noWrite: true
      - change: {/spec/revisionHistoryLimit: null}
        noWrite: true
      - change: {/spec/template/spec/containers/0/env/0/value: "2"}
        want: {/spec/strategy: {type: Recreate}, /spec/template/spec/containers/0/env/0/value: "2"}
        keep:
          - /spec/template/spec/serviceAccountName
          - /spec/template/spec/containers/0/image
          - /spec/template/spec/containers/0/imagePullPolicy
          - /spec/template/spec/containers/0/resources/limits
          - /spec/template/spec/containers/0/env/1
      - change: {/spec/template/spec/serviceAccountName: mine, /spec/strategy/type: RollingUpdate}
        want: {/spec/template/spec/serviceAccount: mine, /spec/strategy/rollingUpdate/maxSurge: 25%}
      - change: {/spec/minReadySeconds: 5}
        refused: spec.minReadySeconds
  - name: SharedService
    desired: {apiVersion: v1, kind: Service, spec: {ports: [{name: http, port: 80}]}}
    steps:
      - outside: {/spec/type: LoadBalancer, /spec/externalTrafficPolicy: Local, /spec/ports/1: {name: theirs, port: 90}}
        noWrite: true
      - change: {/spec/selector: {app: web}, /spec/type: NodePort}
        want: {/spec/type: LoadBalancer, /spec/selector: {app: web}}
        keep: [/spec/ports/0/nodePort, /spec/ports/1, /spec/healthCheckNodePort, /spec/allocateLoadBalancerNodePorts]
  - name: SharedSecret
    desired: {apiVersion: v1, kind: Secret, stringData: {mine: a}}
    steps:
      - outside: {/data/theirs: YQ==}
        noWrite: true
      - change: {/stringData/mine: b}
        want: {/data: {mine: Yg==, theirs: YQ==}}
  - name: SeededSecret
    desired: {apiVersion: v1, kind: Secret, stringData: {password: a}}
    steps:
      - change: {/stringData/password: b}
        noWrite: true
      - change: {/metadata/labels: {app: web}}
        want: {/data: {password: YQ==}}
