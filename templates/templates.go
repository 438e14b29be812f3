// Package templates embeds the Go source that reconcile-gen copies into users' projects.
//
// The source is ordinary packages in _src. The engine of Ensure, in _src/reconcilegen, is copied whole and file by file.
// The others are copied one declaration at a time, and only where the generated code reaches it. A method goes with its
// type. All of those end up in one package of the user's, so their unexported top-level names are unique, and start
// with zz. The underscore keeps the Kubernetes imports out of this module's go.mod.
package templates

import "embed"

// Source holds the files, below _src. What they contain is not a stable interface.
//
//go:embed _src/*/*.go _src/reconcilegen/*/*.go
var Source embed.FS
