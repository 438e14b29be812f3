package builtin

import certificatesv1 "k8s.io/api/certificates/v1"

// The server answers a change of the spec by silently keeping the old one. `ValidateUpdate` refuses it.
//
// +reconcile:kind
// +reconcile:ignore("spec.username")
// +reconcile:ignore("spec.uid")
// +reconcile:ignore("spec.groups")
// +reconcile:ignore("spec.extra")
// +reconcile:immutable("spec.request")
// +reconcile:immutable("spec.signerName")
// +reconcile:immutable("spec.expirationSeconds")
// +reconcile:immutable("spec.usages")
type CertificateSigningRequest = certificatesv1.CertificateSigningRequest

// Not proved: no server up to 1.34 has this kind.
//
// +reconcile:kind
// +reconcile:immutable("spec.signerName")
type ClusterTrustBundle = certificatesv1.ClusterTrustBundle

// Not proved: no server up to 1.34 has this kind.
//
// +reconcile:kind
// +reconcile:immutable("spec")
type PodCertificateRequest = certificatesv1.PodCertificateRequest
