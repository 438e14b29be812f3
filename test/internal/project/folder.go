package project

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

// stableTempDir is like t.TempDir, but gives a test the same path in every run. The path of a package is part of its
// key in Go's build cache, so a scratch project is then compiled again only when its source has changed.
func stableTempDir(t *testing.T) string {
	t.Helper()
	test := sha256.Sum256([]byte(filepath.Base(os.Args[0]) + " " + t.Name()))
	// A folder that exists belongs to another project of this test, or to another run.
	for n := 1; ; n++ {
		dir := filepath.Join(os.TempDir(), fmt.Sprintf("scratch-%x-%d", test[:4], n))
		err := os.Mkdir(dir, 0o700)
		if errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() {
			if err := os.RemoveAll(dir); err != nil {
				t.Error(err)
			}
		})
		return dir
	}
}
