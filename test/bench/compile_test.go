//go:build unix

package bench

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// BenchmarkCompile builds a package that ensures 19 kinds, and the engine that is generated for it. Their dependencies
// are in the build cache. It reports CPU time.
func BenchmarkCompile(b *testing.B) {
	root, err := filepath.Abs("../..")
	check(b, err)
	b.Run("19-kinds", func(b *testing.B) {
		cpuTime(b, generatedModule(b, root), "go", "build", "./...")
		var spent time.Duration
		for b.Loop() {
			// In a new folder, none of the module's own packages is in the build cache.
			spent += cpuTime(b, generatedModule(b, root), "go", "build", "./...")
		}
		b.ReportMetric(float64(spent)/float64(b.N), "ns/op")
	})
}

// generatedModule returns a new module with the output of the generator that make bench builds.
func generatedModule(b *testing.B, root string) string {
	b.Helper()
	dir := b.TempDir()
	for _, file := range []string{"zz_generated_examples/go.mod", "zz_generated_examples/go.sum", "test/bench/testdata/kinds.go"} {
		content, err := os.ReadFile(filepath.Join(root, file))
		check(b, err)
		check(b, os.WriteFile(filepath.Join(dir, filepath.Base(file)), content, 0o600))
	}
	cpuTime(b, dir, filepath.Join(root, "bin/reconcile-gen"))
	return dir
}

// cpuTime runs a program, and returns what it and its children used.
func cpuTime(b *testing.B, dir, program string, args ...string) time.Duration {
	b.Helper()
	cmd := exec.CommandContext(b.Context(), program, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOWORK=off")
	if out, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}
