---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: validating-webhook-configuration
webhooks:
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /validate-web-example-com-v1alpha1-site
  failurePolicy: Fail
  name: sites.web.example.com
  rules:
  - apiGroups:
    - web.example.com
    apiVersions:
    - v1alpha1
    operations:
    - UPDATE
    resources:
    - sites
  sideEffects: None
