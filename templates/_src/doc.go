// Package src is the code that reconcile-gen copies into users' packages, one declaration at a time and
// only where the generated code reaches it. A method goes with its type. Unexported top-level names
// start with zz, so that they stay clear of users' names.
package src
