// Package api holds the versions of the example API, and their CRDs under crd.
package api

//go:generate ../../bin/controller-gen object crd paths=./... output:crd:dir=crd
