#!/usr/bin/env bash
# Tests the built-in kinds and the policies on the oldest supported API server, compiles those kinds against
# older Kubernetes modules, and checks that they have the same hashes there.
set -euo pipefail

server=${MATRIX_SERVER:-1.31.4}
modules=${MATRIX_K8S_MODULES:-v0.35.4}
controller_runtime=${MATRIX_CONTROLLER_RUNTIME:-v0.23}

root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

echo "== kube-apiserver $server"
assets=$("$root/hack/envtest-assets.sh" "$server")
HASHES_FILE=$work/hashes.json KUBEBUILDER_ASSETS=$assets go -C "$root/test" test -count=1 -timeout=30m ./conformance/... ./policy

echo "== k8s.io/api $modules, controller-runtime $controller_runtime"
go -C "$root" build -o "$work/reconcile-gen" ./cmd/reconcile-gen
mkdir -p "$work"/module/{builtin,rare,overrides,hashes}
cp "$root/zz_generated_examples/builtin/kinds.go" "$work/module/builtin"
cp "$root/zz_generated_examples/rare/kinds.go" "$work/module/rare"
cp "$root/test/conformance/overrides/kinds.go" "$work/module/overrides"
cp "$root"/test/hashes/{kinds,vectors_test}.go "$work/module/hashes"
cd "$work/module"
export GOWORK=off GOFLAGS="${GOFLAGS:-} -mod=mod"
go mod init example.test/matrix
go get "sigs.k8s.io/controller-runtime/pkg/client@$controller_runtime" \
	k8s.io/{api,apimachinery,client-go,apiextensions-apiserver,kube-aggregator}@"$modules"
go build ./...
# One run puts the engine where it is told to, and the other below its package.
"$work/reconcile-gen" ./rare ./overrides ./hashes engineDir=internal/reconcilegen
"$work/reconcile-gen" ./builtin
go vet ./... ./internal/reconcilegen ./builtin/internal/reconcilegen
if [[ $(go list -m -f '{{.Version}}' k8s.io/api) != "$modules" ]]; then
	echo "k8s.io/api moved away from $modules" >&2
	exit 1
fi

echo "== hashes under k8s.io/api $modules"
go test -count=1 ./hashes
cp -R "$root/test/hashes/testdata/compare" .
{
	echo 'package main; import ("example.test/matrix/builtin"; "example.test/matrix/rare"); var hashers = map[string]hasher{'
	for package in builtin rare; do
		sed -nE -e "s/^func ([A-Za-z0-9]+)HashSpec\(.*, key .*/\"\1\": keyedHasherOf($package.\1HashSpec),/p" \
			-e "s/^func ([A-Za-z0-9]+)HashSpec\(.*/\"\1\": hasherOf($package.\1HashSpec),/p" "$package/zz_generated.reconcile.go"
	done
	echo '}'
} >compare/hashers.go
go run ./compare <"$work/hashes.json"
echo "ok: generated, compiled and hashed against $(go list -m k8s.io/api sigs.k8s.io/controller-runtime | xargs)"
