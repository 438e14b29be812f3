// Package bench measures the generated code and the generator beside their alternatives. Its types are the
// lists that the benchmarks shuffle. docs/performance.md has the figures.
package bench

//go:generate go run github.com/reconcilegen/reconcile-gen/cmd/reconcile-gen

// Lists has one list of each kind whose order does not count.
// +reconcile:generate
type Lists struct {
	// +reconcile:listKey=name
	Keyed []Rule `json:"keyed,omitempty"`
	// +reconcile:unordered
	Structs []Rule `json:"structs,omitempty"`
	// +reconcile:unordered
	Strings []string `json:"strings,omitempty"`
}

// Rule is an item.
type Rule struct {
	Name  string   `json:"name"`
	Port  int32    `json:"port"`
	Peers []string `json:"peers,omitempty"`
}
