package rare

// These kinds became stable after Kubernetes 1.34.

import (
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	certificatesv1 "k8s.io/api/certificates/v1"
	resourcev1 "k8s.io/api/resource/v1"
	storagemigrationv1 "k8s.io/api/storagemigration/v1"
)

// +reconcile:ensure
type MutatingAdmissionPolicy = admissionregistrationv1.MutatingAdmissionPolicy

// +reconcile:ensure
type MutatingAdmissionPolicyBinding = admissionregistrationv1.MutatingAdmissionPolicyBinding

// +reconcile:ensure
type ClusterTrustBundle = certificatesv1.ClusterTrustBundle

// +reconcile:ensure
type PodCertificateRequest = certificatesv1.PodCertificateRequest

// +reconcile:ensure
type DeviceTaintRule = resourcev1.DeviceTaintRule

// +reconcile:ensure
type StorageVersionMigration = storagemigrationv1.StorageVersionMigration
