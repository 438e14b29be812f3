package policy

import (
	"go/token"
	"slices"
	"strconv"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// pair is a value before and after the update.
type pair [2]value

func (p pair) each(f func(value) value) pair { return pair{f(p[0]), f(p[1])} }

// scope is where a rule stands.
type scope struct {
	// values are the slot's own, and holders the structs that have it as field, if it is one.
	values, holders pair
	holder          *shapes.Shape
	field           *model.Field
	// keys are those by which the values were paired, and so are equal.
	keys []model.Key
	// answers has those to the conditions that were asked further out. One that only a webhook needs is never translated.
	answers []func() expr

	// path starts an error, and words name a variable.
	path  expr
	words []string
	// pos is that of the nearest field in the user's own code.
	pos token.Position

	// checks are the slot's, shape is its type, and written has its values without defaults, for messages.
	checks  model.Validation
	shape   *shapes.Shape
	written pair
	// comesOrGoes says that those are a named key's or item's, and inMap that the path has a key in it.
	comesOrGoes, inMap bool

	// above has the nodes on the way here. loops counts the loops round the rule, and depth the slots within the outermost.
	above        []*model.Node
	loops, depth int
	// comparing asks whether two values differ at all, whatever may change. With whole, that includes what is left to a webhook.
	comparing, whole bool
	// inTable is set within a rule of the table.
	inTable bool
}

// atSlot returns the scope of one case of the slot.
func (s scope) atSlot(slot *model.Slot) scope {
	s.checks, s.shape, s.written = slot.Validation, slot.Node.Shape, s.values
	return s
}

func (s scope) inline() bool { return s.field != nil && s.field.JSON == "" }

// under returns the path of a member.
func (s scope) under(name string) expr {
	if s.path == fine || name == "" {
		return concat(s.path, text(name))
	}
	return concat(s.path, text("."+name))
}

// atItem returns the scope of an item or entry, given its step in a path.
func (s scope) atItem(values pair, step expr, words ...string) scope {
	s.values, s.field, s.path, s.words = values, nil, concat(s.path, text("["), step, text("]")), slices.Concat(s.words, words)
	s.depth, s.keys = s.depth+1, nil
	return s
}

func (s scope) inLoop() scope {
	s.loops++
	return s
}

func (s scope) name(word string) string {
	words := s.words
	if len(words) > 1 && words[0] == "spec" {
		words = words[1:]
	}
	return identifier(append(slices.Clip(words), word)...)
}

// local is a name within an expression that none further out has.
func (s scope) local(word string) expr {
	if s.loops == 0 {
		return atom(word)
	}
	return atom(word + strconv.Itoa(s.loops+s.depth))
}
