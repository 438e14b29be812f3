package policy

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// A large subtree, such as a pod template, is not spelled out field by field. Its types become a table of rules, which
// levels.go walks. This file decides what goes into the table.

// The weights of subtrees, which stand for the length of their checks when spelled out.
const (
	listWeight = 8
	// heavy is the weight of a struct's fields from which they go into the table.
	heavy = 100
	// light is that below which a rule in the table may spell out all that is within it.
	light = 40
)

// tableRule is the checks of all slots that are checked alike.
type tableRule struct {
	// name starts with its kind. Unless that is "", a variable of this name has its description.
	name        string
	kind        ruleKind
	description expr
	// fields has the parts of a struct's description.
	fields []expr
	// check is the verdict on one row, without what is left to the rules below.
	check verdict
	below []*tableRule
}

// ruleKind says how the walk goes on from a row.
type ruleKind string

const (
	structRule  ruleKind = "struct_"
	pointerRule ruleKind = "pointer_"
	listRule    ruleKind = "list_"
	keyedRule   ruleKind = "keyed_"
)

// handover gives the table rows to check: each has a path, the name of a rule, and an old and a new value.
type handover struct {
	// rows is a list, within as many more as depth says.
	rows  expr
	depth int
	rule  *tableRule
}

func (h handover) with(rows expr, deeper int) handover {
	return handover{rows, h.depth + deeper, h.rule}
}

type table struct {
	rules  []*tableRule
	bySlot map[ruleSite]*tableRule
	fits   map[*model.Slot]fit
}

// ruleSite is what a slot's rule depends on, or its notices.
type ruleSite struct {
	slot           *model.Slot
	pos            token.Position
	anyNull, inMap bool
}

// fit says whether the table can take a slot. walked says that the levels then go on into it, and kind how.
type fit struct {
	weight        int
	taken, walked bool
	kind          ruleKind
}

func (t *table) fitOf(slot *model.Slot) fit {
	if f, known := t.fits[slot]; known {
		return f
	}
	t.fits[slot] = fit{weight: heavy} // a recursive type is left to the code that says so
	picked := scope{}.pick(slot)
	if picked == nil {
		t.fits[slot] = fit{taken: true}
		return t.fits[slot]
	}
	f, n, v := fit{weight: 1}, picked.Base().Node, picked.Base().Validation
	if n.Shape.Kind == shapes.Slice || n.Shape.Kind == shapes.Map {
		f.weight = listWeight
	}
	f.kind = t.kindOf(n, v)
	for _, below := range n.Slots() {
		f.weight = min(f.weight+t.fitOf(below).weight, heavy)
	}
	// A row has the slot's values alone: no struct round them, and no answer to a condition.
	alone := picked.Cond == nil && (picked.Default == nil || picked.Default.Func == nil) &&
		!slices.ContainsFunc(picked.Args, func(c model.Cond) bool { return c.Kind == model.UpdateCond })
	f.walked = alone && f.kind != "" && picked.Default == nil && v.Within && !v.NeedsOld && !v.NeedsNew && !v.Refuses(model.AddsItem, model.RemovesItem)
	f.taken = f.walked || alone && f.weight < light
	t.fits[slot] = f
	return f
}

// kindOf returns the kind of rule that could walk a node, or "".
func (t *table) kindOf(n *model.Node, v model.Validation) ruleKind {
	switch kind := n.Shape.Kind; {
	case n.Normalize != nil || namedEntries(n) != nil || n.Shape.InMessage || n.Shape.Marshals():
	case kind == shapes.Struct && !slices.ContainsFunc(n.Fields, func(f *model.Field) bool { return !t.takes(f) }):
		return structRule
	case kind == shapes.Pointer && t.fitOf(n.Elem).walked && t.fitOf(n.Elem).kind == structRule:
		return pointerRule
	case kind != shapes.Slice || !n.Elem.Checks() || n.Elem.Base().Delegated || !t.fitOf(n.Elem).taken:
	case n.List.Pairing == model.ByKey && !slices.ContainsFunc(n.List.Keys, func(key model.Key) bool { return !isPlainKey(key) }):
		return keyedRule
	case n.List.Pairing != model.ByKey && v.Refuses(model.ChangesMembers):
		return listRule
	}
	return ""
}

