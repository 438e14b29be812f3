package claims

import (
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/reconcilegen/reconcile-gen/test/internal/laws"
)

// probe makes each edit that suits the site.
func (cl *claim) probe() {
	cl.probeComment()
	if cl.above(func(a *claim) bool { return a.custom && a.Target.Kind() == reflect.Struct }) {
		return // which of the struct's fields count is up to the built-in function that explain names
	}
	if cl.IsLeaf() && !cl.IsFlag() {
		cl.probeChange()
		cl.probeHiding()
	}
	cl.probeUnset()
	cl.probeDefault()
	switch kind := cl.Target.Kind(); {
	case cl.IsLeaf() || cl.IsOpaque():
	case kind == reflect.Slice && cl.Target.Len() > 0:
		cl.probeList()
	case kind == reflect.Map && cl.Target.Len() > 0:
		cl.probeMap()
	}
}

func (cl *claim) probeChange() {
	changed := cl.WithTarget(laws.Another(cl.Target))
	cl.expectNoticed("change", cl.filled, changed, !cl.ignored)
	refused := cl.replacesItem() || cl.change && !cl.isKey()
	cl.expectRefused("change", cl.filled, changed, refused)
	if t := cl.Target; t.CanInt() || t.CanUint() || t.CanFloat() || t.Type() == reflect.TypeFor[resource.Quantity]() {
		cl.expectRefused("lower", changed, cl.filled, refused || cl.shrink && !cl.isKey())
	}
}

// replacesItem reports whether a change here makes another item of a list that may not gain or lose one.
func (cl *claim) replacesItem() bool {
	if cl.isKey() && (cl.parent.parent.add || cl.parent.parent.remove) {
		return true
	}
	for item := cl; item.parent != nil; item = item.parent {
		list := item.parent
		byValue := list.pairsByValue() || item.IsLeaf() || item.IsOpaque()
		if list.Target.Kind() == reflect.Slice && byValue && !list.change && (list.add || list.remove) {
			return true
		}
	}
	return false
}

// probeHiding looks for a leaf's value in the messages about its change.
func (cl *claim) probeHiding() {
	const secret = "s3cr3t"
	if cl.ignored {
		return
	}
	value := laws.Another(cl.Target)
	if value.Kind() == reflect.String {
		value.SetString(secret)
	}
	changed := cl.WithTarget(value)
	diff := cl.diff(cl.filled, changed)
	hidden := slices.ContainsFunc(diff, func(line string) bool { return strings.HasSuffix(line, "<hidden>") })
	messages := slices.Concat(diff, cl.refusals(cl.filled, changed))
	if cl.sensitive {
		cl.expect("change", "hidden", true, hidden && !strings.Contains(strings.Join(messages, "\n"), secret), messages)
	} else if !cl.identifiesItem() { // else the item is shown whole, and may be hidden for its other fields
		cl.expect("change", "hidden", false, hidden, messages)
	}
}

func (cl *claim) identifiesItem() bool {
	return cl.isKey() || cl.above((*claim).pairsByValue)
}

// above reports whether something holds for a site on the way to this one.
func (cl *claim) above(holds func(*claim) bool) bool {
	return cl.parent != nil && (holds(cl.parent) || cl.parent.above(holds))
}

