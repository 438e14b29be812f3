package load

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"
)

// check type-checks the package's share of the universe, and first that of its imports.
func (u *universe) check(s *source) *types.Package {
	if s.ID == "unsafe" {
		return types.Unsafe
	}
	if pkg := u.packages[s]; pkg != nil {
		return pkg
	}
	pkg := types.NewPackage(s.ID, s.Name)
	u.packages[s] = pkg

	var files []*ast.File
	for _, f := range s.files {
		if part := u.share(f); part != nil {
			files = append(files, part)
		}
	}
	if files == nil {
		pkg.MarkComplete()
		return pkg
	}
	config := &types.Config{
		IgnoreFuncBodies: true,
		FakeImportC:      true,
		Importer:         importer{u, s},
		Error: func(err error) {
			var typeErr types.Error
			if errors.As(err, &typeErr) {
				u.errors = append(u.errors, typeErr)
			}
		},
	}
	// Errors are collected above, and reported only for the fields that the plan reaches.
	_ = types.NewChecker(config, u.prog.Fset, pkg, &types.Info{Types: u.declared}).Files(files)
	return pkg
}

// share returns a file cut down to its imports and its declarations in the universe, or nil if it has none.
func (u *universe) share(f *file) *ast.File {
	var decls []ast.Decl
	for _, d := range f.decls {
		if _, ok := u.followed[d]; ok {
			decls = append(decls, d.node)
		}
	}
	if decls == nil {
		return nil
	}
	imports := &ast.GenDecl{Tok: token.IMPORT}
	for _, spec := range f.syntax.Imports {
		imports.Specs = append(imports.Specs, spec)
	}
	part := *f.syntax
	part.Decls = append([]ast.Decl{imports}, decls...)
	return &part
}

// importer resolves the imports of one package.
type importer struct {
	universe *universe
	from     *source
}

func (i importer) Import(path string) (*types.Package, error) {
	if why := i.universe.prog.importError(i.from, path); why != "" {
		return nil, errors.New(why)
	}
	return i.universe.check(i.universe.prog.sources[i.from.Imports[path].ID]), nil
}

// importError says why an import cannot be used, if so.
func (p *Program) importError(from *source, path string) string {
	listed := from.Imports[path]
	if listed == nil {
		// go/packages drops the import that closes a cycle.
		return "it is part of an import cycle, or is not a Go package"
	}
	return p.sources[listed.ID].listError()
}
