// Package write brings the generated files on disk in line with what was emitted.
package write

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/reconcilegen/reconcile-gen/generator/internal/diag"
)

// stagedPrefix starts the name of a file that is being written. The go command disregards names that start with a dot.
const stagedPrefix = ".reconcile-gen-"

var stagedName = regexp.MustCompile("^" + regexp.QuoteMeta(stagedPrefix) + "[A-Z2-7]{26,}$")

// File is what a generated file should hold. Nil Content says that there should be no such file.
type File struct {
	Path    string
	Content []byte
}

// Change is a file that is stale, missing or orphaned.
type Change struct {
	File
	// Old is nil for a missing file.
	Old []byte
}

// Changes compares files with the disk. It is a problem if someone else's file is in the way of one.
func Changes(files []File) ([]Change, diag.List) {
	var changes []Change
	var problems diag.List
	for _, f := range files {
		old, err := os.ReadFile(f.Path)
		// Git may check the file out with CRLF. That does not make it stale.
		old = bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n"))
		switch {
		case errors.Is(err, fs.ErrNotExist):
			if f.Content != nil {
				changes = append(changes, Change{File: f})
			}
		case err != nil:
			problems.Addf(token.Position{Filename: f.Path}, "cannot be read: %v", errors.Unwrap(err))
		case !isOurs(old):
			if f.Content != nil {
				problems.Addf(token.Position{Filename: f.Path, Line: 1, Column: 1},
					"this file lacks the line %q, so it is not replaced; rename or remove it", signatureOf(f.Path))
			}
		case !bytes.Equal(old, f.Content):
			changes = append(changes, Change{File: f, Old: old})
		}
	}
	return changes, problems
}

// Apply makes the changes. All new content is written beside its target before the first target is replaced,
// so a full disk or a read-only folder leaves every file as it was.
func Apply(changes []Change) error {
	staged := map[string]string{}
	defer func() {
		for _, temporary := range staged {
			_ = os.Remove(temporary) // only after a failure, which is the error to report
		}
	}()
	for _, c := range changes {
		if c.Content == nil {
			continue
		}
		if err := os.MkdirAll(filepath.Dir(c.Path), 0o777); err != nil {
			return fmt.Errorf("cannot write %s: %w", c.Path, errors.Unwrap(err))
		}
		staged[c.Path] = filepath.Join(filepath.Dir(c.Path), stagedPrefix+rand.Text())
		if err := os.WriteFile(staged[c.Path], c.Content, 0o666); err != nil {
			return fmt.Errorf("cannot write %s: %w", c.Path, errors.Unwrap(err))
		}
	}
	for _, c := range changes {
		var err error
		if c.Content == nil {
			err = os.Remove(c.Path)
		} else {
			err = os.Rename(staged[c.Path], c.Path)
		}
		if err != nil && !c.done() {
			return err
		}
		delete(staged, c.Path)
	}
	return nil
}

// done reports whether a run at the same time has made the change, and so may have swept our copy away.
func (c Change) done() bool {
	left, problems := Changes([]File{c.File})
	return len(left)+len(problems) == 0
}

// Sweep removes what a run that was killed has left beside the files, and the folders that removing files has left empty.
func Sweep(files []File) error {
	dirs := map[string]bool{}
	for _, f := range files {
		dirs[filepath.Dir(f.Path)] = true
	}
	for dir := range dirs {
		entries, err := os.ReadDir(dir)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for _, entry := range entries {
			if !entry.Type().IsRegular() || !stagedName.MatchString(entry.Name()) {
				continue
			}
			if err := os.Remove(filepath.Join(dir, entry.Name())); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
		for isEmptyFolder(dir) && os.Remove(dir) == nil {
			dir = filepath.Dir(dir)
		}
	}
	return nil
}

// isEmptyFolder is false for a link, which os.Remove would take whatever lies behind it.
func isEmptyFolder(path string) bool {
	info, err := os.Lstat(path)
	if err != nil || !info.IsDir() {
		return false
	}
	entries, err := os.ReadDir(path)
	return err == nil && len(entries) == 0
}
