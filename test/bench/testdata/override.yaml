metadata:
  annotations: {example.test/scrape: "true"}
spec:
  priorityClassName: critical
  nodeSelector: {example.test/pool: fast}
  tolerations:
  - {key: dedicated, operator: Exists}
  containers:
  - name: proxy
    env:
    - {name: LOG_LEVEL, value: debug}
    resources:
      limits: {memory: 1Gi}
    volumeMounts:
    - {name: extra, mountPath: /extra}
  - name: shipper
    image: example.test/shipper:1.0.0
    args: [--follow]
  volumes:
  - name: extra
    configMap: {name: extra}
