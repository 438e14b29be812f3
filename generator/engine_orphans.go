package generator

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/reconcilegen/reconcile-gen/generator/internal/emit"
	"github.com/reconcilegen/reconcile-gen/generator/internal/load"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/write"
)

// engineMark is a file by which the folder of an engine is known.
const engineMark = emit.EnginePrefix + "ensurer.go"

// orphanedEngines returns the removal of each engine that no package imports once the run is done. It must be one that the
// run concerns: one of its packages imported it, or a pattern with "/..." covers it.
func (r *run) orphanedEngines(packages []*model.Package, patterns []string, wanted map[engine]bool) (files []write.File) {
	var modules, trees []string
	regenerated := map[string]bool{}
	for _, pkg := range packages {
		if !pkg.Source.Library {
			modules, regenerated[pkg.Source.Dir] = append(modules, load.ModuleRoot(pkg.Source.Dir)), true
		}
	}
	for _, pattern := range patterns {
		if tree, recursive := strings.CutSuffix(filepath.ToSlash(pattern), "/..."); recursive {
			modules, trees = append(modules, load.ModuleRoot(r.absolute(tree))), append(trees, r.absolute(tree))
		}
	}
	slices.Sort(modules)
	for _, root := range slices.Compact(modules) {
		engines, supportFiles := outputIn(root)
		for _, e := range engines {
			if wanted[e] {
				continue
			}
			users := importers(e, supportFiles)
			covered := slices.ContainsFunc(trees, func(tree string) bool {
				rel, err := filepath.Rel(tree, e.dir)
				return err == nil && filepath.IsLocal(rel)
			})
			if (covered || users != nil) && !slices.ContainsFunc(users, func(dir string) bool { return !regenerated[dir] }) {
				for _, name := range filesOfEngine(e.dir) {
					files = append(files, write.File{Path: name})
				}
			}
		}
	}
	return files
}

// outputIn returns the engines and the support files of one module. If it cannot see all of them, it returns none.
func outputIn(root string) (engines []engine, supportFiles []string) {
	goMod, err := os.ReadFile(filepath.Join(root, "go.mod"))
	if err != nil {
		return nil, nil
	}
	top := &load.Package{Dir: root, Path: modfile.ModulePath(goMod)}
	err = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch path := filepath.Join(root, name); {
		case err != nil || name == ".":
			return err
		case entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "vendor" || entry.Name() == "testdata"):
			return fs.SkipDir
		case entry.Name() == load.SupportFile:
			supportFiles = append(supportFiles, path)
		case entry.Name() == engineMark && load.ModuleRoot(filepath.Dir(path)) == root:
			engines = append(engines, engine{filepath.Dir(path), importPathOf(filepath.Dir(path), top)})
		}
		return nil
	})
	if err != nil {
		return nil, nil
	}
	return engines, supportFiles
}

// importers returns the folders whose support file imports an engine, or cannot be read.
func importers(e engine, supportFiles []string) (dirs []string) {
	for _, name := range supportFiles {
		if text, err := os.ReadFile(name); err != nil || bytes.Contains(text, []byte(strconv.Quote(e.importPath))) {
			dirs = append(dirs, filepath.Dir(name))
		}
	}
	return dirs
}
