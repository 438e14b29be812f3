#!/usr/bin/env bash
# Uses every command, flag and form of argument of the release, and prints the exit statuses.
set -euo pipefail

mkdir -p scratch/a scratch/b
trap 'cd ..; rm -r scratch' EXIT
cd scratch

declare_type() { printf 'package %s\n\n// +reconcile:%s\ntype Queue struct {\n\tName string\n\t// +reconcile:mutable\n\tSize int\n}\n' "$1" "$2" >"$1/types.go"; }
generated() { echo "  output in:" $(find . -name zz_generated.reconcile.go | sort); }
clean() { rm -f {a,b}/zz_generated.*; }
shows() { grep -o -m1 -e "$1" "${2:-stdout}"; }
run() {
	local status=0
	reconcile-gen "$@" >stdout 2>stderr || status=$?
	echo "reconcile-gen $*: $status"
}

declare_type a generate
declare_type b generate
for packages in ./a example.test/scratch/b ./... paths=./... 'paths=./a;./b' 'paths={./a,./b}'; do
	clean
	run "$packages"
	generated
done
clean
(cd a && reconcile-gen)
generated

run --verify ./a
run ./b --verify
shows '^+func.* EqualSpec'

run headerFile=../hack/boilerplate.go.txt year=2026 ./a
shows '// Copyright.*' a/zz_generated.reconcile.go
shows '^// Code generated.*' a/zz_generated.reconcile.go
run --verify headerFile=../hack/boilerplate.go.txt,year=2026 ./a
run --verify ./a

run explain ./a Queue
shows '^Size *mutable'
run explain --format text --path Name ./a Queue
shows '^Name *immutable'
run explain ./a Queue --format markdown
cat stdout
run explain ./a Stack
run markers
shows noRemoveItem
run markers --format markdown
shows '| `noRemoveItem` |'
run --version
shows '^reconcile-gen'
run --help
shows '^Usage:'
run help
run --no-such-flag

declare_type a generat
run ./a
shows '^a/types.go:3:' stderr
echo 'package a' >a/types.go
run --verify ./a
run ./a
ls a
