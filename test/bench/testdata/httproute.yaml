metadata:
  name: web
  labels: {app: web}
spec:
  parentRefs: [{name: public}]
  hostnames: [web.example.test]
  rules:
    - matches: [{path: {value: /api}, headers: [{name: version, value: "2"}]}]
      backendRefs: [{name: api, port: 80}, {name: canary, port: 80, weight: 5}]
    - backendRefs: [{name: web, port: 80}]
