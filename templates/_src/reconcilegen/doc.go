// Package reconcilegen is the engine behind the Ensure methods that reconcile-gen generates. It works on client.Object
// and JSON, so one copy serves every kind. Call it through the names in your own package: what it exports may change
// with each release of the generator.
//
// A call reads the object (call.go), and returns if nothing differs (idle.go). Otherwise it merges desired into a copy
// (draft.go), gathers the evidence on each difference (review.go), has package decision judge it, and acts (update.go).
package reconcilegen
