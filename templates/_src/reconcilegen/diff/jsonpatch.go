package diff

import (
	"slices"
	"strconv"
	"strings"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
)

// PatchOpsAtMost is the server's limit.
const PatchOpsAtMost = 10000

// JSONPatch builds an RFC 6902 patch.
type JSONPatch struct {
	Ops []jsondoc.Doc
	// Assumes says that the patch is only right if the server stores the object as it was shown.
	Assumes bool
	// KeepsItems says that some item of a list survives a change of that list.
	KeepsItems bool
	// WholeLists sets each list and map in one operation, which is right only if stored is what the server has.
	WholeLists bool
}

// do appends an operation, which has at most one argument.
func (p *JSONPatch) do(op, pointer string, argument jsondoc.Part) {
	p.Ops = append(p.Ops, jsondoc.EmptyObject.Refilled(jsondoc.Named("op", jsondoc.Quote(op)), jsondoc.Named("path", jsondoc.Quote(pointer)), argument))
}

// Add sets a member, or inserts an item.
func (p *JSONPatch) Add(pointer string, value jsondoc.Doc) {
	p.do("add", pointer, jsondoc.Named("value", value))
}

// Edit turns the object from into the object to, where the server holds stored.
func (p *JSONPatch) Edit(s *layout.Path, pointer string, from, to, stored jsondoc.Doc) {
	p.Assumes = p.Assumes || mayBeAbsent(s, from)
	var held map[string]jsondoc.Doc
	if stored != from {
		held = stored.Members()
	}
	for _, pair := range jsondoc.Differing(from, to) {
		old, value, stored := pair.From, pair.To, pair.From
		if held != nil {
			stored = held[pair.Name]
		}
		at, path := s.Member(pair.Name), pointer+"/"+strings.ReplaceAll(strings.ReplaceAll(pair.Name, "~", "~0"), "/", "~1")
		switch {
		case value == jsondoc.Absent:
			p.Add(path, jsondoc.Parse("0")) // a remove fails on a field that only the typed form has
			p.do("remove", path, jsondoc.Part{})
		case p.WholeLists && (value.IsList() || at.Has(layout.Map)):
			p.Add(path, overlay(at, old, value, stored))
		case value.IsObject() && stored.IsObject() && !at.Has(layout.Opaque):
			p.Edit(at, path, old, value, stored)
		case value.IsList() && stored.IsList() && p.editItems(at, path, old.Items(), value.Items(), stored.Items()):
		default:
			// An omitzero struct that holds only unknown fields does not show in the typed form.
			p.Assumes = p.Assumes || old == jsondoc.Absent && value.IsObject() && !at.Has(layout.Map|layout.Opaque)
			p.Add(path, value)
		}
	}
}

// editItems turns one list into another so that each surviving item is moved or edited, never written
// anew. It does nothing and reports false if none survives.
func (p *JSONPatch) editItems(s *layout.Path, pointer string, have, want, held []jsondoc.Doc) bool {
	origins := survivors(s, have, want)
	if len(held) != len(have) || !slices.ContainsFunc(origins, survives) {
		return false
	}
	p.KeepsItems = true
	index := func(i int) string { return pointer + "/" + strconv.Itoa(i) }
	stays := make([]bool, len(have))
	for _, origin := range origins {
		if survives(origin) {
			stays[origin] = true
		}
	}
	var waiting []int // they follow the items that are in place
	for i := range have {
		if stays[i] {
			waiting = append(waiting, i)
		}
		if last := len(have) - 1 - i; !stays[last] {
			p.do("remove", index(last), jsondoc.Part{})
		}
	}
	for i, origin := range origins {
		if !survives(origin) {
			p.Add(index(i), want[i])
			continue
		}
		if ahead := slices.Index(waiting, origin); ahead > 0 {
			p.do("move", index(i), jsondoc.Named("from", jsondoc.Quote(index(i+ahead))))
			waiting = slices.Delete(waiting, ahead, ahead+1)
		} else {
			waiting = waiting[1:]
		}
		switch {
		case have[origin] == want[i]:
		case held[origin].IsObject():
			p.Edit(s.Item(""), index(i), have[origin], want[i], held[origin])
		default:
			p.do("replace", index(i), jsondoc.Named("value", want[i]))
		}
	}
	return true
}

// overlay returns stored with the differences between from and to, for a patch that sets a value whole.
func overlay(s *layout.Path, from, to, stored jsondoc.Doc) jsondoc.Doc {
	switch {
	case from == to && stored != jsondoc.Absent:
		return stored
	case s.Has(layout.Opaque):
	case to.IsObject() && stored.IsObject():
		held := stored.Members()
		for _, pair := range jsondoc.Differing(from, to) {
			held[pair.Name] = overlay(s.Member(pair.Name), pair.From, pair.To, held[pair.Name])
		}
		return jsondoc.Object(held)
	case to.IsList() && stored.IsList():
		have, want, held := from.Items(), to.Items(), stored.Items()
		for i, origin := range survivors(s, have, want) {
			if survives(origin) && len(held) == len(have) {
				want[i] = overlay(s.Item(""), have[origin], want[i], held[origin])
			}
		}
		return jsondoc.List(want)
	}
	return to
}
