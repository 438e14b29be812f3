// Package model is the plan as the back ends read it: one tree of final, per-field rules. The emitters, the policy and
// explain read only that tree, which is what keeps them in agreement.
//
// The tree shares its nodes: a type that is reached twice under the same rules is one Node, and a
// recursive type is a cycle.
package model

import (
	"go/build/constraint"
	"go/token"
	"go/types"
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/load"
)

// MaxDepth bounds the steps from a selected type to a field, counting fields, items and pointers.
const MaxDepth = 256

// Package is the plan of one Go package. It has no Roots if the package selects no type.
type Package struct {
	Source *load.Package
	Roots  []*Root
	// Ensurer is nil if no alias asks for one.
	Ensurer *Ensurer
	// Builds are the build constraints under which all that the plan names is declared.
	Builds []constraint.Expr
}

// Root is a selected type.
type Root struct {
	Decl   *types.TypeName
	Pos    token.Position
	Alias  bool // gets functions, not methods, and starts out mutable
	Ensure bool
	// Builtin marks a kind of Kubernetes itself.
	Builtin bool
	// Status says that the status is covered, and Functions names what is generated.
	Status    bool
	Functions []string
	Slot      *Slot
	// Overlay is a second tree, for the function of that name. It covers every field, and has no conditions, and
	// no rules about keeping or updating. It is nil without the marker.
	Overlay *Slot
	// Compared is the tree that decides whether there is anything to write: Slot, but with each volatile value ignored.
	Compared *Slot
	// Classes are those of the onChange markers, in the order in which they first occur, if a function reads them.
	Classes []Class
	// HashesSecret says that the hash of the whole covers a sensitive value.
	HashesSecret bool

	// Lifecycle names the template that tells Ensure about a built-in kind, if there is one.
	Lifecycle string
	// Policy is nil without that marker.
	Policy *Policy
}

// The functions or methods of a selected type.
const (
	EqualSpec       = "EqualSpec"
	MergeInto       = "MergeInto"
	DiffSpec        = "DiffSpec"
	ValidateUpdate  = "ValidateUpdate"
	EqualStatus     = "EqualStatus"
	MergeStatusInto = "MergeStatusInto"
	Overlay         = "Overlay"
	Changes         = "Changes"
	HashSpec        = "HashSpec"
)

// Quiet returns the type with its volatile values ignored, as Ensure decides on it. That has only those of the users'
// functions which ignore them anyway.
func (root *Root) Quiet() *Root {
	if root.Compared == root.Slot {
		return root
	}
	quiet := *root
	quiet.Slot, quiet.Functions = root.Compared, slices.DeleteFunc(slices.Clone(root.Functions), func(name string) bool { return name != EqualSpec && name != EqualStatus })
	return &quiet
}

// StatusField returns the field that the status functions are about, or nil.
func (root *Root) StatusField() *Field { return root.Slot.StatusField() }

// StatusField is that of a selected type, in the tree that starts at the slot.
func (s *Slot) StatusField() *Field {
	for _, f := range s.Base().Node.Fields {
		if f.Apart {
			return f
		}
	}
	return nil
}