// probeUnset clears the site, and sets it where it was unset.
func (cl *claim) probeUnset() {
	if cl.derived != "" {
		cl.Answers[cl.derived] = reflect.Zero(cl.Value.Type()).Interface()
	}
	cleared := cl.Cleared()
	value, known := cl.constantDefault()
	if cl.custom {
		return // a built-in comparison has its own idea of unset
	}
	if cl.emptiesHolder() || cl.constant != "" && (!known || cl.equalsDefault(value)) {
		return // probeDefault has the verdict, if there is one
	}
	if cl.IsRemovable() {
		switch displaced, known := cl.displaced(); {
		case !displaced || !cl.preserved || cl.ignored:
			cl.expectNoticed("clear", cl.filled, cleared, !cl.ignored && (!cl.preserved || cl.holdsKey()))
		case known:
			cl.expectNoticed("leave out a preserved member of a union", cl.filled, cleared, true)
		}
		switch {
		case cl.above(func(a *claim) bool { return a.initial }): // clearing the site may have left live with no value there
		case cl.preserved && cl.hasDefault(): // the value may be a part of the default
		case cl.initial && cl.Name != "":
			cl.expectNoticed("set for the first time", cleared, cl.filled, true)
		default:
			cl.expectNoticed("set", cleared, cl.filled, !cl.ignored)
		}
	}
	switch {
	case cl.parent.keys != nil:
		// An item without its keys is another item, which probeMembers tries.
	case cl.isKey():
		cl.expectRefused("clear", cl.filled, cleared, cl.replacesItem())
	case cl.hasDefault() && (cl.mixed || cl.shrink || !cl.change && (cl.add || cl.remove)):
		// The verdict is that of a change to the default, and so depends on its content.
	case cl.IsRemovable() || cl.IsLeaf() || cl.Value.Kind() == reflect.Pointer || cl.transitions && !cl.mixed:
		limited := !cl.change
		cl.expectRefused("clear", cl.filled, cleared, cl.unset || limited && cl.remove || cl.replacesItem())
		cl.expectRefused("set", cleared, cl.filled, cl.set || limited && cl.add || cl.replacesItem())
	}
}

// emptiesHolder reports whether clearing the site also unsets a struct round it that has a rule about that.
func (cl *claim) emptiesHolder() bool {
	holder := cl.parent
	if holder == nil || holder.Value.Kind() != reflect.Struct && holder.Value.Kind() != reflect.Array {
		return false
	}
	return len(holder.Children) == 1 && (holder.transitions || holder.hasDefault() || holder.emptiesHolder())
}

// constantDefault decodes the default. It is not known if explain hides it or cuts it short. Nor is a schema
// default if the Go type sends more than it says, since a server would put the defaults of fields there.
func (cl *claim) constantDefault() (value reflect.Value, known bool) {
	value = reflect.New(cl.Value.Type())
	if cl.constant == "" || cl.constant == "<hidden>" || strings.HasSuffix(cl.constant, "...") {
		return value, false
	}
	if err := json.Unmarshal([]byte(cl.constant), value.Interface()); err != nil {
		cl.faults[cl.Path+": default"] = err.Error()
	}
	sent, err := json.Marshal(value.Interface())
	inSchema := slices.ContainsFunc(cl.lines[cl.Site], func(l line) bool { return l.upstream && l.text == "default "+cl.constant })
	return value.Elem(), err == nil && (len(sent) == len(cl.constant) || !inSchema)
}

func (cl *claim) equalsDefault(value reflect.Value) bool {
	return reflect.DeepEqual(value.Interface(), cl.Value.Interface())
}

// probeDefault swaps the default for unset, which must be no change.
func (cl *claim) probeDefault() {
	value, known := cl.constantDefault()
	if cl.derived != "" {
		value, known = cl.Value, true
		cl.Answers[cl.derived] = value.Interface()
		defer delete(cl.Answers, cl.derived)
	}
	if !known || cl.emptiesHolder() {
		return
	}
	spelt, cleared := cl.With(value), cl.Cleared()
	if displaced, _ := cl.displaced(); !displaced || !cl.preserved {
		cl.expectNoticed("omit the default", spelt, cleared, false)
	}
	cl.expectNoticed("spell the default", cleared, spelt, false)
	cl.expectRefused("spell the default", cleared, spelt, false)
}

// probeEmbedded tries the rules about an embedded struct as a whole.
func (cl *claim) probeEmbedded() {
	cleared := cl.Cleared()
	if value, known := cl.constantDefault(); known {
		spelt := cl.With(value)
		cl.expect("swap an embedded struct for its default", "noticed", false, !cl.equal(spelt, cleared) || !cl.equal(cleared, spelt), nil)
	} else if cl.transitions && !cl.mixed && !cl.hasDefault() {
		cl.expectRefused("clear an embedded struct", cl.filled, cleared, cl.unset)
		cl.expectRefused("set an embedded struct", cleared, cl.filled, cl.set)
	}
}

