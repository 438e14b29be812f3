package write

import (
	"os"
	"path/filepath"
	"testing"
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
		{File: File{Path: filepath.Join(dir, "absent", "missing.go"), Content: []byte("new")}},
	})
	if err == nil {
		t.Fatal("a file was written into a folder that does not exist")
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
