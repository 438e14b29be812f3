package randomtypes

import (
	"fmt"
	"slices"
	"strings"
)

// site is what a marker is about: the type or field under its comment, or what a path leads to from there.
type site struct {
	path    string
	shape   *shape
	may     allowed
	isField bool
	// named is set at a named step, and fixed at the key of a named item, which can have no default of its own.
	named, fixed bool
}

var (
	refusing = []string{"immutable", "setOnce", "noUnset", "growOnly", "noAddItem", "noRemoveItem"}
	wordings = [][]string{nil, {`messagef: "from «{old}» to «{new}»"`}, nil, {`error: "Invalid"`}, nil, nil, {`messagef: "not «{new}»"`, `error: "Invalid"`}}
)

// marker spells a marker for the site, with a condition if when is not empty.
func (at site) marker(name, when string) string {
	var args []string
	if at.path != "" {
		args = append(args, fmt.Sprintf("path: %q", at.path))
	}
	if when != "" {
		args = append(args, fmt.Sprintf("when: %q", when))
	}
	if (when != "" && name == "mutable" || name == "immutable" || name == "setOnce") && len(at.path)%3 == 1 {
		args = append(args, `message: "not \"that\""`)
	} else if when != "" && name == "mutable" || slices.Contains(refusing, name) {
		args = append(args, wordings[(len(at.path)+len(at.shape.expr)+len(name))%len(wordings)]...)
	}
	if args == nil {
		return "+reconcile:" + name
	}
	return "+reconcile:" + name + "(" + strings.Join(args, ", ") + ")"
}

// markers returns markers that do not contradict each other. Conditions are about subject, if there is one.
func (b *builder) markers(at site, subject *shape) []string {
	var markers []string
	if at.may.keep && (b.oneIn(4) || at.named && b.oneIn(2)) {
		name, value := pick(b, "preserve", "preserve", "preserve", "ignore", "ignore", "initial"), ""
		if name == "initial" && b.tracked {
			name = "ignore"
		}
		if name == "ignore" && !at.isField && !at.named && at.shape.target().kind == structKind {
			name = "preserve" // ignore would cover the keys, if this is the item of a list
		}
		if name == "ignore" && b.tracked && b.oneIn(2) {
			name = "volatile"
		}
		if name == "preserve" && b.oneIn(4) {
			value = "=false"
		}
		if name == "preserve" && len(at.path)%3 == 1 {
			name = "shared"
		}
		markers = append(markers, at.marker(name, b.condition(subject, "desired"))+value)
	}
	if b.oneIn(3) {
		markers = append(markers, at.marker(b.updateMarker(at), ""))
	}
	if when := b.condition(subject, "oldObj, newObj"); when != "" {
		markers = append(markers, at.marker(b.updateMarker(at), when))
	}
	if (at.isField || at.named) && !at.fixed && at.shape.literal != "" && b.oneIn(6) {
		markers = append(markers, at.marker("default", "")+"="+at.shape.literal)
	}
	if b.tracked && at.shape.target().expr == "string" && b.oneIn(5) {
		markers = append(markers, strings.Replace(at.marker("normalize", "Folded"), "when:", "func:", 1))
	}
	if b.oneIn(15) {
		markers = append(markers, at.marker("sensitive", "")+[]string{"", "=true", "=false"}[len(at.path)%3])
	}
	return markers
}

func (b *builder) updateMarker(at site) string {
	if !at.may.loosen {
		return "immutable"
	}
	names := []string{"mutable", "mutable", "immutable", "setOnce", "noUnset"}
	switch target := at.shape.target(); {
	case target.number:
		names = append(names, "growOnly", "growOnly")
	case target.kind == listKind || target.kind == mapKind:
		names = append(names, "noAddItem", "noRemoveItem")
	}
	return pick(b, names...)
}

// condition now and then declares a function of the given parameters, and returns its name.
func (b *builder) condition(subject *shape, params string) string {
	if subject == nil || !b.oneIn(7) || b.tracked && params == "desired" {
		return ""
	}
	name := b.unique(b.prefix + "When")
	b.declare(nil, `func %s(%s *%s) bool { return %s.Name %s "a" }`,
		name, params, subject.expr, pick(b, strings.Split(params, ", ")...), pick(b, "==", "!="))
	return name
}

