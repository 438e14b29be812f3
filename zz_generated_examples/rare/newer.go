package rare

// These kinds became stable after Kubernetes 1.34.

import (
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	certificatesv1 "k8s.io/api/certificates/v1"
	resourcev1 "k8s.io/api/resource/v1"
	storagemigrationv1 "k8s.io/api/storagemigration/v1"
)

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type MutatingAdmissionPolicy = admissionregistrationv1.MutatingAdmissionPolicy

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type MutatingAdmissionPolicyBinding = admissionregistrationv1.MutatingAdmissionPolicyBinding

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type ClusterTrustBundle = certificatesv1.ClusterTrustBundle

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type PodCertificateRequest = certificatesv1.PodCertificateRequest

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type DeviceTaintRule = resourcev1.DeviceTaintRule

// +reconcile:ensure
// +reconcile:changes
// +reconcile:hash
type StorageVersionMigration = storagemigrationv1.StorageVersionMigration
