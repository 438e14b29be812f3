package load

import (
	"go/ast"
	"go/build"
	"go/build/constraint"
	"go/types"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

// Constraints returns the build constraints that must all hold for a type, function or method of the user's to
// be declared as it is here. Files for other builds count if they declare it alike.
func (p *Program) Constraints(obj types.Object) []constraint.Expr {
	f := p.files[p.Fset.File(obj.Pos())]
	if f == nil || f.owner.library() {
		return nil
	}
	own := f.constraints()
	i := slices.IndexFunc(f.decls, func(d *decl) bool { return d.names[0].Pos() == obj.Pos() })
	if own == nil || i < 0 {
		return nil
	}
	for _, other := range p.filesOfOtherBuilds(f.owner) {
		if !strings.HasSuffix(other.tokens.Name(), "_test.go") && other.syntax.Name.Name == f.owner.Name &&
			slices.ContainsFunc(other.decls, f.decls[i].alike) && other.constraints() != nil {
			own = []constraint.Expr{&constraint.OrExpr{X: AllOf(own...), Y: AllOf(other.constraints()...)}}
		}
	}
	return slices.DeleteFunc(own, alwaysHolds)
}

// AllOf joins one or more constraints.
func AllOf(constraints ...constraint.Expr) constraint.Expr {
	all := constraints[0]
	for _, c := range constraints[1:] {
		all = &constraint.AndExpr{X: all, Y: c}
	}
	return all
}

func (d *decl) alike(other *decl) bool {
	if d.names[0].Name != other.names[0].Name || d.receiver != other.receiver {
		return false
	}
	return d.typeSpec == nil || other.typeSpec != nil && types.ExprString(d.typeSpec.Type) == types.ExprString(other.typeSpec.Type)
}

// constraints returns what a file's //go:build line, name and use of cgo ask for.
func (f *file) constraints() []constraint.Expr {
	var all []constraint.Expr
	for _, group := range f.syntax.Comments {
		for _, c := range group.List {
			if c.Pos() > f.syntax.Package || !constraint.IsGoBuild(c.Text) {
				continue
			}
			if expr, err := constraint.Parse(c.Text); err == nil { // the go command reports a malformed one
				all = append(all, terms(expr)...)
			}
		}
	}
	tags := platformTags(filepath.Base(f.tokens.Name()))
	if slices.ContainsFunc(f.syntax.Imports, func(spec *ast.ImportSpec) bool { return importPath(spec) == "C" }) {
		tags = append(tags, "cgo")
	}
	for _, tag := range tags {
		all = append(all, &constraint.TagExpr{Tag: tag})
	}
	return all
}

func terms(expr constraint.Expr) []constraint.Expr {
	if and, ok := expr.(*constraint.AndExpr); ok {
		return append(terms(and.X), terms(and.Y)...)
	}
	return []constraint.Expr{expr}
}

// platformTags returns the system and architecture in a name such as types_linux_arm64.go. Only go/build knows
// which words those are, so it is asked how many of the last words the file needs as tags.
func platformTags(name string) []string {
	stem, _, _ := strings.Cut(name, ".")
	words := strings.Split(stem, "_")
	ctx := build.Context{OpenFile: func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader("package p")), nil }}
	for i := len(words); i >= 0; i-- {
		ctx.BuildTags = words[i:]
		if ok, _ := ctx.MatchFile("", name); ok { // nothing is read that could fail
			break
		}
	}
	return ctx.BuildTags
}

// alwaysHolds tries a constraint with every set of its tags. Any release of Go that runs us has the tags go1.N.
func alwaysHolds(expr constraint.Expr) bool {
	var tags []string
	expr.Eval(func(tag string) bool {
		if !strings.HasPrefix(tag, "go1.") && !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
		return false
	})
	const mostTags = 16
	for set := range 1 << min(len(tags), mostTags) {
		if !expr.Eval(func(tag string) bool { i := slices.Index(tags, tag); return i < 0 || set>>i&1 == 1 }) {
			return false
		}
	}
	return len(tags) <= mostTags
}
