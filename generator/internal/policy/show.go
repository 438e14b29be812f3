package policy

import (
	"encoding/json"
	"go/types"
	"slices"
	"strconv"

	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// This file writes values into messages as DiffSpec shows them, as far as CEL can.

const (
	// shownAtMost is the length at which DiffSpec cuts a value.
	shownAtMost = 80
	// printedAtMost is the number of a type's parts beyond which its JSON is abbreviated, since each needs code.
	printedAtMost = 8
	lastApplied   = "kubectl.kubernetes.io/last-applied-configuration"
)

var hidden = text("<hidden>")

// show gives the texts of a slot's old and new value, as a list.
func (b *builder) show(s scope) expr {
	each := atom("value")
	v := value{expr: each.asUntyped(), nullable: true, anyNull: true}
	shown := hidden
	if !s.checks.Concealed {
		shown = b.showSet(s, v)
	}
	set := yes
	switch {
	case s.comesOrGoes:
		set = v.present()
	case s.field != nil || !s.shape.Kind.Leaf():
		set = b.isSet(s.shape, v, s.inline(), shapes.Empty)
	}
	return loop(listOf(dyn(s.written[0].or(null)), dyn(s.written[1].or(null))), "map", each, ifElse(set, shown, text("<unset>")))
}

// showSet is for a value that is neither unset nor known to be hidden.
func (b *builder) showSet(s scope, v value) expr {
	shape, whole := s.shape.Target(), atom("whole")
	cut := func(quote string) expr {
		start := atom("$.substring(0, $)", whole, number(shownAtMost))
		return ifElse(op(size(whole), ">", number(shownAtMost)), concat(atom(quote, start), text("...")), atom(quote, whole))
	}
	var shown expr
	switch {
	case shape.HoldsText() && parts(shape, printedAtMost) == 1:
		shown = bind(whole, v.or(fine), cut("strings.quote($)"))
	case shape.Kind.Leaf() || parts(shape, printedAtMost) > printedAtMost:
		shown = b.jsonOf(shape, v, 0)
	case s.checks.Revealed:
		shown = bind(whole, b.jsonOf(shape, v, 0), cut("$"))
	default:
		shown = bind(whole, b.jsonOf(shape, v, 0), ifElse(atom("$.contains($)", whole, text(`"`+lastApplied+`":`)), hidden, cut("$")))
	}
	if s.inMap && !s.checks.Revealed {
		return ifElse(atom("$.contains($)", s.path, text("["+lastApplied+"]")), hidden, shown)
	}
	return shown
}

// parts counts those of a type, up to one more than limit. A type whose JSON does not follow from its parts has too many.
func parts(shape *shapes.Shape, limit int) int {
	count := 1
	switch kind := shape.Kind; {
	case limit <= 0, shape.InMessage, kind == shapes.Unsupported, kind == shapes.Array, kind >= shapes.RawExtension && kind.Leaf(),
		!kind.Leaf() && shape.Marshals():
		return limit + 1
	case kind == shapes.Pointer:
		return parts(shape.Elem, limit)
	case shape.Elem != nil:
		count += parts(shape.Elem, limit-1)
	}
	for _, way := range shape.Routes() {
		m := way.Field()
		behindPointer := slices.ContainsFunc(way[:len(way)-1], func(m *shapes.Member) bool { return m.Shape.Kind == shapes.Pointer })
		if count > limit || behindPointer || m.Quoted || m.OmitZero && m.Shape.Kind == shapes.Struct || m.OmitZero && m.Shape.Target().HasIsZero() && m.Shape.Kind != shapes.Time {
			return limit + 1
		}
		count += parts(m.Shape, limit-count)
	}
	return min(count, limit+1)
}

// jsonOf gives the JSON that Go writes for a value that is no pointer. depth counts the loops round it.
func (b *builder) jsonOf(shape *shapes.Shape, v value, depth int) expr {
	quoted := func(e expr) expr { return atom("strings.quote($)", e) }
	enclosed := func(open string, texts expr, end string) expr {
		return concat(text(open), atom("$.join(',')", texts), text(end))
	}
	x := atom("part" + strconv.Itoa(depth))
	switch kind := shape.Kind; {
	case parts(shape, printedAtMost) > printedAtMost && (kind == shapes.Slice || kind == shapes.Array):
		return text("[...]")
	case parts(shape, printedAtMost) > printedAtMost:
		return text("{...}")
	case kind == shapes.Slice:
		return enclosed("[", loop(v.or(noItems), "map", x, b.jsonWithin(shape.Elem, v.item(x, shape.Elem), depth+1)), "]")
	case kind == shapes.Map: // CEL cannot sort, so each of the first places looks for its key
		entries, rank, other := v.or(noEntries), atom("rank"), atom("other")
		entry := concat(quoted(x), text(":"), b.jsonWithin(shape.Elem, v.item(atom("$[$]", entries, x), shape.Elem), depth+1))
		atRank := loop(entries, "map", x, op(size(loop(entries, "filter", other, op(other, "<", x))), "==", rank), entry)
		sorted := loop(indexesOf(entries), "map", rank, op(rank, "<", size(entries)), atom("$[0]", atRank))
		return ifElse(op(size(entries), ">=", number(10)), text("{...}"), enclosed("{", sorted, "}"))
	case kind == shapes.Struct:
		var members []expr
		for _, way := range shape.Routes() {
			m := way.Field()
			name, _ := json.Marshal(m.JSON) // a string has a JSON form
			field, label := v.at(m.JSON, true), text(string(name)+":")
			written := concat(label, b.jsonWithin(m.Shape, field, depth+1))
			if m.OmitZero || m.OmitEmpty && (m.Shape.Kind <= shapes.Bytes || m.Shape.Elem != nil) {
				written = ifElse(b.isSet(m.Shape, field, false, m.Unsent()), concat(label, b.jsonOf(m.Shape.Target(), field, depth+1)), fine)
			}
			members = append(members, written)
		}
		if members == nil {
			return text("{}")
		}
		return enclosed("{", loop(listOf(members...), "filter", x, op(x, "!=", fine)), "}")
	case kind == shapes.IntOrString:
		return ifElse(op(atom("type($)", b.leaf(shape, v)), "==", atom("string")), quoted(dyn(v.or(fine))), atom("string($)", b.leaf(shape, v)))
	case kind == shapes.Quantity:
		return quoted(atom("string($)", v.or(number(0))))
	case kind == shapes.Duration:
		return quoted(v.or(text("0s")))
	case kind == shapes.Float || kind == shapes.Scalar && shape.BasicInfo()&types.IsString == 0:
		return atom("string($)", b.leaf(shape, v))
	}
	return quoted(v.or(fine))
}

// jsonWithin is jsonOf for a part of a value, which may be null.
func (b *builder) jsonWithin(shape *shapes.Shape, v value, depth int) expr {
	return ifElse(or(truth(!shape.SentAsNull()), v.present()), b.jsonOf(shape.Target(), v, depth), text("null"))
}
