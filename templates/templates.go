// Package templates embeds the Go source that reconcile-gen copies into users' packages: helper code,
// the Ensurer, and the rules of the built-in kinds.
//
// The source is one ordinary package in _src. The underscore keeps its Kubernetes imports out of this
// module's go.mod, while the workspace still compiles and lints it.
package templates

import "embed"

// Source holds the files, below _src. What they contain is not a stable interface.
//
//go:embed _src/*.go _src/*/*.go
var Source embed.FS
