package marker

import (
	"slices"

	"github.com/reconcilegen/reconcile-gen/markers"
)

// The words that only built-in rules may use. docs/architecture.md explains them.
const (
	Kind       markers.Name = "kind"
	Anywhere   markers.Name = "anywhere"
	Structural markers.Name = "structural"
	Within     markers.Name = "within"
	Compare    markers.Name = "compare"
	Custom     markers.Name = "custom"
	After      markers.Name = "after"
	ServerKeys markers.Name = "serverKeys"
	Refuse     markers.Name = "refuse"
	HashAs     markers.Name = "hashAs"
	OverlayKey markers.Name = "overlayKey"
	Hidden     markers.Name = "hidden"
)

// Arg is a named argument of a marker, other than its path.
type Arg string

// The arguments. Users have the first two.
const (
	WhenArg    Arg = "when"
	FuncArg    Arg = "func"
	WhileArg   Arg = "while"
	OnlyArg    Arg = "only"
	DesiredArg Arg = "desired"
	EqualArg   Arg = "equal"
	MergeArg   Arg = "merge"
	PartOfArg  Arg = "partOf"
	ViewArg    Arg = "view"
)

// These name no function. The name of a marker's first argument may be left out.
const (
	pathArg     Arg = "path"
	messageArg  Arg = "message"
	messagefArg Arg = "messagef"
	errorArg    Arg = "error"
	celArg      Arg = "cel"
	byArg       Arg = "by"
)

// Builtin is the vocabulary of the built-in rules: the users', and a few words that hand a field to a Go function.
var Builtin = func() Vocabulary {
	extra := map[markers.Name][]Arg{
		markers.Preserve: {WhileArg, OnlyArg}, markers.Ignore: {WhileArg, PartOfArg}, markers.Default: {DesiredArg}, markers.OneOf: {byArg},
	}
	v := Vocabulary(markers.All())
	for i, def := range v {
		v[i].Args = slices.Concat(def.Args, argNames(extra[markers.Name(def.Name)]))
	}
	word := func(name markers.Name, value markers.Value, args ...Arg) markers.Definition {
		return markers.Definition{Name: string(name), Value: value, Args: argNames(args)}
	}
	refuse := word(Refuse, markers.Literal, pathArg, WhenArg)
	refuse.Group = markers.Updating
	return append(v,
		word(Kind, markers.NoValue),
		word(Anywhere, markers.NoValue),
		word(Structural, markers.NoValue),
		word(Within, markers.Names),
		word(Compare, markers.NoValue, pathArg, FuncArg),
		word(Custom, markers.NoValue, pathArg, EqualArg, MergeArg, ViewArg),
		word(After, markers.NoValue, pathArg, FuncArg),
		word(ServerKeys, markers.Names, pathArg),
		word(Hidden, markers.NoValue, pathArg),
		word(HashAs, markers.NoValue, pathArg, FuncArg),
		word(OverlayKey, markers.Names, FuncArg),
		refuse,
	)
}()

func argNames(args []Arg) (names []string) {
	for _, arg := range args {
		names = append(names, string(arg))
	}
	return names
}

// InGroup returns the names of a group's markers.
func (v Vocabulary) InGroup(group markers.Group) (names []markers.Name) {
	for _, def := range v {
		if def.Group == group {
			names = append(names, markers.Name(def.Name))
		}
	}
	return names
}