// takes reports whether a field can stand in a struct's rule. The fields of an inline struct stand there themselves.
func (t *table) takes(f *model.Field) bool {
	fit := t.fitOf(f.Slot)
	return fit.taken && (f.JSON != "" || fit.weight == 0 || fit.walked && fit.kind == structRule)
}

// isPlainKey reports whether a key is a field of the item itself, which has one spelling and at most a constant default.
func isPlainKey(key model.Key) bool {
	slot := key.Field().Slot.Base()
	nested := slices.ContainsFunc(key.Way[:len(key.Way)-1], func(f *model.Field) bool { return f.JSON != "" || f.Slot.Base().Default != nil })
	return !nested && slot.Node.Shape.Kind == shapes.Scalar && slot.Node.Normalize == nil && !key.Field().Quoted &&
		(slot.Default == nil || slot.Default.Func == nil)
}

// handOver leaves those of a struct's fields to the table that it can take, if that pays, and returns the others. The
// fields of spec keep their variables, for the reader's sake.
func (b *builder) handOver(n *model.Node, fields []*model.Field, s scope) (rest []*model.Field, handed verdict) {
	if s.comparing || s.inTable || s.path == fine || s.loops == 0 && s.depth <= 1 && !n.Shape.Library {
		return fields, pass
	}
	var taken []*model.Field
	whole, saved := 0, 0
	for _, f := range fields {
		weight := b.table.fitOf(f.Slot).weight
		if whole += weight; b.table.takes(f) {
			taken, saved = append(taken, f), saved+weight
		} else {
			rest = append(rest, f)
		}
	}
	if whole < heavy || saved <= listWeight {
		return fields, pass
	}
	rule := b.structRule(structRule, n.Shape, taken, s, pass)
	rows := listOf(rowOf(s.path, text(rule.name), s.values))
	return rest, either(identical(s.values[0], s.values[1]), pass, verdict{expr: fine, handed: []handover{{rows: rows, rule: rule}}})
}

// ruleOf returns the rule of a slot that the table takes.
func (b *builder) ruleOf(slot *model.Slot, s scope) *tableRule {
	site := ruleSite{slot, s.pos, s.values[0].anyNull || s.values[1].anyNull, s.inMap}
	if b.table.bySlot[site] == nil {
		v := value{nullable: true, anyNull: site.anyNull}
		s.values, s.path = pair{v.named("row.old"), v.named("row.new")}, rowPath
		s.loops, s.depth, s.inTable, s.above, s.answers = 1, 0, true, nil, nil
		b.table.bySlot[site] = b.newRule(slot, s)
	}
	return b.table.bySlot[site]
}

func (v value) named(source string) value {
	v.expr = atom(source).asUntyped()
	return v
}

func (b *builder) newRule(slot *model.Slot, s scope) *tableRule {
	fit, n := b.table.fitOf(slot), slot.Base().Node
	if !fit.walked {
		return b.table.add(&tableRule{check: b.slot(slot, s)}, n.Shape)
	}
	slot = s.pick(slot)
	n, s = slot.Node, s.atSlot(slot)
	switch fit.kind {
	case structRule:
		return b.structRule(fit.kind, n.Shape, n.Fields, s, pass)
	case pointerRule:
		check := b.refuse(s, model.ComesOrGoes, op(s.values[0].present(), "!=", s.values[1].present()))
		return b.structRule(fit.kind, n.Shape.Elem, n.Elem.Node.Fields, s, check)
	}
	items := b.ruleOf(n.Elem, s.atItem(s.values, fine))
	rule, members := &tableRule{kind: fit.kind, below: []*tableRule{items}}, []expr{member("items", text(items.name))}
	l := &lists{block: b.block(s), before: s.values[0].or(noItems), after: s.values[1].or(noItems), partners: rowPartners}
	if fit.kind == listRule {
		rule.check = b.refuse(s, model.ChangesMembers, op(size(l.before), "!=", size(l.after)))
	} else {
		rule.check = all(b.membership(s, l.added(), l.removed()), b.refuse(s, model.Reorders, l.reordered(l.indexesOf(l.after), yes)))
		members = append(members, member("keys", b.keysOf(n)))
		b.searches = append(b.searches, search{s, l.partners, nestedAtMost})
	}
	rule.description = mapOf(members...)
	return b.table.add(rule, n.Shape)
}

