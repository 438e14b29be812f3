module github.com/reconcilegen/reconcile-gen

go 1.24.0

// "go get -tool" raises a user's project to the go line above, to these versions and to what they require, so they
// stay low. The Kubernetes API modules are not among them. golang.org/x/tools cannot be lower: a project could then
// select v0.25.0, which Go 1.25 and later do not compile.
require (
	github.com/dave/jennifer v1.7.1
	github.com/pmezard/go-difflib v1.0.0
	golang.org/x/sync v0.8.0
	golang.org/x/tools v0.25.1
	k8s.io/gengo/v2 v2.0.0-20250604051438-85fd79dbfd9f
)

require (
	github.com/gobuffalo/flect v1.0.3
	go.yaml.in/yaml/v3 v3.0.2
)

require golang.org/x/mod v0.21.0 // indirect
