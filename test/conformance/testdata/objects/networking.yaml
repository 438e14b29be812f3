bases:
  - &backend {service: {name: web, port: {number: 80}}}

fixtures:
  - name: minimal
    object: &ingress {apiVersion: networking.k8s.io/v1, kind: Ingress, spec: {defaultBackend: *backend}}
  - name: rich
    object: *ingress
    with:
      /spec/ingressClassName: public
      /spec/tls: [{hosts: [web.example.test], secretName: tls}]
      /spec/rules:
        - host: web.example.test
          http:
            paths:
              - {path: /api, pathType: Prefix, backend: *backend}
              - {path: /logo, pathType: Exact, backend: {resource: {apiGroup: example.test, kind: Bucket, name: static}}}

  - name: minimal
    object: &class {apiVersion: networking.k8s.io/v1, kind: IngressClass, spec: {controller: example.test/ingress}}
  - name: rich
    object: *class
    with: {/spec/parameters: {apiGroup: example.test, kind: Settings, name: public, scope: Namespace, namespace: web}}
    changes: [{/spec/parameters/scope: null, /spec/parameters/namespace: null}]
  - name: cluster-parameters
    object: *class
    with: {/spec/parameters: {kind: Settings, name: public}}

  - name: minimal
    object: &policy {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, spec: {podSelector: {}}}
    changes: [{/spec/egress: [{}]}, {/spec/ingress: [{}]}, {/spec/policyTypes: [Egress]}]
  - name: rich
    object: *policy
    with:
      /spec/podSelector: {matchLabels: {app: web}}
      /spec/policyTypes: [Egress, Ingress]
      /spec/ingress:
        - ports: [{port: 80, endPort: 90, protocol: UDP}, {port: http}]
          from: [{podSelector: {}, namespaceSelector: {matchLabels: {team: web}}}, {ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}}]
      /spec/egress: [{ports: [{port: 53, protocol: UDP}], to: [{namespaceSelector: {}}]}]
  - name: implied-types
    object: *policy
    with: {/spec/egress: [{}]}

  - name: minimal
    object: &slice {apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, addressType: IPv4}
    changes: [{/addressType: IPv6}]
  - name: rich
    object: *slice
    with:
      /ports: [{name: dns, port: 53, protocol: UDP, appProtocol: dns}]
      /endpoints:
        - addresses: [192.0.2.1, 192.0.2.5]
          conditions: {ready: true, serving: false}
          hostname: web
          nodeName: node
          zone: a
          hints: {forZones: [{name: a}]}
          targetRef: {kind: Pod, name: web, namespace: web}
          deprecatedTopology: {rack: a}
