package write

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sync/errgroup"
)

func TestApplyChangesNothingIfOneFileCannotBeWritten(t *testing.T) {
	dir := t.TempDir()
	stale, orphan := filepath.Join(dir, "stale.go"), filepath.Join(dir, "orphan.go")
	for _, path := range []string{stale, orphan} {
		if err := os.WriteFile(path, []byte("old"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	err := Apply([]Change{
		{File: File{Path: orphan}},
		{File: File{Path: stale, Content: []byte("new")}},
		{File: File{Path: filepath.Join(stale, "missing.go"), Content: []byte("new")}},
	})
	if err == nil {
		t.Fatal("a file was written into what is no folder")
	}
	for _, path := range []string{stale, orphan} {
		if text, err := os.ReadFile(path); string(text) != "old" {
			t.Errorf("%s holds %q: %v", path, text, err)
		}
	}
	if entries, err := os.ReadDir(dir); len(entries) != 2 {
		t.Errorf("the folder holds %v: %v", entries, err)
	}
}

func TestRunsAtTheSameTimeDoNotFailEachOther(t *testing.T) {
	for range 50 {
		dir := t.TempDir()
		files := []File{{Path: filepath.Join(dir, "a.go"), Content: []byte("// " + signature)}, {Path: filepath.Join(dir, "b.go"), Content: []byte("// " + signature)}}
		var runs errgroup.Group
		for range 4 {
			runs.Go(func() error {
				changes, _ := Changes(files)
				return errors.Join(Apply(changes), Sweep(files))
			})
		}
		if err := runs.Wait(); err != nil {
			t.Fatal(err)
		}
		if entries, err := os.ReadDir(dir); len(entries) != len(files) {
			t.Fatalf("the folder holds %v: %v", entries, err)
		}
	}
}
