package plan

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/constants"
	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
	"github.com/reconcilegen/reconcile-gen/markers"
)

// planEntries plans the keys or items that markers name. They get the rules for every item too, which theirs beat.
func (p *planner) planEntries(n *model.Node, spec nodeSpec, item slotSpec, forAll []pending) {
	below, steps := slices.Clone(spec.below), []string{}
	for _, r := range below {
		if marker.Named(r.rest[0]) && !slices.Contains(steps, r.rest[0]) {
			steps = append(steps, r.rest[0])
		}
	}
	if (len(steps) > 0 || n.Elem.Base().Node.Normalize != nil) && n.ServerKeys != nil { // the server's keys become entries like the user's
		for _, r := range serverKeyRules(n.ServerKeys, spec.serverKeysRule) {
			if below = append(below, r); !slices.Contains(steps, r.rest[0]) {
				steps = append(steps, r.rest[0])
			}
		}
		n.ServerKeys = nil
	}
	item.entry = true
	for _, name := range steps {
		rules := step(below, name)
		e, err := p.nameEntry(spec, name)
		if err != nil {
			for _, r := range rules {
				p.Problems.Addf(r.Pos, "the path %q names nothing, as %v", r.written, r.mend(err))
			}
			continue
		}
		for _, r := range rules {
			e.Decides[r.origin().Aspect()] = true
		}
		p.trail = append(p.trail, e.Step)
		p.namedBy[e], e.Slot = rules[0].rule, p.slot(&item, slices.Concat(rules, forAll))
		p.trail = p.trail[:len(p.trail)-1]
		n.Named = append(n.Named, e)
	}
}

func serverKeyRules(keys []string, from *rule) (rules []pending) {
	for _, key := range keys {
		for _, name := range []markers.Name{markers.Ignore, markers.Mutable} {
			r := *from
			r.Marker = &marker.Marker{Name: name, Path: marker.Path{"[" + marker.Word(key) + "]"}}
			rules = append(rules, pending{rule: &r, rest: r.Path})
		}
	}
	return rules
}

func (p *planner) nameEntry(spec nodeSpec, step string) (*model.Entry, error) {
	if spec.shape.Kind == shapes.Map {
		key, err := p.constants.ReadKey(spec.shape, step)
		return &model.Entry{Step: step, Key: key}, err
	}
	if spec.list.pairing != model.ByKey {
		return nil, errNoKeys{p.likelyKey(spec.shape.Elem, step)}
	}
	return p.nameItem(spec.shape.Elem, spec.list.keys, step)
}

// nameItem reads a step such as [port=53,protocol=UDP], which must give each of the list's keys.
func (p *planner) nameItem(item *shapes.Shape, keys []string, step string) (*model.Entry, error) {
	fields, err := marker.KeyFields(step)
	if err != nil {
		return nil, err
	}
	e := &model.Entry{Key: &constants.Value{Shape: item}}
	e.Key.Target()
	var parts []string
	complete := len(fields) == len(keys)
	for _, key := range keys {
		way, _ := p.shapes.KeyRoute(item, key) // checkKeys has seen to it
		i := slices.IndexFunc(fields, func(f marker.KeyField) bool { return f.Name == key })
		if i < 0 {
			complete, parts = false, append(parts, key+"="+p.likelyValue(item, way, fields, len(keys)))
			continue
		}
		value, err := p.constants.ReadKeyField(way.Field().Shape, fields[i])
		if err != nil {
			return nil, fmt.Errorf("the key %q does not fit the type %s: %w", key, p.shapes.TypeName(way.Field().Shape.Type), err)
		}
		if value != nil {
			e.Key.Set(way, value)
		}
		e.Values, parts = append(e.Values, value), append(parts, constants.KeyPart(key, value))
	}
	if e.Step = "[" + strings.Join(parts, ",") + "]"; !complete {
		return nil, errOtherKeys{keys: keys, step: e.Step}
	}
	return e, nil
}

// likelyValue guesses the value of a key that a step lacks, for a message.
func (p *planner) likelyValue(item *shapes.Shape, way shapes.Route, given []marker.KeyField, keys int) string {
	if keys == 1 && len(given) == 1 && given[0].Name == "" && strings.Trim(given[0].Value, "0123456789") != "" {
		return marker.Word(given[0].Value)
	}
	if len(way) > 1 {
		item = way[len(way)-2].Shape
	}
	for _, r := range p.fieldRules(item.Target(), way.Field()) {
		if r.value != nil && len(r.Path) == 0 {
			return marker.Word(r.value.Word())
		}
	}
	return "VALUE"
}

// likelyKey returns the listKey that would give a step a meaning, or "".
func (p pathReader) likelyKey(item *shapes.Shape, step string) string {
	fields, _ := marker.KeyFields(step)
	var names []string
	for _, field := range fields {
		names = append(names, field.Name)
	}
	if p.checkKeys(item.Target(), names) != nil {
		return ""
	}
	return strings.Join(names, ",")
}

// errNoKeys and errOtherKeys are about a step, and need the marker to say what to write instead.
type (
	errNoKeys    struct{ listKey string }
	errOtherKeys struct {
		keys []string
		step string
	}
)

func (errNoKeys) Error() string { return "the list has no keys" }

func (e errOtherKeys) Error() string { return fmt.Sprintf("the list's items are named by %q", e.keys) }

// mend adds a spelling that works to an error about the step that the rule has just taken.
func (r pending) mend(err error) error {
	at := len(r.Path) - len(r.rest) - 1
	with := func(step string) marker.Path { return slices.Concat(r.Path[:at], marker.Path{step}, r.rest) }
	var noKeys errNoKeys
	var otherKeys errOtherKeys
	switch {
	case errors.As(err, &otherKeys):
		return fmt.Errorf("%w; write %q", err, with(otherKeys.step))
	case !errors.As(err, &noKeys):
		return err
	case noKeys.listKey == "":
		return fmt.Errorf("%w; write %q, or give the list a listKey and name the item by it", err, with(marker.Each))
	case at == 0:
		return fmt.Errorf("%w; add %s%s=%s", err, markers.Prefix, markers.ListKey, noKeys.listKey)
	}
	return fmt.Errorf("%w; add %s%s(%q)=%s", err, markers.Prefix, markers.ListKey, r.Path[:at], noKeys.listKey)
}

// checkEntries refuses an item that is named by an unset key for which a default stands, since no item has that key.
func (p *planner) checkEntries(n *model.Node) {
	for _, e := range n.Named {
		for i, value := range e.Values {
			key := n.List.Keys[i]
			if d := key.Field().Slot.Base().Default; value == nil && d != nil && d.Value != nil {
				p.Problems.Addf(p.namedBy[e].Pos, "the path %q names nothing, as the key %q has a default; write %s",
					p.namedBy[e].written, key.Name, constants.KeyPart(key.Name, d.Value))
			}
		}
	}
}

// names reports whether the rule ends at a named step, and so is about that key or item as a whole.
func (r *pending) names() bool {
	return r != nil && len(r.Path) > 0 && marker.Named(r.Path[len(r.Path)-1])
}

// namedSteps says which steps of a path are named. Markers that differ in that rank one above the other.
func namedSteps(path marker.Path) (steps string) {
	for i, step := range path {
		if marker.Named(step) {
			steps += fmt.Sprint(i, ",")
		}
	}
	return steps
}
