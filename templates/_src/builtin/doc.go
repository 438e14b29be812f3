// Package builtin has the rules of the built-in kinds, as markers on aliases, and the functions that those name.
// A file is named after its API group. The wire files have rules that hold in custom resources too.
package builtin
