package explain

import (
	"fmt"
	"go/types"
	"hash/crc32"
	"maps"
	"slices"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
)

// spelledAtMost is the number of types beyond which a subtree is summed up, so that one marker stays a small diff.
const spelledAtMost = 4

// ImmutableInLibraries names the fields of libraries' structs that inherit immutable from the user's marker, or from the
// default for a declared type. A large subtree has one line, which changes with any of its fields.
func ImmutableInLibraries(roots []*model.Root) (lines []Line) {
	l := libraries{fields: map[string]set{}, holds: map[string]set{}, seen: map[visit]bool{}}
	for _, root := range roots {
		if slices.Contains(root.Functions, model.ValidateUpdate) {
			l.walk(root.Slot, !root.Alias, "")
		}
	}
	rules := map[string]string{}
	for _, outermost := range l.holds[""].sorted() {
		within := set{}
		if l.reach(outermost, within); len(within) > spelledAtMost {
			rules[outermost] = l.sum(within)
			continue
		}
		for name := range within {
			rules[name] = strings.Join(l.fields[name].sorted(), ", ")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(rules)) {
		if rules[name] != "" {
			lines = append(lines, Line{Path: name, Rule: rules[name]})
		}
	}
	return lines
}

type set map[string]bool

func (s set) sorted() []string { return slices.Sorted(maps.Keys(s)) }

func add(to map[string]set, key, member string) {
	if to[key] == nil {
		to[key] = set{}
	}
	to[key][member] = true
}

// libraries has, by the name of each struct, those fields and the structs in them. The outermost are held by "".
type libraries struct {
	fields, holds map[string]set
	seen          map[visit]bool
}

type visit struct {
	node   *model.Node
	byUser bool
	holder string
}

// walk reports whether a slot inherits immutable from the user in any of its cases. holder is the nearest library struct.
func (l libraries) walk(slot *model.Slot, inherited bool, holder string) (inherits bool) {
	for _, s := range slot.Cases() {
		v := visit{s.Node, inherited, holder}
		if i := slices.IndexFunc(s.Origins, func(o model.Origin) bool { return o.Aspect() == model.Updating }); i >= 0 {
			v.byUser, v.holder = s.Origins[i].Own, ""
		} else if inherited && s.Node.Frozen {
			inherits = true
		}
		if l.seen[v] {
			continue
		}
		l.seen[v] = true
		name := libraryName(s.Node)
		if name != "" && v.byUser && s.Node.Frozen {
			add(l.holds, v.holder, name)
		}
		for _, f := range s.Node.Fields {
			if l.walk(f.Slot, v.byUser, name) && name != "" && f.JSON != "" {
				add(l.fields, name, f.JSON)
			}
		}
		if s.Node.Elem != nil {
			for _, item := range s.Node.Slots() {
				l.walk(item, v.byUser, v.holder)
			}
		}
	}
	return inherits
}

func (l libraries) reach(name string, reached set) {
	if !reached[name] {
		reached[name] = true
		for held := range l.holds[name] {
			l.reach(held, reached)
		}
	}
}

func (l libraries) sum(names set) string {
	count, checksum := 0, crc32.NewIEEE()
	for _, name := range names.sorted() {
		count += len(l.fields[name])
		fmt.Fprintln(checksum, name, l.fields[name].sorted())
	}
	return fmt.Sprintf("%d fields in %d types, with the checksum %08x", count, len(names), checksum.Sum32())
}

// libraryName returns the name of a library's struct after the end of its import path, as in core/v1.Volume, or "".
func libraryName(n *model.Node) string {
	named, ok := types.Unalias(n.Shape.Type).(*types.Named)
	if !ok || !n.Shape.Library || len(n.Fields) == 0 {
		return ""
	}
	path := strings.Split(named.Obj().Pkg().Path(), "/")
	return strings.Join(path[max(0, len(path)-2):], "/") + "." + named.Obj().Name()
}
