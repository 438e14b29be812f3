// Package v1 is an API in the style of kubebuilder, with the code that controller-gen and reconcile-gen generate for it.
//
// +kubebuilder:object:generate=true
// +groupName=infra.example.com
package v1

//go:generate go run github.com/reconcilegen/reconcile-gen/cmd/reconcile-gen policyDir=../policy

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion names this API.
var GroupVersion = schema.GroupVersion{Group: "infra.example.com", Version: "v1"}

// AddToScheme registers the types of this API.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion,
		&Cluster{}, &ClusterList{}, &Backend{}, &BackendList{}, &CloudCluster{}, &CloudClusterList{}, &Workload{}, &WorkloadList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
