#!/usr/bin/env bash
# Prints a directory that holds kube-apiserver and etcd, fetching them into ./bin if need be. With micromamba,
# it holds kube-controller-manager too. Without that program the script warns, or fails if CI is true.
#
#   hack/envtest-assets.sh [version]
#
# Without a version, KUBEBUILDER_ASSETS wins if it is set. Asking for a version overrides it.
set -euo pipefail

default_version=1.34.3
setup_envtest=sigs.k8s.io/controller-runtime/tools/setup-envtest@v0.25.3

complete() { [[ -x $1/kube-apiserver && -x $1/etcd ]]; }

report() {
	if [[ ! -x $1/kube-controller-manager ]]; then
		echo "$1 lacks kube-controller-manager, so the tests with real controllers cannot run." \
			"Install micromamba and leave KUBEBUILDER_ASSETS unset to fetch it." >&2
		[[ ${CI:-} != true ]] || exit 1
	fi
	echo "$1"
}

if [[ $# -eq 0 && -n ${KUBEBUILDER_ASSETS:-} ]]; then
	if ! complete "$KUBEBUILDER_ASSETS"; then
		echo "KUBEBUILDER_ASSETS=$KUBEBUILDER_ASSETS lacks kube-apiserver or etcd" >&2
		exit 1
	fi
	report "$KUBEBUILDER_ASSETS"
	exit
fi

version=${1:-$default_version}
if [[ ! $version =~ ^[0-9]+\.[0-9]+(\.[0-9]+)?$ ]]; then
	echo "usage: $0 [version], such as 1.31 or 1.31.4" >&2
	exit 2
fi
store=$(cd "$(dirname "$0")/.." && pwd)/bin/envtest
assets=$store/$version

binaries=(etcd kube-apiserver)
if command -v micromamba >/dev/null; then
	binaries+=(kube-controller-manager)
fi

if ! complete "$assets" || [[ ! -x $assets/${binaries[${#binaries[@]} - 1]} ]]; then
	mkdir -p "$assets"
	work=$(mktemp -d "$store/fetch.XXXXXX")
	trap 'chmod -R u+w "$work"; rm -rf "$work"' EXIT
	if command -v micromamba >/dev/null; then
		micromamba create --quiet --yes --prefix "$work/env" --override-channels --channel conda-forge \
			"kubernetes-server=$version" etcd >&2
		fetched=$work/env/bin
	else
		# Not every patch release has envtest binaries, so take the newest of the minor release.
		minor=$(cut -d. -f1,2 <<<"$version")
		fetched=$(GOWORK=off go run "$setup_envtest" use "$minor.x" --bin-dir "$work" -p path)
	fi
	# Each binary arrives by a rename, so that a concurrent run never sees half of one.
	for binary in "${binaries[@]}"; do
		cp -L "$fetched/$binary" "$work/$binary"
		mv -f "$work/$binary" "$assets/$binary"
	done
fi
report "$assets"
