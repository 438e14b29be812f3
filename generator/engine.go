package generator

import (
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/reconcilegen/reconcile-gen/generator/internal/emit"
	"github.com/reconcilegen/reconcile-gen/generator/internal/load"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/write"
)

// defaultEngineDir is where a package gets its own engine, unless the run has a shared one.
var defaultEngineDir = filepath.Join("internal", "reconcilegen")

// engine is where one copy of Ensure's engine is written.
type engine struct{ dir, importPath string }

// engineOf returns the engine that a package with an ensure alias imports.
func (r *run) engineOf(pkg *model.Package, shared string) engine {
	source, dir := pkg.Source, filepath.Join(pkg.Source.Dir, defaultEngineDir)
	if shared != "" {
		dir = r.absolute(shared)
	}
	e := engine{dir, importPathOf(dir, source)}
	refuse := func(why string) {
		r.problems.Addf(pkg.Ensurer.Roots[0].Pos, "package %s cannot import an engine in %q: %s", source.Path, r.relative(dir), why)
	}
	internal := strings.LastIndex(e.importPath+"/", "/internal/")
	switch err := module.CheckImportPath(e.importPath); {
	case load.ModuleRoot(dir) != load.ModuleRoot(source.Dir):
		refuse("that folder is outside its module; run reconcile-gen once for each module, with an engineDir inside it")
	case err != nil:
		refuse(err.Error() + "; choose another engineDir")
	case slices.Contains(strings.Split(e.importPath, "/"), "vendor"):
		refuse("the go command keeps vendor folders to itself; choose another engineDir")
	case internal >= 0 && !strings.HasPrefix(source.Path+"/", e.importPath[:internal+1]):
		refuse("that folder is internal to " + e.importPath[:internal] + "; choose an engineDir further up")
	}
	return e
}

// importPathOf returns the import path of a folder in the module of a package.
func importPathOf(dir string, in *load.Package) string {
	rel, _ := filepath.Rel(in.Dir, dir) // it fails only across volumes, and so across modules
	return path.Join(in.Path, filepath.ToSlash(rel))
}

// engineFiles returns what the files of an engine should hold. Those that only an earlier release wrote go.
func (r *run) engineFiles(e engine, header []byte) (files []write.File) {
	contents, folders := map[string][]byte{}, map[string]bool{}
	for _, name := range filesOfEngine(e.dir) {
		contents[name] = nil
	}
	for name, source := range emit.Engine(e.importPath) {
		name = filepath.Join(e.dir, name)
		contents[name], folders[filepath.Dir(name)] = slices.Concat(write.BuildLine(nil), header, source), true
	}
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		files = append(files, write.File{Path: name, Content: contents[name]})
	}
	for folder := range folders {
		entries, _ := os.ReadDir(folder) // a folder that cannot be read fails the run when its files are compared
		for _, entry := range entries {
			name := filepath.Join(folder, entry.Name())
			if _, ours := contents[name]; !ours && strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
				r.problems.Addf(token.Position{Filename: name}, "this file is in a folder that Ensure's engine needs for itself; "+
					"move it, or choose another folder with engineDir=DIR")
				break
			}
		}
	}
	return files
}

// filesOfEngine returns the files in dir, and in the folders right below it, that a run wrote as a part of an engine.
func filesOfEngine(dir string) (names []string) {
	for _, pattern := range []string{"", "*/"} {
		found, _ := fs.Glob(os.DirFS(dir), pattern+emit.EnginePrefix+"*.go") // it fails only on a bad pattern
		for _, name := range found {
			if name = filepath.Join(dir, name); !load.IsOutput(filepath.Base(name)) && write.IsOurs(name) {
				names = append(names, name)
			}
		}
	}
	return names
}
