package main

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
)

// +reconcile:generate
type Service = corev1.Service

// +reconcile:generate
type Volume struct {
	Zone string `json:"zone"`
	// +reconcile:mutable
	Size int32 `json:"size"`
}

func main() {
	live, desired := &Volume{Zone: "a", Size: 1}, &Volume{Zone: "b", Size: 2}
	fmt.Println(desired.DiffSpec(live))
	for _, err := range desired.ValidateUpdate(live) {
		fmt.Println(err.Field)
	}
	fmt.Println(desired.MergeInto(live), desired.EqualSpec(live))

	defaulted := &Service{Spec: corev1.ServiceSpec{Type: corev1.ServiceTypeClusterIP}}
	fmt.Println(ServiceEqualSpec(defaulted, &Service{}))
}