// keysOf describes each key of a list by its name, and the value that it has if it is unset.
func (b *builder) keysOf(n *model.Node) expr {
	var keys []expr
	for _, key := range n.List.Keys {
		unset := b.leaf(key.Field().Shape, absent)
		if d := key.Field().Slot.Base().Default; d != nil {
			unset = fromJSON(d.Value.JSON)
		}
		keys = append(keys, listOf(dyn(text(key.Field().JSON)), dyn(unset)))
	}
	return listOf(keys...)
}

// structRule describes a struct by the name and the rule of each field.
func (b *builder) structRule(kind ruleKind, shape *shapes.Shape, fields []*model.Field, s scope, check verdict) *tableRule {
	rule := &tableRule{kind: kind, check: check}
	var describe func(holder *shapes.Shape, fields []*model.Field, s scope)
	describe = func(holder *shapes.Shape, fields []*model.Field, s scope) {
		for _, f := range fields {
			switch slot := s.pick(f.Slot); {
			case slot == nil || b.policy.SchemaOf(holder, f.Member).Shadowed:
			case f.JSON == "":
				describe(f.Shape, slot.Node.Fields, b.atField(s, holder, f))
			default:
				below := b.ruleOf(f.Slot, b.atField(s, holder, f))
				rule.below, rule.fields = append(rule.below, below), append(rule.fields, listOf(text(f.JSON), text(below.name)))
			}
		}
	}
	describe(shape, fields, s)
	rule.description = listOf(rule.fields...)
	return b.table.add(rule, shape)
}

// fieldsAtMost is the number of fields that one variable describes.
const fieldsAtMost = 100

// variables returns those that describe a rule.
func (rule *tableRule) variables(pos token.Position) (all []variable) {
	if rule.kind == "" {
		return nil
	}
	whole := rule.description
	if len(rule.fields) > fieldsAtMost {
		whole = noItems
		for part := range slices.Chunk(rule.fields, fieldsAtMost) {
			name := rule.name + "_part" + strconv.Itoa(len(all)+1)
			all, whole = append(all, variable{name, listOf(part...).text, pos}), op(whole, "+", atom("variables."+name))
		}
	}
	return append(all, variable{rule.name, whole.text, pos})
}

// add names a rule after its type, unless there is one like it.
func (t *table) add(rule *tableRule, shape *shapes.Shape) *tableRule {
	for _, other := range t.rules {
		if other.kind == rule.kind && other.description == rule.description && other.check.expr == rule.check.expr {
			return other
		}
	}
	name := string(rule.kind) + typeWord(shape, rule.kind != "")
	rule.name = name
	for n := 2; slices.ContainsFunc(t.rules, func(other *tableRule) bool { return other.name == rule.name }); n++ {
		rule.name = name + "_" + strconv.Itoa(n)
	}
	t.rules = append(t.rules, rule)
	return rule
}

// typeWord is a word for a type. bare leaves out the pointers, lists and maps round it.
func typeWord(shape *shapes.Shape, bare bool) string {
	var words []string
	for range model.MaxDepth { // a named list may be its own item
		if shape.Elem == nil {
			break
		}
		if !bare {
			words = append(words, map[shapes.Kind]string{shapes.Pointer: "optional", shapes.Map: "mapOf", shapes.Slice: "listOf", shapes.Array: "listOf"}[shape.Kind])
		}
		shape = shape.Elem
	}
	if basic, ok := shape.Type.Underlying().(*types.Basic); ok {
		// Behind a pointer or in a list, all of these are compared alike.
		word := map[types.BasicInfo]string{types.IsBoolean: "bool", types.IsString: "string"}[basic.Info()]
		if words != nil {
			word = "value"
		}
		words = append(words, cmp.Or(word, "number"))
	} else if named, ok := types.Unalias(shape.Type).(*types.Named); ok {
		words = append(words, named.Obj().Name())
	}
	return identifier(words...)
}
