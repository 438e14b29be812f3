package emit

import (
	"go/token"
	"go/types"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/dave/jennifer/jen"
	"k8s.io/gengo/v2/namer"

	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// locals are the variables of generated functions, which would hide a package or a user's name.
var locals = []string{
	"live", "desired", "merged", "oldObj", "newObj", "liveValue", "desiredValue", "oldValue", "newValue",
	"base", "override", "result", "chosen", "changes", "items", "start", "before", "key", "value", "errs", "in", "out", "ctx", "opts", "a", "b", "d", "e", "i", "v",
}

// typ spells a type.
func (g *generator) typ(t types.Type) code {
	// The qualifier leaves a NUL, which no type's text can hold, before each package-level name.
	var packages []*types.Package
	text := types.TypeString(t, func(pkg *types.Package) string {
		packages = append(packages, pkg)
		return "\x00"
	})
	parts := strings.Split(text, "\x00.")
	s := jen.Op(parts[0])
	for i, part := range parts[1:] {
		end := strings.IndexFunc(part+" ", func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		s.Add(g.name(packages[i], part[:end])).Op(part[end:])
	}
	return s
}

// forPointer names a template whose type parameter is a pointer. Go would infer a named one, which the helpers do not take.
func (g *generator) forPointer(template string, s *shapes.Shape) *jen.Statement {
	if _, named := types.Unalias(s.Type).(*types.Named); named {
		return expr("$[*$]", jen.Id(template), g.typ(s.Elem.Type))
	}
	return jen.Id(template)
}

// canName reports whether t is a plain name that the generated code may use.
func (g *generator) canName(t types.Type) bool {
	named, ok := t.(*types.Named)
	return ok && named.TypeArgs().Len() == 0 && shapes.Visible(named.Obj(), g.pkg.Source.Types)
}

// name refers to a package-level name.
func (g *generator) name(pkg *types.Package, name string) *jen.Statement {
	own := g.pkg.Source.Types
	if pkg == own {
		if slices.Contains(locals, name) {
			return jen.Add(g.secondName(name))
		}
		return jen.Id(name)
	}
	if !shapes.Visible(types.NewTypeName(token.NoPos, pkg, name, nil), own) {
		g.problems.Addf(g.pos, "the code generated in %s has to name the type %s.%s, but cannot; export the type, or generate in its own package",
			own.Path(), pkg.Path(), name)
	}
	return g.qual(pkg.Path(), shapes.ImportName(pkg), name)
}

// secondName declares another name for a user's type or function that a variable would hide.
func (g *generator) secondName(name string) code {
	decl, shape := "var $ = $", &shapes.Shape{Type: types.Typ[types.Invalid]}
	if obj, ok := g.pkg.Source.Types.Scope().Lookup(name).(*types.TypeName); ok {
		if t, ok := obj.Type().(*types.Named); ok && t.TypeParams().Len() > 0 {
			g.problems.Addf(g.pkg.Source.Names[name], "%s clashes with a variable of the generated code; rename it", name)
		}
		decl = "type $ = $"
	}
	return g.helper(helperKey{verb: verb("Own" + namer.IC(name))}, shape, "", func(second code) code { return expr(decl, second, jen.Id(name)) })
}

// qual refers to a name of another package, which would like to be imported as alias.
func (g *generator) qual(path, alias, name string) *jen.Statement {
	if g.imports[path] == "" {
		g.imports[path] = alias
	}
	return jen.Qual(path, name)
}

// newFile returns the file, with import names that neither the package nor the generated code uses otherwise.
func (g *generator) newFile() *jen.File {
	source := g.pkg.Source
	file := jen.NewFilePathName(source.Path, source.Name)
	file.NoFormat = true
	taken := map[string]bool{}
	for _, importPath := range slices.Sorted(maps.Keys(g.imports)) {
		name := g.imports[importPath]
		for i := 2; taken[name] || g.declares(name) || slices.Contains(locals, name) || jen.IsReservedWord(name); i++ {
			name = g.imports[importPath] + strconv.Itoa(i)
		}
		taken[name] = true
		if name == path.Base(importPath) && (standard(importPath) || strings.HasPrefix(importPath, "k8s.io/") || strings.HasPrefix(importPath, "sigs.k8s.io/")) {
			file.ImportName(importPath, name)
		} else {
			file.ImportAlias(importPath, name)
		}
	}
	return file
}

func standard(importPath string) bool {
	first, _, _ := strings.Cut(importPath, "/")
	return !strings.Contains(first, ".")
}

// declares reports whether the user's package declares a name at package level.
func (g *generator) declares(name string) bool {
	_, ok := g.pkg.Source.Names[name]
	return ok && !g.pkg.Source.Imported[name]
}

// checkPredeclared refuses a package that redefines one of Go's own names which the generated code needs.
func (g *generator) checkPredeclared(mentioned map[string]bool) {
	for _, name := range types.Universe.Names() {
		if g.declares(name) && mentioned[name] {
			g.problems.Addf(g.pkg.Source.Names[name], "%s hides Go's own %[1]s, which the generated code needs; rename it", name)
		}
	}
}

// typeWord describes a type within a name.
func typeWord(t types.Type) string {
	switch t := t.(type) {
	case *types.Alias:
		if t.Obj().Pkg() == nil { // any
			return "Any"
		}
		return typeWord(types.Unalias(t))
	case *types.Named:
		word := namer.IC(t.Obj().Name())
		for arg := range t.TypeArgs().Types() {
			word += "Of" + typeWord(arg)
		}
		return word
	case *types.Basic:
		if t.Kind() == types.Invalid {
			return ""
		}
		return namer.IC(t.Name())
	case *types.Pointer:
		return typeWord(t.Elem()) + "Ptr"
	case *types.Slice:
		return typeWord(t.Elem()) + "List"
	case *types.Array:
		return typeWord(t.Elem()) + "Array"
	case *types.Map:
		return typeWord(t.Elem()) + "Map"
	case *types.Struct:
		if t.NumFields() > 0 {
			return "StructWith" + namer.IC(t.Field(0).Name())
		}
	}
	return "Value"
}

// packageWord tells types of one name apart.
func packageWord(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		if pkg := t.Obj().Pkg(); pkg != nil {
			return "Of" + namer.IC(shapes.ImportName(pkg))
		}
	case interface{ Elem() types.Type }:
		return packageWord(t.Elem())
	}
	return ""
}
