//go:build slow

// Package install tests reconcile-gen as users get it: outside this checkout, beside their own dependencies.
// The tests download modules, so they run only under "make test-install".
package install

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reconcilegen/reconcile-gen/test/internal/project"
)

const (
	command = project.Module + "/cmd/reconcile-gen"
	// appOutput is what testdata/app prints.
	appOutput = "[zone: \"a\" -> \"b\" size: 1 -> 2]\nzone\ntrue true\ntrue\n"
)

// publish commits the checkout's files to a new repository. It returns an environment in which the go
// command fetches our module from there, into a module cache of its own.
func publish(t *testing.T) []string {
	t.Helper()
	checkout, remote := project.Checkout(t), project.New(t)
	for name := range strings.SplitSeq(checkout.Run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"), "\x00") {
		if info, err := os.Stat(filepath.Join(checkout.Dir, name)); err == nil && !info.IsDir() {
			remote.Write(name, checkout.Read(name))
		}
	}
	remote.Run("git", "init", "--quiet", "--initial-branch=main")
	remote.Run("git", "add", ".")
	remote.Run("git", "-c", "user.name=test", "-c", "user.email=test@example.test", "-c", "commit.gpgSign=false", "commit", "--quiet", "--message=Publish")
	return []string{
		"GOWORK=off",
		"GOPRIVATE=" + filepath.Dir(project.Module),
		"GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://" + remote.Dir + ".insteadOf",
		"GIT_CONFIG_VALUE_0=https://" + project.Module,
		"GOMODCACHE=" + t.TempDir(),
		// With -trimpath the build cache does not care where the module cache is.
		"GOFLAGS=-modcacherw -trimpath -buildvcs=false",
	}
}

// fixture copies a folder of testdata into a new module with the given requirements.
func fixture(t *testing.T, name string, env []string, requirements ...string) *project.Project {
	t.Helper()
	p := project.New(t)
	p.Env = append(p.Env, env...)
	if err := os.CopyFS(p.Dir, os.DirFS(filepath.Join("testdata", name))); err != nil {
		t.Fatal(err)
	}
	p.Write("go.mod", "module example.test/"+name+"\n\ngo 1.24.0\n")
	p.Run("go", append([]string{"get"}, requirements...)...)
	p.Run("go", "mod", "tidy")
	return p
}

func versions(p *project.Project) map[string]string {
	all := map[string]string{"go": strings.TrimSpace(p.Run("go", "list", "-m", "-f", "{{.GoVersion}}"))}
	for line := range strings.Lines(p.Run("go", "list", "-m", "all")) {
		path, version, _ := strings.Cut(strings.TrimSpace(line), " ")
		all[path] = version
	}
	return all
}

func TestFromGit(t *testing.T) {
	env := publish(t)
	works := func(t *testing.T, app *project.Project) {
		t.Helper()
		if got := app.Run("go", "run", "."); got != appOutput {
			t.Errorf("the program prints\n%s\nwant\n%s", got, appOutput)
		}
	}

	t.Run("go install", func(t *testing.T) {
		bin := t.TempDir()
		app := fixture(t, "app", append([]string{"GOBIN=" + bin}, env...), "k8s.io/api@v0.35.4")
		app.Run("go", "install", command+"@main")
		program := filepath.Join(bin, "reconcile-gen")
		if got := app.Run(program, "--version"); !strings.HasPrefix(got, "reconcile-gen v0.0.0-") {
			t.Errorf("--version prints %q", got)
		}
		app.Run(program)
		works(t, app)
	})

	t.Run("go get -tool", func(t *testing.T) {
		app := fixture(t, "app", env, "k8s.io/api@v0.35.4")
		before := versions(app)
		app.Run("go", "get", "-tool", command+"@main")
		app.Write("generate.go", "package main\n\n//go:generate go tool reconcile-gen\n")
		app.Run("go", "generate", "./...")
		app.Run("go", "mod", "tidy")
		after := versions(app)
		for path, version := range before {
			// flect's own tests raise that one in the module graph. No program is built with it.
			if after[path] != version && path != "github.com/stretchr/objx" {
				t.Errorf("%s moved from %s to %s", path, version, after[path])
			}
		}
		works(t, app)

		// The same bytes come out of a vendor folder.
		app.Run("go", "mod", "vendor")
		app.Run("go", "tool", "reconcile-gen", "--verify", "paths=./...")
	})

	t.Run("go get -tool in an older project", func(t *testing.T) {
		p := project.New(t)
		p.Env = append(p.Env, env...)
		p.Write("go.mod", "module example.test/older\n\ngo 1.22.0\n")
		p.Write("older.go", "package older\n\nimport _ \"sigs.k8s.io/controller-runtime\"\n")
		p.Run("go", "get", "sigs.k8s.io/controller-runtime@v0.19.7")
		before := versions(p)
		p.Run("go", "get", "golang.org/x/tools@v0.25.0") // no current Go compiles that one
		p.Run("go", "get", "-tool", command+"@main")
		p.Run("go", "tool", "reconcile-gen", "--version")

		_, table, _ := strings.Cut(project.Checkout(t).Read("docs/command-line.md"), "| What is raised |")
		table, _, _ = strings.Cut(table, "\n\n")
		after := versions(p)
		for path, version := range before {
			if raised, listed := after[path] != version, strings.Contains(table, "`"+path+"`"); raised != listed {
				t.Errorf("%s goes from %s to %s, and the manual lists it as raised: %t", path, version, after[path], listed)
			}
		}
	})
}

func TestControllerRuntime(t *testing.T) {
	generator := project.Generator(t)
	for _, version := range []string{"v0.23.3", "v0.25.3"} {
		t.Run(version, func(t *testing.T) {
			p := fixture(t, "operator", nil, "sigs.k8s.io/controller-runtime@"+version)
			p.Run(generator)
			p.Run("go", "vet", ".", "./internal/reconcilegen/...")
			if unformatted := p.Run("gofmt", "-l", "."); unformatted != "" {
				t.Errorf("gofmt would change %s", unformatted)
			}
			if got := versions(p)["sigs.k8s.io/controller-runtime"]; got != version {
				t.Errorf("compiled with controller-runtime %s", got)
			}
		})
	}
}
