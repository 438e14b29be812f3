module github.com/reconcilegen/reconcile-gen

go 1.24.0

// Each version is the lowest that works, so that "go get -tool" raises nothing in a user's project.
require (
	github.com/dave/jennifer v1.7.1
	github.com/pmezard/go-difflib v1.0.0
	golang.org/x/sync v0.8.0
	golang.org/x/tools v0.24.1
	k8s.io/gengo/v2 v2.0.0-20250604051438-85fd79dbfd9f
)

require (
	github.com/gobuffalo/flect v1.0.3
	go.yaml.in/yaml/v3 v3.0.2
)

require golang.org/x/mod v0.20.0 // indirect
