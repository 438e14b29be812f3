// Package api has the custom resource of an operator.
package api

import (
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// +reconcile:generate
// +reconcile:status
type Site struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   SiteSpec   `json:"spec"`
	Status SiteStatus `json:"status"`
}

type SiteSpec struct {
	// +reconcile:immutable(message: "a site cannot move")
	Domain string `json:"domain"`
	// +reconcile:mutable
	// +reconcile:sensitive("[private]")
	Pages map[string]string `json:"pages,omitempty"`
}

type SiteStatus struct {
	// +reconcile:setOnce
	Address string `json:"address,omitempty"`
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

type SiteList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Site `json:"items"`
}

func (s *Site) DeepCopyObject() runtime.Object {
	out := *s
	s.ObjectMeta.DeepCopyInto(&out.ObjectMeta)
	out.Spec.Pages, out.Status.Conditions = maps.Clone(s.Spec.Pages), slices.Clone(s.Status.Conditions)
	return &out
}

func (l *SiteList) DeepCopyObject() runtime.Object {
	out := *l
	out.Items = nil
	for i := range l.Items {
		out.Items = append(out.Items, *l.Items[i].DeepCopyObject().(*Site))
	}
	return &out
}
