package model

import (
	"go/token"

	"github.com/reconcilegen/reconcile-gen/generator/internal/load"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// Policy is what an admission policy needs beside the rules.
type Policy struct {
	Pos                          token.Position
	Group, Version, Kind, Plural string
	// Scale is the field that the scale subresource writes, if there is one.
	Scale    []string
	ScalePos token.Position

	Declarations
}

// Declarations answers what a policy asks about the user's source while it is written.
type Declarations interface {
	// Twin returns the CEL that the user wrote for a function, or "", and where.
	Twin(f Func) (string, token.Position)
	// Source returns that of a user's function.
	Source(f Func) *load.Function
	// SchemaOf reads the tags of a struct's field.
	SchemaOf(holder *shapes.Shape, m *shapes.Member) Schema
}

// Schema is what a CRD says of a field.
type Schema struct {
	// Nullable says that it may be stored as null, and Schemaless that anything within it may.
	Nullable, Schemaless bool
	// MaxItems is -1 without a bound.
	MaxItems int
	// Shadowed says that another field has taken its JSON name.
	Shadowed bool
	// Own says that it is declared in the user's code.
	Own bool
}
