package load

import (
	"bytes"
	"errors"
	"go/parser"
	"go/scanner"
	"go/token"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
	"golang.org/x/tools/go/packages"

	"github.com/reconcilegen/reconcile-gen/generator/internal/diag"
	"github.com/reconcilegen/reconcile-gen/markers"
)

// source is a package as the go command lists it and, once it is reached, its syntax.
type source struct {
	*packages.Package
	matched bool
	parsed  bool
	// marked says that a comment looks like a marker.
	marked  bool
	files   []*file
	decls   map[string]*decl
	methods map[string][]*decl // by the receiver's type name
	// scanned is what scanMethods finds, and others has the files of other builds. Both are filled on first use.
	scanned map[string]bool
	others  []*file
	// skipped has what skippedFiles has found for each word.
	skipped map[string][]*file
}

func newSource(listed *packages.Package) *source {
	return &source{Package: listed, decls: map[string]*decl{}, methods: map[string][]*decl{}, skipped: map[string][]*file{}}
}

// dir returns the package's folder. Package.Dir would ask for a newer x/tools than anything else here.
func (s *source) dir() string {
	if files := slices.Concat(s.GoFiles, s.IgnoredFiles); len(files) > 0 {
		return filepath.Dir(files[0])
	}
	return ""
}

func (s *source) library() bool {
	m := s.Module
	if m == nil {
		return true // the standard library
	}
	return !m.Main && (m.Replace == nil || m.Replace.Version != "")
}

// listError says why the go command found no files for the package, if so.
func (s *source) listError() string {
	if len(s.GoFiles) > 0 || len(s.Errors) == 0 {
		return ""
	}
	return oneLine(s.Errors[0].Msg)
}

// reading is one file on its way from disk to syntax.
type reading struct {
	owner    *source
	name     string
	text     []byte
	file     *file
	problems diag.List
}

// parse reads the packages that have not been read yet, all their files at once.
func (p *Program) parse(sources ...*source) {
	var readings []*reading
	for _, s := range sources {
		if s.parsed {
			continue
		}
		s.parsed = true
		for _, name := range slices.Sorted(slices.Values(s.GoFiles)) {
			if !IsOutput(filepath.Base(name)) {
				readings = append(readings, &reading{owner: s, name: name})
			}
		}
	}
	inParallel(readings, (*reading).read)

	// A library's markers may name functions in any of its files.
	whole := map[*source]bool{}
	for _, r := range readings {
		if r.owner.matched || !r.owner.library() || bytes.Contains(r.text, []byte(markers.Prefix)) {
			whole[r.owner] = true
		}
	}
	inParallel(readings, func(r *reading) {
		if r.problems == nil && (whole[r.owner] || mayDeclareTypes(r.text)) {
			r.parse(p.Fset, whole[r.owner])
		}
	})

	for _, r := range readings {
		p.Problems = append(p.Problems, r.problems...)
		if r.file != nil {
			p.add(r.file)
		}
	}
}

func (r *reading) read() {
	var err error
	if r.text, err = os.ReadFile(r.name); err != nil {
		r.problems.Addf(token.Position{Filename: r.name}, "%v", err)
	}
}

func (r *reading) parse(fset *token.FileSet, findMarkers bool) {
	text := withoutLineDirectives(r.text)
	syntax, err := parser.ParseFile(fset, r.name, text, parser.ParseComments|parser.SkipObjectResolution)
	var list scanner.ErrorList
	if errors.As(err, &list) {
		// Later errors mostly follow from the first.
		r.problems.Addf(list[0].Pos, "syntax error: %s%s", list[0].Msg, rebuildHint(r.owner, syntax))
	}
	if syntax.Package.IsValid() {
		r.file = newFile(r.owner, fset.File(syntax.Package), syntax, text)
		r.file.marked = findMarkers && r.file.hasMarker(syntax.FileStart, syntax.FileEnd)
	}
}

// add makes a file's declarations known to its package.
func (p *Program) add(f *file) {
	s := f.owner
	if len(s.files) == 0 {
		s.Name = f.syntax.Name.Name
	}
	if name := f.syntax.Name; name.Name != s.Name {
		p.Problems.Addf(f.tokens.Position(name.Pos()), "package %s is in the folder of package %s; give all files one package name", name.Name, s.Name)
		return
	}
	p.files[f.tokens] = f
	s.files = append(s.files, f)
	s.marked = s.marked || f.marked
	for _, d := range f.decls {
		if d.receiver != "" {
			s.methods[d.receiver] = append(s.methods[d.receiver], d)
			continue
		}
		for _, name := range d.names {
			if s.decls[name.Name] == nil {
				s.decls[name.Name] = d
			}
		}
	}
}

// withoutLineDirectives turns line directives into ordinary comments, so that positions are those of the real file.
func withoutLineDirectives(text []byte) []byte {
	for _, directive := range []string{"\n//line ", "/*line "} {
		if bytes.Contains(text, []byte(directive)) {
			text = bytes.ReplaceAll(text, []byte(directive), bytes.ToUpper([]byte(directive)))
		}
	}
	if bytes.HasPrefix(text, []byte("//line ")) {
		text = slices.Concat([]byte("//LINE "), text[len("//line "):])
	}
	return text
}

func inParallel(readings []*reading, do func(*reading)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, r := range readings {
		group.Go(func() error {
			do(r)
			return nil
		})
	}
	_ = group.Wait() // each reading keeps its own problems
}
