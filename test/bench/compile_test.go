//go:build unix

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// firstRelease is the commit whose output the compile time is held against.
const firstRelease = "6da5786"

// BenchmarkCompile builds a package that ensures 19 kinds, with its dependencies in the build cache. It reports CPU time.
func BenchmarkCompile(b *testing.B) {
	root, err := filepath.Abs("../..")
	check(b, err)
	release := b.TempDir()
	cpuTime(b, root, "git", "archive", "--output", filepath.Join(release, "source.tar"), firstRelease)
	cpuTime(b, release, "tar", "-xf", "source.tar")
	cpuTime(b, release, "go", "build", "-o", "bin/reconcile-gen", "./cmd/reconcile-gen")

	dirs := [2]string{generatedBy(b, root, root), generatedBy(b, root, release)}
	b.Run("19-kinds", func(b *testing.B) {
		var spent [2]time.Duration
		for b.Loop() {
			for i, dir := range dirs {
				stamp := fmt.Sprintf("package kinds\n\nconst stamp = %d\n", time.Now().UnixNano()) // or the cache would answer
				check(b, os.WriteFile(filepath.Join(dir, "stamp.go"), []byte(stamp), 0o600))
				spent[i] += cpuTime(b, dir, "go", "build", ".")
			}
		}
		reportSides(b, float64(spent[0])/float64(b.N), float64(spent[1])/float64(b.N))
	})
}

// generatedBy returns a module with the output of a checkout's generator, and has built it once.
func generatedBy(b *testing.B, root, checkout string) string {
	b.Helper()
	dir := b.TempDir()
	for _, file := range []string{"zz_generated_examples/go.mod", "zz_generated_examples/go.sum", "test/bench/testdata/kinds.go"} {
		content, err := os.ReadFile(filepath.Join(root, file))
		check(b, err)
		check(b, os.WriteFile(filepath.Join(dir, filepath.Base(file)), content, 0o600))
	}
	cpuTime(b, dir, filepath.Join(checkout, "bin/reconcile-gen"))
	cpuTime(b, dir, "go", "build", ".")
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
