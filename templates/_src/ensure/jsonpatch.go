package ensure

import (
	"maps"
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
	have, want, held := from.members(), to.members(), stored.members()
	escape := strings.NewReplacer("~", "~0", "/", "~1")
	for _, name := range zzMemberNames(have, want) {
		old, value := have[name], want[name]
		if old.same(value) {
			continue
		}
		at, path := s.member(name), pointer+"/"+escape.Replace(name)
		switch {
		case value == nil:
			p.add(path, zzDoc("0")) // a remove fails on a field that only the typed form has
			p.ops = append(p.ops, zzPatchOp{Op: "remove", Path: path})
		case p.wholeLists && (value.isList() || at.has(zzIsMap)):
			p.add(path, zzOverlay(at, old, value, held[name]))
		case value.isObject() && held[name].isObject() && !at.has(zzIsOpaque):
			p.edit(at, path, old, value, held[name])
		case value.isList() && held[name].isList() && p.editItems(at, path, old.items(), value.items(), held[name].items()):
		default:
			// An omitzero struct that holds only unknown fields does not show in the typed form.
			p.assumes = p.assumes || old == nil && value.isObject() && !at.has(zzIsMap|zzIsOpaque)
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
	index := func(i int) string { return pointer + "/" + strconv.Itoa(i) }
	survivors := map[int]bool{}
	for _, origin := range origins {
		if zzSurvives(origin) {
			survivors[origin] = true
		}
	}
	for i := len(have) - 1; i >= 0; i-- {
		if !survivors[i] {
			p.ops = append(p.ops, zzPatchOp{Op: "remove", Path: index(i)})
		}
	}
	waiting := slices.Sorted(maps.Keys(survivors)) // they follow the items that are in place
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
		case have[origin].same(want[i]):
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
	case from.same(to) && stored != nil:
		return stored
	case s.has(zzIsOpaque):
	case to.isObject() && stored.isObject():
		have, want, held := from.members(), to.members(), stored.members()
		for _, name := range zzMemberNames(have, want) {
			if want[name] == nil {
				delete(held, name)
			} else if !have[name].same(want[name]) {
				held[name] = zzOverlay(s.member(name), have[name], want[name], held[name])
			}
		}
		return zzEncodeValue(held)
	case to.isList() && stored.isList():
		have, want, held := from.items(), to.items(), stored.items()
		for i, origin := range zzSurvivors(s, have, want) {
			if zzSurvives(origin) && len(held) == len(have) {
				want[i] = zzOverlay(s.item(""), have[origin], want[i], held[origin])
			}
		}
		return zzEncodeValue(want)
	}
	return to
}
