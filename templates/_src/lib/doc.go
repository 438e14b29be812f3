// Package lib has the helpers that generated code calls. They know nothing of any kind.
//
// A generic function is compiled again for each struct type, and inlined into each caller. So those of merging, diffing
// and validating are thin and marked go:noinline, and pass their work on with P any, for which all pointers share one copy.
// The constraint comparable would not do that, which is why they compare a P with nil through an interface.
package lib
