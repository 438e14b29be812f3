package emit

import (
	"cmp"
	"fmt"
	"go/scanner"
	"go/token"
	"maps"
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/reconcilegen/reconcile-gen/generator/internal/embedded"
	"github.com/reconcilegen/reconcile-gen/generator/internal/plan"
)

// helperKey identifies a request for a helper. Different requests often yield the same code, and then share it.
type helperKey struct {
	verb  string
	view  view
	shape *plan.Shape
	node  *plan.Node
	slot  *plan.Slot
}

// helper is an unexported top-level declaration.
type helper struct {
	// name is filled in last, and everything that mentions the helper shares it.
	name *jen.Statement
	// base is the name that it would like, and qualifiers tell it from others with that wish, mildest first.
	base       string
	qualifiers []string
	// plainness ranks the helpers with one base. The lowest gets the name.
	plainness int

	build func(name code) code
	pos   token.Position
	code  *jen.Statement
	uses  []*helper
	// text is the code without the names of helpers, and class is the same for helpers that are interchangeable.
	text  string
	class int
}

// helper returns the name of a helper, and sees to it that build writes its declaration later. The name is
// zz, the verb, the type and the suffix.
func (g *generator) helper(key helperKey, shape *plan.Shape, suffix string, build func(name code) code) code {
	h := g.helpers[key]
	if h == nil {
		h = &helper{name: jen.Null(), base: "zz" + key.verb + typeWord(shape.Type) + suffix, build: build, pos: g.pos}
		h.qualifiers = []string{packageWord(shape.Type)}
		if n := key.node; n != nil {
			if key.view == validating && !n.Frozen {
				h.qualifiers, h.plainness = append(h.qualifiers, "Mutable"), 1
			}
			if n.Variant != "" {
				h.qualifiers, h.plainness = append(h.qualifiers, n.Variant), h.plainness+2
			}
			if key.verb == "Key" || key.verb == "Label" {
				h.qualifiers = append(h.qualifiers, keyWords(n))
			}
			if key.view == exact || key.view == comparingUpdate {
				h.qualifiers, h.plainness = append(h.qualifiers, "Exactly"), h.plainness+4
			}
		}
		g.helpers[key], g.queue = h, append(g.queue, h)
	}
	g.current.uses = append(g.current.uses, h)
	return h.name
}

// writeHelpers works through the queue, which grows as it goes.
func (g *generator) writeHelpers() {
	for done := 0; done != len(g.queue); done++ {
		h := g.queue[done]
		g.current, g.pos = h, h.pos
		h.code = jen.Add(h.build(h.name))
	}
	for _, h := range append(g.queue, g.public) {
		file := jen.NewFile("p")
		file.NoFormat = true
		file.Add(h.code)
		h.text = file.GoString()
	}
}

// addIdents adds the identifiers in the helper's code, other than the names of helpers.
func (h *helper) addIdents(idents map[string]bool) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(h.text)), []byte(h.text), nil, 0)
	for {
		switch _, tok, text := s.Scan(); tok {
		case token.EOF:
			return
		case token.IDENT:
			idents[text] = true
		}
	}
}

// distinctHelpers groups the helpers that have the same code and call interchangeable helpers, in order of
// first use. It splits groups until nothing changes, which also settles recursive ones.
func (g *generator) distinctHelpers() [][]*helper {
	classes := 0
	signature := func(h *helper) string { return h.base + "\n" + h.text }
	for {
		ids, next := map[string]int{}, make([]int, len(g.queue))
		for i, h := range g.queue {
			key := signature(h)
			if _, ok := ids[key]; !ok {
				ids[key] = len(ids)
			}
			next[i] = ids[key]
		}
		for i, h := range g.queue {
			h.class = next[i]
		}
		if len(ids) == classes {
			break
		}
		classes = len(ids)
		signature = func(h *helper) string {
			key := strconv.AppendInt(nil, int64(h.class), 36)
			for _, used := range h.uses {
				key = strconv.AppendInt(append(key, ' '), int64(used.class), 36)
			}
			return string(key)
		}
	}
	groups := make([][]*helper, classes)
	for _, h := range g.queue {
		groups[h.class] = append(groups[h.class], h)
	}
	return groups
}

