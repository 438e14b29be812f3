package load

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// names returns what generated code must not declare again in a package.
func (p *Program) names(s *source) map[string]token.Position {
	var files []*ast.File
	for _, f := range s.files {
		files = append(files, f.syntax)
	}
	files = append(files, p.filesOfOtherBuilds(s)...)

	names := map[string]token.Position{}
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
			add(s.importName(spec), spec.Pos())
		}
	}
	return names
}

// filesOfOtherBuilds parses a package's tests and its files for other platforms or tags. Their errors are
// the compiler's to report. Files that BuildTag hides are left out, so that the output is the same whether
// or not controller-gen has run.
func (p *Program) filesOfOtherBuilds(s *source) []*ast.File {
	entries, err := os.ReadDir(s.dir())
	if err != nil {
		p.Problems.Addf(token.Position{Filename: s.dir()}, "%v", err)
	}
	var files []*ast.File
	for _, entry := range entries {
		name := filepath.Join(s.dir(), entry.Name())
		other := strings.HasSuffix(name, "_test.go") || strings.HasSuffix(name, ".go") && slices.Contains(s.IgnoredFiles, name)
		if !other || entry.Name() == OutputFile {
			continue
		}
		text, err := os.ReadFile(name)
		if err != nil || hiddenByTag(text) {
			continue
		}
		if syntax, _ := parser.ParseFile(p.Fset, name, text, parser.SkipObjectResolution); syntax.Name.Name == s.Name {
			files = append(files, syntax)
		}
	}
	return files
}
