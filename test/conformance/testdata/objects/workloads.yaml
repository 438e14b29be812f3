bases:
  - &selector {matchLabels: {app: web}}
  - &containers [{name: app, image: "web:1"}]
  - &template {metadata: {labels: {app: web}}, spec: {containers: *containers}}
  - &once {spec: {restartPolicy: Never, containers: *containers}}
  - &nodeAffinity
    requiredDuringSchedulingIgnoredDuringExecution:
      nodeSelectorTerms:
        - matchExpressions: [{key: zone, operator: In, values: [a, b]}, {key: gpu, operator: Exists}]
          matchFields: [{key: metadata.name, operator: NotIn, values: [node-a]}]
        - matchExpressions: [{key: spot, operator: Exists}]
    preferredDuringSchedulingIgnoredDuringExecution:
      - {weight: 5, preference: {matchExpressions: [{key: disk, operator: Exists}]}}
  - &scheduled
    containers: [{name: app, image: "web:1", resources: {limits: {cpu: "1"}}}]
    nodeSelector: {disk: ssd, arch: arm}
    tolerations: [{key: gpu, operator: Exists}]
    schedulingGates: [{name: example.test/quota}, {name: example.test/data}]
    affinity: {nodeAffinity: *nodeAffinity}
  - &podSpec
    serviceAccountName: web
    automountServiceAccountToken: true
    dnsPolicy: Default
    dnsConfig: {nameservers: [127.0.0.53], searches: [example.test], options: [{name: ndots, value: "2"}]}
    schedulerName: custom
    terminationGracePeriodSeconds: 0
    enableServiceLinks: false
    hostname: web
    subdomain: peers
    shareProcessNamespace: true
    hostAliases: [{ip: 127.0.0.2, hostnames: [a.test, b.test]}]
    imagePullSecrets: [{name: first}, {name: second}]
    nodeSelector: {disk: ssd}
    readinessGates: [{conditionType: example.test/ready}]
    os: {name: linux}
    securityContext:
      runAsNonRoot: true
      fsGroup: 2000
      supplementalGroups: [1, 3]
      seccompProfile: {type: RuntimeDefault}
      sysctls: [{name: kernel.shm_rmid_forced, value: "1"}]
    tolerations:
      - {key: gpu, operator: Exists, effect: NoExecute, tolerationSeconds: 60}
      - {key: team, value: web}
    affinity:
      nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 5, preference: {}}]}
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: host, labelSelector: *selector, namespaceSelector: {}}]
    topologySpreadConstraints:
      - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: *selector, minDomains: 2}
    initContainers:
      - {name: setup, image: setup, command: [sh, -c, "true"], resources: {limits: {memory: 1024Mi}}}
      - {name: proxy, image: "proxy:latest", restartPolicy: Always, startupProbe: {grpc: {port: 9000, service: health}}}
    containers:
      - name: app
        image: "web:1"
        imagePullPolicy: Never
        args: [serve, --quiet]
        workingDir: /srv
        stdin: true
        terminationMessagePath: /tmp/end
        terminationMessagePolicy: FallbackToLogsOnError
        ports: [{name: http, containerPort: 80}, {name: dns, containerPort: 53, protocol: UDP, hostPort: 5353}]
        envFrom: [{prefix: APP_, configMapRef: {name: conf, optional: true}}]
        env:
          - {name: MODE, value: fast}
          - {name: MODE, value: safe}
          - {name: POD, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}
          - {name: CPU, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1m}}}
          - {name: KEY, valueFrom: {secretKeyRef: {name: keys, key: main}}}
        resources: {limits: {cpu: 2000m, memory: 1.5Gi}, requests: {cpu: "0.0001", ephemeral-storage: 0.1Gi}}
        volumeMounts: [{name: scratch, mountPath: /scratch, subPath: app}, {name: conf, mountPath: /conf, readOnly: true}]
        securityContext: {allowPrivilegeEscalation: false, runAsUser: 1000, capabilities: {drop: [ALL]}}
        readinessProbe:
          httpGet: {port: http, path: /ready, scheme: HTTPS, httpHeaders: [{name: Probe, value: ready}]}
          initialDelaySeconds: 2
          timeoutSeconds: 5
          periodSeconds: 20
          successThreshold: 2
          failureThreshold: 6
        livenessProbe: {tcpSocket: {port: 80}}
        lifecycle: {preStop: {httpGet: {port: 80}}, postStart: {exec: {command: [warm]}}}
      - {name: logs, image: "logs:2"}
    volumes:
      - {name: scratch, emptyDir: {medium: Memory, sizeLimit: "0.0001"}}
      - {name: conf, configMap: {name: conf, defaultMode: 256, items: [{key: a, path: a, mode: 256}]}}
      - {name: keys, secret: {secretName: keys, defaultMode: 256}}
      - {name: host, hostPath: {path: /var/log, type: Directory}}
      - {name: data, persistentVolumeClaim: {claimName: data}}
      - {name: self, downwardAPI: {defaultMode: 256, items: [{path: name, fieldRef: {fieldPath: metadata.name}}]}}
      - name: all
        projected:
          defaultMode: 256
          sources:
            - serviceAccountToken: {path: token, expirationSeconds: 7200}
            - downwardAPI: {items: [{path: name, fieldRef: {fieldPath: metadata.name}}]}
      - name: claim
        ephemeral:
          volumeClaimTemplate:
            metadata: {labels: {tier: cache}}
            spec: {accessModes: [ReadWriteOnce], volumeMode: Block, resources: {requests: {storage: 1Gi}}}
  - &accounts [{apiVersion: v1, kind: ServiceAccount, metadata: {name: web}}]