// nameHelpers gives each group a name, and returns one helper of each, sorted by name.
func (g *generator) nameHelpers(groups [][]*helper) []*helper {
	byPlainness := func(a, b *helper) int { return cmp.Compare(a.plainness, b.plainness) }
	for _, group := range groups {
		slices.SortStableFunc(group, byPlainness)
	}
	slices.SortStableFunc(groups, func(a, b []*helper) int { return byPlainness(a[0], b[0]) })
	named := map[string]*helper{}
	for _, group := range groups {
		name := g.freeName(group[0], named)
		named[name] = group[0]
		for _, h := range group {
			h.name.Id(name)
		}
	}
	var sorted []*helper
	for _, name := range slices.Sorted(maps.Keys(named)) {
		sorted = append(sorted, named[name])
	}
	return sorted
}

func (g *generator) freeName(h *helper, named map[string]*helper) string {
	free := func(name string) bool {
		_, declared := g.pkg.Source.Names[name]
		return !declared && named[name] == nil && embedded.Load().ByName[name] == nil
	}
	if free(h.base) {
		return h.base
	}
	// Only what tells it from the holder of the name is worth adding.
	qualifiers := slices.Clone(h.qualifiers)
	if rival := named[h.base]; rival != nil {
		qualifiers = slices.DeleteFunc(qualifiers, func(q string) bool { return slices.Contains(rival.qualifiers, q) })
	}
	name := h.base
	for _, q := range slices.Backward(qualifiers) {
		if name += q; free(name) {
			return name
		}
	}
	for i := 2; ; i++ {
		if numbered := fmt.Sprint(name, i); free(numbered) {
			return numbered
		}
	}
}

// function declares a helper function. The result may be nil.
func function(name code, params []code, result code, body ...code) code {
	return jen.Func().Add(name).Params(params...).Add(result).Block(body...)
}

// slotHelper returns a helper that has the same scope as its caller, for a slot that needs more than a line.
func (g *generator) slotHelper(verb string, slot *plan.Slot, s scope, result code, body func(scope) []code) code {
	key := helperKey{verb: verb, view: s.view, node: s.owner, slot: slot}
	if !usesParams(slot) {
		s.owner = nil
	}
	inner := newScope(s.view, s.owner, s.shape).at(s.field)
	suffix := "Value"
	if s.field != nil {
		suffix = s.field.Var.Name()
	}
	if slot.Cond != nil {
		suffix += "When"
	}
	name := g.helper(key, s.shape, suffix, func(name code) code {
		return function(name, g.signature(inner), result, body(inner)...)
	})
	return jen.Add(name).Call(append([]code{s.a.address(), s.b.address()}, s.params()...)...)
}

func usesParams(slot *plan.Slot) bool {
	if slot.Cond != nil {
		return slot.Cond.On == plan.OnParam || usesParams(slot.Then) || usesParams(slot.Else)
	}
	return slices.ContainsFunc(slot.Args, func(c plan.Cond) bool { return c.On == plan.OnParam })
}

// itemHelper returns a function of two items of a node.
func (g *generator) itemHelper(verb string, item scope, args []code, result code, body func() []code) code {
	n := item.owner
	name := g.helper(helperKey{verb: verb, view: item.view, node: n}, n.Shape.Elem, itemWord(n), func(name code) code {
		return function(name, g.signature(item), result, body()...)
	})
	return g.withArgs(name, item, args, result)
}

func itemWord(n *plan.Node) string {
	if n.Shape.Kind == plan.Map {
		return "Entry"
	}
	return "Item"
}

// commented puts a comment, if there is one, above statements.
func commented(comment string, statements []code) []code {
	if comment == "" {
		return statements
	}
	return append([]code{jen.Comment(comment)}, statements...)
}
