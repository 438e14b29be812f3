// Package lifecycle has what only Ensure needs to know of the built-in kinds: which hold data, and what
// the server ties to one object of a kind. docs/architecture.md explains the words.
package lifecycle