fixtures:
  - name: minimal
    object: &deployment {apiVersion: apps/v1, kind: Deployment, spec: {selector: *selector, template: *template}}
    changes:
      - {/spec/strategy/type: Recreate}
      - {/spec/template/spec/affinity: {}}
      - {/spec/template/spec/serviceAccount: old}
      - {/spec/template/spec/serviceAccount: old, /spec/template/spec/serviceAccountName: new}
      - {/spec/template/spec/terminationGracePeriodSeconds: -5}
      - {/spec/template/spec/containers/0/image: "web:latest"}
      - {/spec/template/metadata/annotations: {pod.beta.kubernetes.io/init-containers: "[]"}}
      - {/spec/template/metadata/uid: "1", /spec/template/metadata/creationTimestamp: "2026-01-01T00:00:00Z"}
      - {/spec/selector: {matchExpressions: [{key: app, operator: In, values: [web]}]}}
  - name: rich
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {labels: {team: web}, annotations: {note: first}}
      spec:
        replicas: 3
        minReadySeconds: 5
        paused: true
        revisionHistoryLimit: 2
        progressDeadlineSeconds: 60
        strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 2, maxUnavailable: 10%}}
        selector: {matchLabels: {app: web}, matchExpressions: [{key: track, operator: NotIn, values: [canary]}]}
        template: {metadata: {labels: {app: web, tier: front}, annotations: {note: first}}, spec: *podSpec}
    changes:
      - {/spec/strategy: {type: Recreate}}
      - {/spec/template/spec/volumes/0: {name: scratch, secret: {secretName: other}}}
      - {/spec/template/spec/volumes/1: {name: conf}}
  - name: in-tree-volumes
    object: *deployment
    with:
      /spec/template/spec/volumes:
        - {name: iscsi, iscsi: {targetPortal: "127.0.0.1:3260", iqn: "iqn.2001-04.test.example:a", lun: 1, iscsiInterface: fast}}
        - {name: rbd, rbd: {monitors: [127.0.0.1], image: disk, pool: fast, user: web, keyring: /keyring}}
        - name: azure
          azureDisk: {diskName: disk, diskURI: "https://127.0.0.1/disk", cachingMode: None, fsType: xfs, kind: Dedicated, readOnly: true}
        - {name: scaleio, scaleIO: {gateway: "https://127.0.0.1", system: main, volumeName: disk, secretRef: {name: keys}, fsType: ext4, storageMode: ThickProvisioned}}
  - name: newer-fields
    since: 34
    object: *deployment
    with:
      /spec/template/spec/hostUsers: false
      /spec/template/spec/resources: {limits: {cpu: "2"}, requests: {cpu: "0.0001"}}
      /spec/template/spec/containers/0/resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]
      /spec/template/spec/resourceClaims: [{name: gpu, resourceClaimName: gpu}]
  - name: image-volume
    extended: true
    object: *deployment
    with: {/spec/template/spec/volumes: [{name: model, image: {reference: "model:1", pullPolicy: Never}}, {name: tools, image: {reference: tools}}]}
    changes: [{/spec/template/spec/volumes/1/image/reference: "tools:1"}]
  - name: env-file
    since: 34
    extended: true
    object: *deployment
    with:
      /spec/template/spec/volumes: [{name: env}]
      /spec/template/spec/containers/0/env: [{name: A, valueFrom: {fileKeyRef: {volumeName: env, path: env, key: A, optional: true}}}]

  - name: minimal
    object: &statefulset {apiVersion: apps/v1, kind: StatefulSet, spec: {serviceName: web, selector: *selector, template: *template}}
    changes:
      - {/spec/updateStrategy/type: OnDelete}
      - {/spec/updateStrategy/type: RollingUpdate}
  - name: rich
    object: *statefulset
    with:
      /spec/replicas: 3
      /spec/minReadySeconds: 5
      /spec/revisionHistoryLimit: 2
      /spec/ordinals: {start: 1}
      /spec/podManagementPolicy: Parallel
      /spec/persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Delete}
      /spec/updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 2}}
      /spec/template/spec: *scheduled
      /spec/volumeClaimTemplates:
        - metadata: {name: data, labels: {tier: db}}
          spec:
            accessModes: [ReadWriteOnce]
            storageClassName: fast
            volumeMode: Block
            dataSource: {kind: PersistentVolumeClaim, name: seed}
            resources: {requests: {storage: 1024Mi}}
        - apiVersion: v1
          kind: PersistentVolumeClaim
          metadata: {name: logs}
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
          status: {phase: Bound}
    changes:
      - {/spec/updateStrategy: {type: OnDelete}}
      - {/spec/volumeClaimTemplates/1/kind: Other}
  - name: max-unavailable
    extended: true
    object: *statefulset
    with: {/spec/updateStrategy: {rollingUpdate: {maxUnavailable: 2}}}

  - name: minimal
    object: &daemonset {apiVersion: apps/v1, kind: DaemonSet, spec: {selector: *selector, template: *template}}
    changes: [{/spec/updateStrategy/type: OnDelete}, {/metadata/annotations: {deprecated.daemonset.template.generation: "7"}}]
  - name: rich
    object: *daemonset
    with:
      /spec/minReadySeconds: 5
      /spec/revisionHistoryLimit: 2
      /spec/updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 2, maxSurge: 0}}
      /spec/template/spec/hostNetwork: true
      /spec/template/spec/containers/0/ports: [{containerPort: 80}]
    changes:
      - {/spec/updateStrategy/type: OnDelete}
      - {/spec/updateStrategy/rollingUpdate: {maxUnavailable: 0, maxSurge: 1}}

  - name: minimal
    object: &job {apiVersion: batch/v1, kind: Job, spec: {template: *once}}
    changes:
      - {/spec/parallelism: 2}
      - {/spec/parallelism: 1}
      - {/spec/parallelism: 2, /spec/completions: 1}
      - {/spec/suspend: true, /spec/template/spec/nodeSelector: {disk: ssd}}
      - {/spec/template/metadata/annotations: {note: first}}
  - name: work-queue
    object: *job
    with: {/spec/parallelism: 1}
    changes: [{/spec/completions: 1}, {/spec/completions: 1, /spec/parallelism: null}]
  - name: rich
    object: *job
    with:
      /spec/parallelism: 2
      /spec/completions: 4
      /spec/completionMode: Indexed
      /spec/backoffLimit: 3
      /spec/backoffLimitPerIndex: 1
      /spec/activeDeadlineSeconds: 60
      /spec/ttlSecondsAfterFinished: 60
      /spec/suspend: false
      /spec/podFailurePolicy:
        rules:
          - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "False"}]}
          - {action: FailJob, onExitCodes: {operator: In, values: [1, 42]}}
      /spec/template/metadata: {labels: {app: web}, annotations: {note: first}}
      /spec/template/spec/tolerations: [{key: gpu, operator: Exists}]
      /spec/template/spec/serviceAccountName: web
    changes: [{/spec/completions: 6, /spec/parallelism: 6}, {/spec/completions: 1, /spec/parallelism: null}, {/spec/maxFailedIndexes: 2}]
  # Not part of rich: the server panics when it validates a success policy without completions.
  - name: success-policy
    object: *job
    with: {/spec/completionMode: Indexed, /spec/successPolicy: {rules: [{succeededCount: 1}]}}
  - name: managed
    since: 34
    object: *job
    with: {/spec/managedBy: example.test/queue, /spec/podReplacementPolicy: Failed}
  - name: manual-selector
    object: *job
    with: {/spec/manualSelector: true, /spec/selector/matchLabels: {app: web, run: a}, /spec/template/metadata/labels: {app: web, run: a}}
  - name: suspended
    object: &suspended
      apiVersion: batch/v1
      kind: Job
      spec:
        suspend: true
        template: {metadata: {labels: {app: web}, annotations: {note: first}}, spec: {<<: *scheduled, restartPolicy: OnFailure}}
    changes:
      - {/spec/template/spec/affinity/podAffinity: {}}
      - {/spec/template/spec/affinity: {podAffinity: {}}}
      - {/spec/suspend: false, /spec/template/spec/nodeSelector/disk: hdd}
      - {/spec/template/spec/containers/0/resources: {limits: {cpu: 2}}}
  - name: suspended-after-start
    object: *job
    with: {/spec/suspend: true, /spec/template/spec/nodeSelector: {disk: ssd}}
    status: {/status/startTime: "2026-01-01T00:00:00Z"}

  - name: minimal
    object: &cronjob {apiVersion: batch/v1, kind: CronJob, spec: {schedule: "0 * * * *", jobTemplate: {spec: {template: *once}}}}
    changes: [{/spec/jobTemplate/spec/parallelism: 1}, {/spec/jobTemplate/spec/backoffLimit: 6}, {/spec/schedule: "@daily"}]
  - name: rich
    object: *cronjob
    with:
      /spec/timeZone: UTC
      /spec/concurrencyPolicy: Forbid
      /spec/suspend: true
      /spec/startingDeadlineSeconds: 30
      /spec/successfulJobsHistoryLimit: 0
      /spec/failedJobsHistoryLimit: 5
      /spec/jobTemplate/metadata: {labels: {app: web}}
      /spec/jobTemplate/spec/completions: 1
      /spec/jobTemplate/spec/completionMode: NonIndexed
      /spec/jobTemplate/spec/podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "False"}]}]}
      /spec/jobTemplate/spec/template/metadata: {labels: {app: web}}

  - name: minimal
    object: &pod {apiVersion: v1, kind: Pod, spec: {containers: *containers}}
    changes:
      - {/spec/containers/0/image: "web:latest"}
      - {/spec/containers/1: {name: logs, image: "logs:1"}}
      - {/spec/nodeSelector: {disk: ssd}}
      - {/spec/serviceAccountName: default}
      - {/spec/tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 5}]}
  - name: rich
    given: *accounts
    object: {apiVersion: v1, kind: Pod, metadata: {labels: {app: web}}, spec: *podSpec}
    with: {/spec/activeDeadlineSeconds: 60, /spec/restartPolicy: OnFailure}
    changes:
      - {/spec/activeDeadlineSeconds: 30}
      - {/spec/tolerations: [{key: team, value: web}, {key: gpu, operator: Exists, effect: NoExecute}]}
  - name: gated
    object: {apiVersion: v1, kind: Pod, spec: *scheduled}
    changes:
      - {/spec/schedulingGates: [{name: example.test/data}, {name: example.test/quota}]}
      - {/spec/affinity/podAffinity: {}}
  - name: gated-without-affinity
    object: *pod
    with: {/spec/schedulingGates: [{name: example.test/quota}]}
    changes: [{/spec/affinity: {}}, {/spec/affinity/nodeAffinity: {}}, {/spec/affinity: {nodeAffinity: {}, podAffinity: {}}}]
  - name: host-network
    object: *pod
    with:
      /spec/hostNetwork: true
      /spec/terminationGracePeriodSeconds: -5
      /spec/containers/0/ports: [{containerPort: 80}]
      /spec/initContainers: [{name: setup, image: "setup:1", ports: [{containerPort: 81}]}]
  - name: label-keys
    object: *pod
    with:
      /metadata/labels: {app: web, revision: a, tenant: b}
      /spec/affinity/podAffinity/requiredDuringSchedulingIgnoredDuringExecution:
        - topologyKey: zone
          labelSelector: {matchExpressions: [{key: app, operator: Exists}]}
          matchLabelKeys: [revision]
          mismatchLabelKeys: [tenant]
      /spec/topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: *selector, matchLabelKeys: [revision]}
    createOnly: true
  - name: app-armor-annotation
    object: *pod
    with:
      /metadata/annotations: {container.apparmor.security.beta.kubernetes.io/app: runtime/default, container.apparmor.security.beta.kubernetes.io/setup: unconfined}
      /spec/initContainers: [{name: setup, image: "setup:1", securityContext: {runAsUser: 1000}}]
    createOnly: true
  - name: pod-level-resources
    since: 34
    object: *pod
    with:
      /spec/resources: {limits: {cpu: "4", memory: 4Gi}}
      /spec/containers/0/resources: {requests: {cpu: 500m}, limits: {cpu: "1", hugepages-2Mi: 4Mi}}
      /spec/initContainers:
        - {name: proxy, image: "proxy:1", restartPolicy: Always, resources: {limits: {cpu: 100m}}}
        - {name: setup, image: "setup:1", resources: {requests: {cpu: 700m}}}
    createOnly: true
  - name: admitted
    given:
      - {apiVersion: v1, kind: ServiceAccount, metadata: {name: web}, imagePullSecrets: [{name: platform}]}
      - {apiVersion: v1, kind: LimitRange, spec: {limits: [{type: Container, default: {cpu: "1", memory: 1Gi}, defaultRequest: {cpu: 100m}}]}}
      - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: batch}, value: 10, preemptionPolicy: Never}
      - apiVersion: node.k8s.io/v1
        kind: RuntimeClass
        metadata: {name: sandbox}
        handler: sandbox
        overhead: {podFixed: {cpu: 250m}}
        scheduling: {nodeSelector: {sandbox: "true"}, tolerations: [{key: sandbox, operator: Exists}]}
    object: *pod
    with:
      /spec/serviceAccountName: web
      /spec/priorityClassName: batch
      /spec/runtimeClassName: sandbox
      /spec/nodeSelector: {disk: ssd}
      /spec/tolerations: [{key: gpu, operator: Exists}]
      /spec/containers/0/resources: {limits: {memory: 2Gi}}
      /spec/initContainers: [{name: setup, image: "setup:1"}]
    createOnly: true
