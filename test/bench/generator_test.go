//go:build unix

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

// BenchmarkGenerate runs the programs that make bench builds, with a warm build cache.
func BenchmarkGenerate(b *testing.B) {
	root, err := filepath.Abs("../..")
	check(b, err)
	ours, theirs := filepath.Join(root, "bin/reconcile-gen"), filepath.Join(root, "bin/controller-gen")

	timedCommand(b, "api/controller-gen", root, theirs, "object", "paths=./examples/api/...", "output:dir="+b.TempDir())
	timedCommand(b, "api/reconcile-gen", root, ours, "./examples/api/...", "policyDir=examples/api/policy")
	timedCommand(b, "33-kinds", root, ours, "./zz_generated_examples/builtin", "engineDir=zz_generated_examples/internal/reconcilegen")
	for _, n := range []int{300, 3_000} {
		timedCommand(b, fmt.Sprint("types/", n), manyTypes(b, n), ours)
	}
}

func timedCommand(b *testing.B, name, dir, program string, args ...string) {
	b.Helper()
	b.Run(name, func(b *testing.B) {
		var peak int64
		run := func() {
			cmd := exec.CommandContext(b.Context(), program, args...)
			cmd.Dir = dir
			if out, err := cmd.CombinedOutput(); err != nil {
				b.Fatalf("%s: %v\n%s", cmd, err, out)
			}
			peak = max(peak, cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
		}
		run()
		for b.Loop() {
			run()
		}
		if runtime.GOOS == "darwin" { // it counts bytes, not KiB
			peak /= 1024
		}
		b.ReportMetric(float64(peak)/1024, "peak-MiB")
	})
}

// manyTypes writes a module with a tree of n structs, each with ten fields.
func manyTypes(b *testing.B, n int) string {
	b.Helper()
	var src strings.Builder
	src.WriteString("package many\n\n// +reconcile:generate\n")
	for i := range n {
		fmt.Fprintf(&src, "type T%d struct {\nName string\nA, B *int32\nC, D bool\nE []string\nF, G map[string]string\n", i)
		if 2*i+2 < n {
			fmt.Fprintf(&src, "Left *T%d\n// +reconcile:listKey=Name\nRight []T%d\n", 2*i+1, 2*i+2)
		}
		src.WriteString("}\n\n")
	}
	dir := b.TempDir()
	check(b, os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module example.test/many\n\ngo 1.24\n"), 0o600))
	check(b, os.WriteFile(filepath.Join(dir, "types.go"), []byte(src.String()), 0o600))
	return dir
}
