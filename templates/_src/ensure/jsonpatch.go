package ensure

import (
	"slices"
	"strconv"
	"strings"
)

// zzPatchOpsAtMost is the server's limit.
const zzPatchOpsAtMost = 10000

// zzJSONPatch builds an RFC 6902 patch.
type zzJSONPatch struct {
	ops []zzPatchOp
	// assumes says that the patch is only right if the server stores the object as it was shown.
	assumes bool
	// keepsItems says that some item of a list survives a change of that list.
	keepsItems bool
	// wholeLists sets each list and map in one operation, which is right only if stored is what the server has.
	wholeLists bool
}

type zzPatchOp struct {
	Op    string `json:"op"`
	From  string `json:"from,omitempty"`
	Path  string `json:"path"`
	Value zzDoc  `json:"value,omitempty"`
}

func (p *zzJSONPatch) add(pointer string, value zzDoc) {
	p.ops = append(p.ops, zzPatchOp{Op: "add", Path: pointer, Value: value})
}

// edit turns the object from into the object to, where the server holds stored.
func (p *zzJSONPatch) edit(s *zzPlace, pointer string, from, to, stored zzDoc) {
	p.assumes = p.assumes || zzMayBeAbsent(s, from)
	var held map[string]zzDoc
	if stored != from {
		held = stored.members()
	}
	for _, pair := range zzDiffering(from, to) {
		old, value, stored := pair.from, pair.to, pair.from
		if held != nil {
			stored = held[pair.name]
		}
		at, path := s.member(pair.name), pointer+"/"+strings.ReplaceAll(strings.ReplaceAll(pair.name, "~", "~0"), "/", "~1")
		switch {
		case value == zzAbsent:
			p.add(path, "0") // a remove fails on a field that only the typed form has
			p.ops = append(p.ops, zzPatchOp{Op: "remove", Path: path})
		case p.wholeLists && (value.isList() || at.has(zzIsMap)):
			p.add(path, zzOverlay(at, old, value, stored))
		case value.isObject() && stored.isObject() && !at.has(zzIsOpaque):
			p.edit(at, path, old, value, stored)
		case value.isList() && stored.isList() && p.editItems(at, path, old.items(), value.items(), stored.items()):
		default:
			// An omitzero struct that holds only unknown fields does not show in the typed form.
			p.assumes = p.assumes || old == zzAbsent && value.isObject() && !at.has(zzIsMap|zzIsOpaque)
			p.add(path, value)
		}
	}
}

// editItems turns one list into another so that each surviving item is moved or edited, never written
// anew. It does nothing and reports false if none survives.
func (p *zzJSONPatch) editItems(s *zzPlace, pointer string, have, want, held []zzDoc) bool {
	origins := zzSurvivors(s, have, want)
	if len(held) != len(have) || !slices.ContainsFunc(origins, zzSurvives) {
		return false
	}
	p.keepsItems = true
	index := func(i int) string { return pointer + "/" + strconv.Itoa(i) }
	survives := make([]bool, len(have))
	for _, origin := range origins {
		if zzSurvives(origin) {
			survives[origin] = true
		}
	}
	var waiting []int // they follow the items that are in place
	for i := range have {
		if survives[i] {
			waiting = append(waiting, i)
		}
		if last := len(have) - 1 - i; !survives[last] {
			p.ops = append(p.ops, zzPatchOp{Op: "remove", Path: index(last)})
		}
	}
	for i, origin := range origins {
		if !zzSurvives(origin) {
			p.add(index(i), want[i])
			continue
		}
		if ahead := slices.Index(waiting, origin); ahead > 0 {
			p.ops = append(p.ops, zzPatchOp{Op: "move", From: index(i + ahead), Path: index(i)})
			waiting = slices.Delete(waiting, ahead, ahead+1)
		} else {
			waiting = waiting[1:]
		}
		switch {
		case have[origin] == want[i]:
		case held[origin].isObject():
			p.edit(s.item(""), index(i), have[origin], want[i], held[origin])
		default:
			p.ops = append(p.ops, zzPatchOp{Op: "replace", Path: index(i), Value: want[i]})
		}
	}
	return true
}

// zzOverlay returns stored with the differences between from and to, for a patch that sets a value whole.
func zzOverlay(s *zzPlace, from, to, stored zzDoc) zzDoc {
	switch {
	case from == to && stored != zzAbsent:
		return stored
	case s.has(zzIsOpaque):
	case to.isObject() && stored.isObject():
		held := stored.members()
		for _, pair := range zzDiffering(from, to) {
			held[pair.name] = zzOverlay(s.member(pair.name), pair.from, pair.to, held[pair.name])
		}
		return zzObject(held)
	case to.isList() && stored.isList():
		have, want, held := from.items(), to.items(), stored.items()
		for i, origin := range zzSurvivors(s, have, want) {
			if zzSurvives(origin) && len(held) == len(have) {
				want[i] = zzOverlay(s.item(""), have[origin], want[i], held[origin])
			}
		}
		return zzList(want)
	}
	return to
}
