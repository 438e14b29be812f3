package builtin

import admissionregistrationv1 "k8s.io/api/admissionregistration/v1"

// +reconcile:kind
// +reconcile:default("webhooks[*].failurePolicy")=Fail
// +reconcile:default("webhooks[*].matchPolicy")=Equivalent
// +reconcile:default("webhooks[*].namespaceSelector")={}
// +reconcile:default("webhooks[*].objectSelector")={}
// +reconcile:default("webhooks[*].timeoutSeconds")=10
// +reconcile:default("webhooks[*].reinvocationPolicy")=Never
type MutatingWebhookConfiguration = admissionregistrationv1.MutatingWebhookConfiguration

// +reconcile:kind
// +reconcile:default("webhooks[*].failurePolicy")=Fail
// +reconcile:default("webhooks[*].matchPolicy")=Equivalent
// +reconcile:default("webhooks[*].namespaceSelector")={}
// +reconcile:default("webhooks[*].objectSelector")={}
// +reconcile:default("webhooks[*].timeoutSeconds")=10
type ValidatingWebhookConfiguration = admissionregistrationv1.ValidatingWebhookConfiguration

// +reconcile:preserve("caBundle")
// +reconcile:default("service.port")=443
type WebhookClientConfig = admissionregistrationv1.WebhookClientConfig

// +reconcile:default("scope")="*"
type Rule = admissionregistrationv1.Rule

// +reconcile:kind
// +reconcile:default("spec.failurePolicy")=Fail
type ValidatingAdmissionPolicy = admissionregistrationv1.ValidatingAdmissionPolicy

// +reconcile:kind
type ValidatingAdmissionPolicyBinding = admissionregistrationv1.ValidatingAdmissionPolicyBinding

// +reconcile:default("matchPolicy")=Equivalent
// +reconcile:default("namespaceSelector")={}
// +reconcile:default("objectSelector")={}
type MatchResources = admissionregistrationv1.MatchResources

// Not proved: no server up to 1.34 has this kind.
//
// +reconcile:kind
// +reconcile:default("spec.failurePolicy")=Fail
type MutatingAdmissionPolicy = admissionregistrationv1.MutatingAdmissionPolicy

// Not proved: no server up to 1.34 has this kind.
//
// +reconcile:kind
type MutatingAdmissionPolicyBinding = admissionregistrationv1.MutatingAdmissionPolicyBinding
