package load

import (
	"go/ast"
	"go/token"
)

// names returns what generated code must not declare again in a package, and which of those only name an import.
func (p *Program) names(s *source, others []*file) (names map[string]token.Position, imported map[string]bool) {
	var files []*ast.File
	for _, f := range s.files {
		files = append(files, f.syntax)
	}
	for _, f := range others {
		if f.syntax.Name.Name == s.Name {
			files = append(files, f.syntax)
		}
	}

	names, imported = map[string]token.Position{}, map[string]bool{}
	add := func(name string, pos token.Pos) {
		if _, seen := names[name]; !seen && name != "_" && name != "." {
			names[name] = p.Fset.PositionFor(pos, false)
		}
	}
	for _, syntax := range files {
		for _, d := range split(syntax) {
			for _, name := range d.names {
				if d.receiver != "" {
					add(d.receiver+"."+name.Name, name.Pos())
				} else {
					add(name.Name, name.Pos())
				}
			}
		}
	}
	for _, syntax := range files {
		for _, spec := range syntax.Imports {
			name := s.importName(spec)
			if _, declared := names[name]; !declared {
				imported[name] = true
			}
			add(name, spec.Pos())
		}
	}
	return names, imported
}
