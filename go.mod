module github.com/reconcilegen/reconcile-gen

go 1.24.0

require (
	github.com/dave/jennifer v1.7.1
	golang.org/x/tools v0.38.0
	k8s.io/gengo/v2 v2.0.0-20250922181213-ec3ebc5fd46b
)

require (
	github.com/pmezard/go-difflib v1.0.0 // indirect
	golang.org/x/mod v0.29.0 // indirect
	golang.org/x/sync v0.17.0 // indirect
)
