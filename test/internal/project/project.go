// Package project sets up scratch Go projects, and runs commands in them as a user would.
package project

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// Module is the path of reconcile-gen's own module.
const Module = "github.com/reconcilegen/reconcile-gen"

// Project is a folder, and the environment of the commands that run there.
type Project struct {
	t   *testing.T
	Dir string
	Env []string
}

// New returns an empty project outside any workspace.
func New(t *testing.T) *Project {
	t.Helper()
	return &Project{t: t, Dir: stableTempDir(t), Env: []string{"GOWORK=off"}}
}

// Checkout returns this repository.
func Checkout(t *testing.T) *Project {
	t.Helper()
	p := &Project{t: t}
	p.Dir = filepath.Dir(strings.TrimSpace(p.Run("go", "env", "GOWORK")))
	if p.Dir == "." {
		t.Fatal("the tests need the repository's go.work; unset GOWORK")
	}
	return p
}

// Generator returns the path of reconcile-gen, built from this checkout. The program lies in Go's build cache, so all
// tests share one link.
func Generator(t *testing.T) string {
	t.Helper()
	program, err := generator()
	if err != nil {
		t.Fatal(err)
	}
	return program
}

var generator = sync.OnceValues(func() (string, error) {
	cmd := exec.Command("go", "tool", "-n", Module+"/cmd/reconcile-gen")
	cmd.Stderr = os.Stderr
	program, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", cmd, err)
	}
	return strings.TrimSpace(string(program)), nil
})

// With returns the same project for use in a subtest.
func (p *Project) With(t *testing.T) *Project {
	return &Project{t: t, Dir: p.Dir, Env: p.Env}
}

// Write creates a file and its folders.
func (p *Project) Write(name, content string) {
	p.t.Helper()
	path := filepath.Join(p.Dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		p.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		p.t.Fatal(err)
	}
}

// Read returns the content of a file.
func (p *Project) Read(name string) string {
	p.t.Helper()
	content, err := os.ReadFile(filepath.Join(p.Dir, name))
	if err != nil {
		p.t.Fatal(err)
	}
	return string(content)
}

// Run runs a command that must succeed, and returns its standard output.
func (p *Project) Run(name string, args ...string) string {
	p.t.Helper()
	var stderr strings.Builder
	cmd := p.Command(name, args...)
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		p.t.Fatalf("%s: %v\n%s%s", cmd, err, stdout, &stderr)
	}
	return string(stdout)
}

// Command prepares a command.
func (p *Project) Command(name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(p.t.Context(), name, args...)
	cmd.Dir = p.Dir
	cmd.Env = append(cmd.Environ(), p.Env...)
	return cmd
}