func (cl *claim) probeList() {
	first := cl.Target.Index(0)
	second := laws.Another(first)
	list := func(items ...reflect.Value) reflect.Value {
		return cl.WithTarget(reflect.Append(reflect.Zero(cl.Target.Type()), items...))
	}
	if reflect.DeepEqual(first.Interface(), second.Interface()) {
		return
	}
	both, swapped := list(first, second), list(second, first)
	cl.probeMembers(both)
	cl.expectNoticed("reorder", both, swapped, !cl.ignored && !cl.anyOrder)
	if cl.anyOrder {
		cl.expectRefused("reorder", both, swapped, false)
	}
	if diff := cl.diff(cl.filled, both); len(diff) == 1 && !strings.Contains(diff[0], "<hidden>") && !cl.above((*claim).pairsByValue) {
		var keys []string
		for _, match := range keyName.FindAllStringSubmatch(lastStep.FindString(diff[0]), -1) {
			keys = append(keys, match[1])
		}
		cl.expect("add an item", "named by the keys", true, slices.Equal(keys, cl.keys), diff)
	}
}

var (
	lastStep = regexp.MustCompile(`\[[^]]*]: `)
	keyName  = regexp.MustCompile(`[\[,]([\w.]+)=`)
)

func (cl *claim) probeMap() {
	key := cl.Target.MapKeys()[0]
	if cl.Target.MapIndex(key).IsZero() {
		return // a recursive type ends in null, which is no entry
	}
	with := func(second reflect.Value) reflect.Value {
		entries := reflect.MakeMap(cl.Target.Type())
		entries.SetMapIndex(key, cl.Target.MapIndex(key))
		entries.SetMapIndex(second, cl.Target.MapIndex(key))
		return cl.WithTarget(entries)
	}
	cl.probeMembers(with(laws.Another(key)))
	for _, name := range cl.serverKeys {
		if !strings.HasSuffix(name, "...") {
			cl.expectNoticed("add a key of the server's", cl.filled, with(reflect.ValueOf(name)), false)
		}
	}
}

// probeMembers goes to and from a variant with one more item.
func (cl *claim) probeMembers(more reflect.Value) {
	cl.expectNoticed("add an item", cl.filled, more, !cl.ignored)
	cl.expectRefused("add an item", cl.filled, more, cl.add || cl.replacesItem())
	cl.expectRefused("remove an item", more, cl.filled, cl.remove || cl.replacesItem())
	if !cl.custom {
		cl.expectNoticed("remove an item", more, cl.filled, !cl.ignored && !cl.keepsOthers)
	}
}

func (cl *claim) expectNoticed(edit string, live, desired reflect.Value, want bool) {
	var evidence []string
	noticed := !cl.equal(live, desired)
	if noticed && !want {
		evidence = cl.diff(live, desired)
	}
	cl.expect(edit, "noticed", want, noticed, evidence)
	if !want && !noticed && cl.IsCovered() && !cl.parent.ignored && !cl.cleanedUp {
		cl.expectKept(edit, live, desired)
	}
}

// expectKept makes MergeInto work on the site's holder, by a change to a field beside it. The site must stay as in live.
func (cl *claim) expectKept(edit string, live, desired reflect.Value) {
	for _, sibling := range cl.Parent.Children {
		beside := cl.claimAt(sibling, cl.holds)
		if sibling == cl.Site || !sibling.IsLeaf() || len(cl.ownUnions()) > 0 || beside.ignored || beside.identifiesItem() {
			continue
		}
		changed := laws.Find(desired, sibling.Path).WithTarget(laws.Another(sibling.Target))
		before, after := laws.Find(live, cl.Path), laws.Find(cl.merged(live, changed), cl.Path)
		kept := before == nil && after == nil || before != nil && after != nil && reflect.DeepEqual(before.Value.Interface(), after.Value.Interface())
		cl.expect(edit, "left alone by a merge", true, kept, cl.diff(live, changed))
		return
	}
}

// expectRefused looks at the errors that are about the site, something round it or something in it.
func (cl *claim) expectRefused(edit string, oldObj, newObj reflect.Value, want bool) {
	refusals := slices.DeleteFunc(cl.refusals(oldObj, newObj), func(message string) bool { return !laws.Concerns(message, cl.Path) })
	want = want || cl.always || cl.above(func(a *claim) bool { return a.always })
	cl.expect(edit, "refused", want, len(refusals) > 0, refusals)
}
