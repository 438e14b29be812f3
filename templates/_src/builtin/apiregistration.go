package builtin

import apiregistrationv1 "k8s.io/kube-aggregator/pkg/apis/apiregistration/v1"

// The group and the version make up the object's name.
//
// +reconcile:kind
// +reconcile:default("spec.service.port")=443
// +reconcile:immutable("spec.group")
// +reconcile:immutable("spec.version")
type APIService = apiregistrationv1.APIService

// +reconcile:preserve(path: "caBundle", while: "zzVerifiesService")
type APIServiceSpec = apiregistrationv1.APIServiceSpec

// zzVerifiesService reports whether it has a service, and insecureSkipTLSVerify is off.
func zzVerifiesService(merged, _ *apiregistrationv1.APIServiceSpec) bool {
	return merged.Service != nil && !merged.InsecureSkipTLSVerify
}
