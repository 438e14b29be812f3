bases:
  - &service {apiVersion: v1, kind: Service, spec: {selector: {app: web}, ports: [{port: 80}], ipFamilyPolicy: PreferDualStack}}

cases:
  - name: second-family-appended
    desired: *service
    with: {/spec/ipFamilies: [IPv6]}
    steps:
      - change: {/spec/ports/0/port: 81}
        want: {/spec/ipFamilies: [IPv6, IPv4]}
        keep: [/spec/clusterIPs/0, /spec/clusterIPs/1]
      - change: {/spec/ipFamilyPolicy: null}
        noWrite: true
      - change: {/spec/ipFamilyPolicy: SingleStack}
        want: {/spec/ipFamilies: [IPv6], /spec/clusterIPs/1: null}
        keep: [/spec/clusterIP]
  - name: second-address-appended
    desired: *service
    with: {/spec/clusterIP: 10.0.0.99, /spec/clusterIPs: [10.0.0.99]}
    steps:
      - change: {/spec/ports/0/port: 81}
        keep: [/spec/clusterIPs/1]
      - change: {/spec/clusterIP: 10.0.0.98, /spec/clusterIPs: [10.0.0.98]}
        refused: spec.clusterIPs
  - name: upgraded-and-downgraded
    desired: *service
    with: {/spec/ipFamilyPolicy: null}
    steps:
      - change: {/spec/ipFamilyPolicy: RequireDualStack}
        want: {/spec/ipFamilies: [IPv4, IPv6]}
        keep: [/spec/clusterIP]
      - change: {/spec/ipFamilyPolicy: SingleStack}
        want: {/spec/ipFamilies: [IPv4], /spec/clusterIPs/1: null}
      - change: {/spec/ipFamilies: [IPv6]}
        refused: spec.ipFamilies
