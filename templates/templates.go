// Package templates embeds the Go source that reconcile-gen copies into users' packages: helper code,
// the Ensurer, and the rules of the built-in kinds.
//
// The source is ordinary packages in _src, which are copied one declaration at a time, and only where the generated
// code reaches it. A method goes with its type. All end up in one package of the user's, so unexported top-level
// names are unique among them, and start with zz. The underscore keeps their Kubernetes imports out of this
// module's go.mod, while the workspace still compiles and lints them.
package templates

import "embed"

// Source holds the files, below _src. What they contain is not a stable interface.
//
//go:embed _src/*/*.go
var Source embed.FS
