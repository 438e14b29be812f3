// Package lifecycle has what only Ensure needs to know about the built-in kinds: which hold data, and what the server
// ties to one object. The generator finds each variable by the type argument of its reconcilegen.Lifecycle.
package lifecycle
