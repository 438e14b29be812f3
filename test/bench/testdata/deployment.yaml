metadata:
  name: web
  labels: {app: web, tier: front}
spec:
  replicas: 3
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web, tier: front}}
    spec:
      serviceAccountName: web
      containers:
        - name: app
          image: example.test/web:1.4.2
          args: [--listen=:8080, --log-level=info]
          ports: [{name: http, containerPort: 8080}, {name: metrics, containerPort: 9090}]
          env:
            - {name: MODE, value: production}
            - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: TOKEN, valueFrom: {secretKeyRef: {name: web, key: token}}}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {cpu: "1", memory: 512Mi}
          livenessProbe: {httpGet: {path: /healthz, port: http}}
          readinessProbe: {httpGet: {path: /readyz, port: http}, periodSeconds: 5}
          volumeMounts: [{name: config, mountPath: /etc/web, readOnly: true}, {name: scratch, mountPath: /tmp}]
        - name: proxy
          image: example.test/proxy:2.0.1
          ports: [{name: https, containerPort: 8443}]
          env: [{name: UPSTREAM, value: "localhost:8080"}, {name: WORKERS, value: "4"}]
          resources:
            requests: {cpu: 50m, memory: 64Mi}
            limits: {cpu: 500m, memory: 128Mi}
          readinessProbe: {tcpSocket: {port: https}}
          volumeMounts: [{name: tls, mountPath: /etc/tls, readOnly: true}]
      volumes:
        - {name: config, configMap: {name: web}}
        - {name: tls, secret: {secretName: web-tls}}
        - {name: scratch, emptyDir: {}}
