package model

import (
	"go/token"
	"go/types"
)

// Func is a function that a marker names.
type Func struct {
	Name string
	Pkg  *types.Package // nil in a built-in rule
	Pos  token.Position // of the marker
	// Subject is the type that its parameters point to. It is nil in a built-in rule.
	Subject types.Type
	// Root is set for a condition that takes the selected objects first.
	Root types.Type
	Doc  string
}

// Cond is a condition of a marker.
type Cond struct {
	Func Func
	Kind CondKind
	On   CondSubject
	// Param indexes the Params of the enclosing node when On is OnParam.
	Param int
}

// CondKind gives a condition's signature, and so the functions that consult it.
type CondKind int

// The kinds of condition.
const (
	DesiredCond CondKind = iota // func(desired *T) bool
	MergedCond                  // func(merged, desired *T) bool, in built-in rules
	UpdateCond                  // func(oldObj, newObj *T) bool
)

// CondSubject says what a condition is asked about.
type CondSubject int

// The subjects.
const (
	OnHolder CondSubject = iota // the struct that holds the slot
	OnValue                     // the slot's own value, behind any pointers
	OnParam                     // nothing: it was asked further out, and the answer is handed down
)

// Param is the answer to a condition that was asked further out and matters at or below a node.
type Param struct {
	Func Func
	Kind CondKind
}

// RootFuncs returns the conditions that are asked at a slot and take the selected objects.
func (s *Slot) RootFuncs() (funcs []Func) {
	conds := s.Args
	if s.Cond != nil {
		conds, funcs = []Cond{*s.Cond}, append(s.Then.RootFuncs(), s.Else.RootFuncs()...)
	}
	for _, c := range conds {
		if c.On != OnParam && c.Func.Root != nil {
			funcs = append(funcs, c.Func)
		}
	}
	return funcs
}

// Root is Node.Root for a slot.
func (s *Slot) Root() types.Type {
	if funcs := s.RootFuncs(); funcs != nil {
		return funcs[0].Root
	}
	for _, c := range s.Cases() {
		if c.Node.Root != nil {
			return c.Node.Root
		}
	}
	return nil
}

// ReadsMerged reports whether the condition asks about the struct that is being merged.
func (c Cond) ReadsMerged() bool { return c.Kind == MergedCond && c.On == OnHolder }

// Same reports whether two conditions ask the same question.
func (c *Cond) Same(other Cond) bool {
	return c.Func.Name == other.Func.Name && c.Func.Pkg == other.Func.Pkg && c.Kind == other.Kind && c.On == other.On && c.Param == other.Param
}
