// Package reconcilegen is the engine behind the Ensure methods that reconcile-gen generates. It works on client.Object
// and JSON, so one copy serves every kind. Call it through the names in your own package: what it exports may change
// with each release of the generator.
package reconcilegen
