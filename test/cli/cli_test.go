// Package cli tests the built program. Each file in testdata is a script and the project that it runs in.
package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/reconcilegen/reconcile-gen/test/internal/project"
)

func TestScripts(t *testing.T) {
	program := project.Generator(t)
	cache := strings.TrimSpace(project.Checkout(t).Run("go", "env", "GOCACHE"))
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", filepath.Dir(program)+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("GOCACHE", cache)
			env.Setenv("GOMODCACHE", filepath.Join(env.WorkDir, ".modcache"))
			env.Setenv("GOPROXY", "off")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":   exits,
			"inert":   inert,
			"replace": replace,
		},
	})
}

// exits runs reconcile-gen and checks its exit status: exits STATUS [ARG...].
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	var exit *exec.ExitError
	if err := ts.Exec("reconcile-gen", args[1:]...); errors.As(err, &exit) {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status is %d, want %s", status, args[0])
	}
}

// inert is exits for a run that must not create, remove or touch any file.
func inert(ts *testscript.TestScript, neg bool, args []string) {
	before := snapshot(ts)
	exits(ts, neg, args)
	if after := snapshot(ts); !maps.Equal(before, after) {
		ts.Fatalf("files changed from\n%v\nto\n%v", before, after)
	}
}

func snapshot(ts *testscript.TestScript) map[string]string {
	files := map[string]string{}
	ts.Check(filepath.WalkDir(ts.Getenv("WORK"), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case entry.IsDir():
			return nil
		}
		info, err := entry.Info()
		if err == nil {
			files[path] = fmt.Sprint(info.ModTime(), ts.ReadFile(path))
		}
		return err
	}))
	return files
}

// replace edits a file: replace FILE OLD NEW, where OLD and NEW may hold Go's escapes.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	unescape := func(s string) string {
		text, err := strconv.Unquote(`"` + s + `"`)
		ts.Check(err)
		return text
	}
	text, old := ts.ReadFile(args[0]), unescape(args[1])
	if !strings.Contains(text, old) {
		ts.Fatalf("%s does not contain %q", args[0], old)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, old, unescape(args[2]))), 0o666))
}
