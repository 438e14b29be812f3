// Package api has a type with every sort of key that a path can name.
package api

import (
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Keys is the selected type.
//
// +reconcile:generate
type Keys struct {
	Words   map[string]string          `json:"words,omitempty"`
	Named   map[Word]*Item             `json:"named,omitempty"`
	Numbers map[int8]map[string][]byte `json:"numbers,omitempty"`
	Dotted  map[string]Item            `json:"tls.crt,omitempty"`

	// +reconcile:listKey=name
	// +reconcile:ordered
	ByName []Item `json:"byName,omitempty"`
	// +reconcile:listKey=port,protocol
	ByPort []*Item `json:"byPort,omitempty"`
	// +reconcile:listKey=target,on,owner
	ByTarget []Item `json:"byTarget,omitempty"`
	// +reconcile:listKey=size,every,ref.name
	BySize []Item `json:"bySize,omitempty"`
}

// Word is a key of a named type.
type Word string

// Item has the keys.
type Item struct {
	Name string `json:"name,omitempty"`
	Port int32  `json:"port,omitempty"`
	// +reconcile:default=TCP
	Protocol *Word              `json:"protocol,omitempty"`
	Target   intstr.IntOrString `json:"target"`
	On       bool               `json:"on,omitempty"`
	Owner    *string            `json:"owner,omitempty"`
	Size     resource.Quantity  `json:"size"`
	Every    metav1.Duration    `json:"every"`
	Ref      *Ref               `json:"ref,omitempty"`
}

// Ref holds a nested key.
type Ref struct {
	Name   string            `json:"name,omitempty"`
	Labels map[string]string `json:"labels,omitempty"`
}