// typeMarkers returns the markers for the comment of a struct or an alias.
func (b *builder) typeMarkers(s *shape, may allowed) []string {
	at := site{shape: s, may: may}
	markers := b.pathMarkers(at, s)
	if b.oneIn(3) {
		markers = append(markers, b.markers(at, s)...)
	}
	return markers
}

// pathMarkers returns markers for a few different sites below one.
func (b *builder) pathMarkers(from site, subject *shape) (markers []string) {
	paths := []string{""}
	for range b.rand.IntN(4) {
		at := from
		for range 1 + b.rand.IntN(4) {
			at = b.step(at)
		}
		if !slices.Contains(paths, at.path) {
			paths, markers = append(paths, at.path), append(markers, b.markers(at, subject)...)
		}
	}
	return markers
}

// step goes down to a field or to the items, if there are any.
func (b *builder) step(at site) site {
	switch s := at.shape.target(); s.kind {
	case leafKind:
		return at
	case structKind:
		f := pick(b, s.fields...)
		at.may.keep = at.may.keep && !f.isKey
		return site{path: strings.TrimPrefix(at.path+"."+f.name, "."), shape: f.shape, may: at.may, isField: true, fixed: at.named && f.isKey}
	default:
		if step := s.namedStep(); step != "" && b.oneIn(2) {
			return site{path: at.path + step, shape: s.elem, may: at.may.inItems(s), named: true, fixed: s.keys != nil}
		}
		return site{path: at.path + "[*]", shape: s.elem, may: at.may.inItems(s)}
	}
}

// namedStep names a key or item that random objects often have, and that the probes of package claims do not use.
func (s *shape) namedStep() string {
	switch {
	case strings.HasPrefix(s.expr, "map[string]"):
		return "[c]"
	case s.kind == mapKind:
		return "[3]"
	case len(s.keys) == 1:
		return "[name=c]"
	case len(s.keys) == 2:
		return "[id=" + s.elem.target().fields[1].shape.literal + ",name=c]"
	}
	return ""
}

// listMarkers returns the markers that say how items pair, for a field's list and for those in its items.
func (b *builder) listMarkers(of *shape) (markers []string) {
	for at, s := (site{}), of.target(); s.elem != nil; at.path, s = at.path+"[*]", s.elem.target() {
		switch upstream := at.path == "" && b.oneIn(4); {
		case s.keys != nil && upstream:
			markers = append(markers, "+listType=map")
			for _, key := range s.keys {
				markers = append(markers, "+listMapKey="+key)
			}
		case s.keys != nil:
			markers = append(markers, at.marker("listKey", "")+"="+strings.Join(s.keys, ","))
			if b.oneIn(3) {
				markers = append(markers, at.marker("ordered", ""))
			}
		case s.unordered && upstream:
			markers = append(markers, "+listType=set")
		case s.unordered:
			markers = append(markers, at.marker("unordered", ""))
		}
	}
	return markers
}

func (b *builder) upstreamTags(s *shape) (tags []string) {
	// Under preserve, a nil list equals both its schema default and an empty list, which differ. No hash can follow that.
	if s.literal != "" && b.oneIn(8) && (!b.tracked || s.kind != listKind && s.kind != mapKind) {
		tags = append(tags, "+kubebuilder:default="+s.literal)
	}
	if b.oneIn(8) {
		tags = append(tags, pick(b, "+k8s:immutable", `+kubebuilder:validation:XValidation:rule="self == oldSelf"`,
			"+k8s:update="+pick(b, "NoSet", "NoUnset", "NoModify", "NoAddItem", "NoRemoveItem")))
	}
	return tags
}

func isDefault(marker string) bool { return strings.HasPrefix(marker, "+reconcile:default=") }

// derivedDefault returns the marker for a default that reads an earlier field of the same type, if there is one.
func (b *builder) derivedDefault(s, holder *shape) []string {
	earlier := holder.fields[:len(holder.fields)-1]
	i := slices.IndexFunc(earlier, func(f *field) bool { return f.shape.expr == s.expr })
	if i < 0 || b.tracked {
		return nil
	}
	name := b.unique(b.prefix + "Default")
	b.declare(nil, "func %s(obj *%s) %s { return obj.%s }", name, holder.expr, s.expr, earlier[i].goName())
	return []string{fmt.Sprintf("+reconcile:default(func: %q)", name)}
}
