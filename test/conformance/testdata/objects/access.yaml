bases:
  - &rules
    - {apiGroups: ["", apps], resources: [pods, pods], verbs: [list, get], resourceNames: [web]}
    - {apiGroups: [batch], resources: [jobs], verbs: [get]}
  - &subjects
    - {kind: User, name: ann, apiGroup: rbac.authorization.k8s.io}
    - {kind: Group, name: readers}
    - {kind: ServiceAccount, name: web, namespace: web}
  - &rule {operations: [CREATE], apiGroups: [none.example.test], apiVersions: [v1], resources: [things]}
  - &hook
    name: a.example.test
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {url: "https://127.0.0.1:1/never-called"}
  - &richHook
    name: b.example.test
    admissionReviewVersions: [v1, v1beta1]
    sideEffects: NoneOnDryRun
    clientConfig: {service: {name: never-called, namespace: web, path: /check, port: 8443}, caBundle: YQ==}
    rules: [{<<: *rule, scope: Namespaced}]
    failurePolicy: Ignore
    matchPolicy: Exact
    timeoutSeconds: 3
    namespaceSelector: {matchLabels: {team: web}}
    objectSelector: {matchLabels: {app: web}}
    matchConditions: [{name: always, expression: "true"}]
  - &match
    matchPolicy: Exact
    namespaceSelector: {matchLabels: {team: web}}
    objectSelector: {matchLabels: {app: web}}
    resourceRules: [{<<: *rule, scope: Namespaced, resourceNames: [web]}]
    excludeResourceRules: [*rule]

fixtures:
  - name: minimal
    object: &role {apiVersion: rbac.authorization.k8s.io/v1, kind: Role}
  - name: rich
    object: *role
    with: {/rules: *rules}

  - name: minimal
    object: &clusterRole {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole}
  - name: rich
    object: *clusterRole
    with: {/rules: *rules, /rules/2: {nonResourceURLs: [/metrics], verbs: [get]}}
  - name: aggregated
    object: *clusterRole
    with: {/aggregationRule: {clusterRoleSelectors: [{matchLabels: {team: web}}]}, /rules: [{nonResourceURLs: [/metrics], verbs: [get]}]}
    changes: [{/aggregationRule: null, /rules: null}]

  - name: minimal
    object: &binding {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, roleRef: {kind: Role, name: reader}}
    changes: [{/roleRef/kind: ClusterRole}]
  - name: rich
    object: *binding
    with: {/roleRef/apiGroup: rbac.authorization.k8s.io, /subjects: *subjects}
    changes: [{/subjects/1: {kind: ServiceAccount, name: web}}, {/subjects/2: {kind: User, name: web}}]

  - name: minimal
    object: &clusterBinding {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, roleRef: {kind: ClusterRole, name: reader}}
  - name: rich
    object: *clusterBinding
    with: {/roleRef/apiGroup: rbac.authorization.k8s.io, /subjects: *subjects}

  - name: minimal
    object: &validating {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, webhooks: [*hook]}
  - name: rich
    object: *validating
    with: {/webhooks/1: *richHook}
    changes: [{/webhooks: [*richHook, *hook]}]

  - name: minimal
    object: &mutating {apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, webhooks: [*hook]}
  - name: rich
    object: *mutating
    with: {/webhooks/1: {<<: *richHook, reinvocationPolicy: IfNeeded}}
    changes: [{/webhooks: [*richHook, *hook]}]

  - name: minimal
    object: &admissionPolicy
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      spec: {matchConstraints: {resourceRules: [*rule]}, validations: [{expression: "true"}]}
  - name: rich
    object: *admissionPolicy
    with:
      /spec/failurePolicy: Ignore
      /spec/paramKind: {apiVersion: v1, kind: ConfigMap}
      /spec/matchConstraints: *match
      /spec/matchConditions: [{name: always, expression: "true"}]
      /spec/variables: [{name: first, expression: "1"}, {name: second, expression: "2"}]
      /spec/validations/1: {expression: "1 < 2", message: never, reason: Forbidden}
      /spec/auditAnnotations: [{key: seen, valueExpression: "'yes'"}]
    changes: [{/spec/variables: [{name: second, expression: "2"}, {name: first, expression: "1"}]}]

  - name: minimal
    object: &policyBinding
      {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, spec: {policyName: none, validationActions: [Deny]}}
    changes: [{/spec/matchResources: {}}]
  - name: rich
    object: *policyBinding
    with:
      /spec/validationActions: [Warn, Audit]
      /spec/paramRef: {name: settings, namespace: web, parameterNotFoundAction: Deny}
      /spec/matchResources: *match
