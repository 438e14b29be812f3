package load

import (
	"fmt"
	"go/build"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Query is the arguments of one call of Packages.
type Query struct {
	Dir      string
	Patterns []string
}

// Find turns a user's patterns into a query for each module, since the go command stops at a module's border.
// The folder dir, to which patterns are relative, must be absolute.
//
// Of the folders that "/..." matches, it keeps those with markers or output. So the dependencies of all the
// others, a repository's tools module among them, need not be downloaded or listed.
func Find(dir string, patterns []string) ([]Query, error) {
	byModule := map[string][]string{}
	for _, pattern := range patterns {
		root, recursive := strings.CutSuffix(filepath.ToSlash(pattern), "/...")
		isPath := build.IsLocalImport(root) || filepath.IsAbs(root)
		hasWildcard := strings.Contains(root, "...")
		if !filepath.IsAbs(root) {
			root = filepath.Join(dir, root)
		}
		info, err := os.Stat(root)
		switch {
		case !isPath && err != nil, hasWildcard:
			// An import path, or a wildcard in the middle of a path.
			byModule[dir] = append(byModule[dir], pattern)
			continue
		case err != nil:
			return nil, fmt.Errorf("cannot load %q: %w", pattern, err)
		case !info.IsDir():
			return nil, fmt.Errorf("%q is a file; name its folder instead", pattern)
		}
		folders := []string{root}
		if recursive {
			if folders, err = foldersOfInterest(root); err != nil {
				return nil, fmt.Errorf("cannot load %q: %w", pattern, err)
			}
		}
		for _, folder := range folders {
			module := ModuleRoot(folder)
			byModule[module] = append(byModule[module], folder)
		}
	}
	var queries []Query
	for _, module := range slices.Sorted(maps.Keys(byModule)) {
		queries = append(queries, Query{Dir: module, Patterns: byModule[module]})
	}
	return queries, nil
}

// foldersOfInterest walks a tree as the go command does, but on into nested modules.
func foldersOfInterest(root string) ([]string, error) {
	found := map[string]bool{}
	tree := os.DirFS(root)
	err := fs.WalkDir(tree, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		name := entry.Name()
		if entry.IsDir() {
			if isHidden(name) || name == "vendor" || name == "testdata" {
				return fs.SkipDir
			}
			return nil
		}
		folder := filepath.Join(root, filepath.Dir(path))
		if found[folder] || !isGoFile(name) || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		text, err := fs.ReadFile(tree, path)
		if IsOutput(name) || mayHaveMarkers(text) {
			found[folder] = true
		}
		return err
	})
	return slices.Sorted(maps.Keys(found)), err
}

func isHidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_")
}

func isGoFile(name string) bool {
	return strings.HasSuffix(name, ".go") && !isHidden(name)
}

// ModuleRoot returns the folder of the nearest go.mod. Without one it returns folder, where the go command
// will say what is missing.
func ModuleRoot(folder string) string {
	for dir := folder; ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return folder
		}
	}
}
