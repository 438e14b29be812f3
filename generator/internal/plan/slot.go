package plan

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
	"github.com/reconcilegen/reconcile-gen/markers"
)

// context is what a value inherits from the slots above it. Together with the markers that are still on
// their way down, it identifies a node.
type context struct {
	// builtin is set inside a built-in kind, and kind is its name if some rules are confined to it.
	builtin bool
	kind    string
	// alias is set below a selected alias.
	alias bool
	// schemaless is set below a field of which the CRD says nothing further.
	schemaless bool
	part       part
	// exempt is set in the object's own metadata, which ValidateUpdate disregards.
	exempt bool

	// shared is set beside preserve where that comes from the shared marker.
	preserve, shared bool
	// released is set below a user's preserve=false, which switches off the built-in ones there too.
	released bool
	// revealed is set below a user's sensitive=false, where nothing is hidden by default.
	revealed bool
	// hidden is set below a value that messages do not show.
	hidden  bool
	ignored bool
	frozen  freeze
	// wording is that of the marker which has frozen the value. worded stays set below it, whatever markers follow.
	wording model.Wording
	worded  bool
	// withStatus is set on the selected object if its status is covered, and inStatus within that.
	withStatus, inStatus bool
	// unkeyed is set inside a list whose items have no identity, and frozenSet if it is frozen and unordered too.
	unkeyed, frozenSet bool
	// custom is set inside a field that the functions of a built-in rule compare.
	custom bool
	// overlay is set in the tree of an overlay, and replaced there inside a value that an override replaces whole.
	overlay, replaced bool
	// quiet is set in the tree in which volatile values are ignored.
	quiet quietness
}

// quietness tells the two trees of a type with volatile values.
type quietness bool

const (
	fully   quietness = false
	quietly quietness = true
)

// part tells the structs of which only some fields are covered.
type part int

const (
	ordinary part = iota
	wholeObject
	ownMetadata
)

// slotSpec is a slot that is yet to be planned.
type slotSpec struct {
	context
	shape *shapes.Shape
	pos   token.Position
	// root is set for the selected type, holder and member for a field.
	root   bool
	holder *shapes.Shape
	member *shapes.Member
	// shadowed has the JSON names of an inline struct that its holder has taken.
	shadowed []string
	// entry is set for a key or item that a marker names.
	entry bool
}

// pending is a rule on its way to the slot that its path names.
type pending struct {
	*rule
	rest marker.Path
	// when is its condition, as seen from the current node. Once that is known to hold, conditional is set instead.
	when        *model.Cond
	conditional bool
	// failed marks a mutable whose condition does not hold, and which is still there for its message.
	failed bool
	// order is its place among the rules at a slot, outermost first.
	order int
}

func start(rules []*rule) []pending {
	started := make([]pending, len(rules))
	for i, r := range rules {
		started[i] = pending{rule: r, rest: r.Path, when: r.cond}
	}
	return started
}

// startType starts a type's rules. A struct asks the conditions of its own path markers itself, so they
// are left without an answer here.
func (p *planner) startType(t types.Type, at *slotSpec) []pending {
	started := start(slices.Concat(p.typeRules(t, at.shape, at), p.inlineValidations(at.shape, at, nil), p.conditionRules(at)))
	for i, r := range started {
		if r.when != nil && r.when.On == model.OnHolder {
			started[i].when = nil
		}
	}
	return started
}

// rootSpec is what both trees of a selected type start from.
func (p *planner) rootSpec(root *model.Root) *slotSpec {
	at := &slotSpec{shape: p.shapes.FieldsOf(root.Decl.Type()), pos: root.Pos, root: true}
	if at.alias, at.builtin = root.Alias, isBuiltinKind(at.shape); at.builtin {
		if kind := types.Unalias(root.Decl.Type()).(*types.Named).Obj().Name(); builtins().scopes[kind] {
			at.kind = kind
		}
	}
	return at
}

func (p *planner) rootSlot(root *model.Root, quiet quietness) *model.Slot {
	decl, at := root.Decl, p.rootSpec(root)
	if at.quiet = quiet; !root.Alias {
		at.frozen = frozen
	}
	if root.Builtin = at.builtin; at.builtin && !knownKind(decl.Type()) {
		p.Notices.Addf(at.pos, "the defaults of %s are not known, and fields that the server or a controller assigns will be cleared; "+
			"write +reconcile:preserve for each of those, and +reconcile:default for each default that causes a needless write",
			shapes.QualifiedName(decl.Type()))
	}
	rules := p.startType(decl.Type(), at)
	if at.shape.IsObject() {
		at.part, at.withStatus = wholeObject, root.Status
	} else if at.shape.Route("spec") != nil && at.shape.Route("status") != nil {
		rules = append(rules, start(p.bind(binding{set: "status"}, statusRules, target{shape: at.shape}))...)
	}
	if at.shape.Metadata(shapes.MetaPackage+".ObjectMeta") != nil {
		rules = append(rules, start(p.bind(binding{set: "object"}, objectRules, target{shape: at.shape}))...)
	}
	p.trail = nil
	return p.slot(at, rules)
}

// slot plans a slot, once for each combination of the conditions that are decided there.
func (p *planner) slot(at *slotSpec, rules []pending) *model.Slot {
	rules = slices.DeleteFunc(slices.Clone(rules), func(r pending) bool { return !at.concerns(r) })
	var conds []model.Cond
	for _, r := range rules {
		if len(r.rest) == 0 && r.when != nil && !slices.ContainsFunc(conds, r.when.Same) {
			conds = append(conds, *r.when)
		}
	}
	if len(conds) > maxConditions {
		p.Problems.Addf(at.pos, "more than %d conditions decide this field; combine some of them in one function", maxConditions)
		conds = nil
	}
	return p.branch(at, rules, conds)
}

func (p *planner) branch(at *slotSpec, rules []pending, conds []model.Cond) *model.Slot {
	if len(conds) == 0 {
		return p.resolve(at, rules)
	}
	var then, otherwise []pending
	for _, r := range rules {
		if len(r.rest) == 0 && r.when != nil && r.when.Same(conds[0]) {
			if r.when, r.conditional = nil, true; r.Name == markers.Mutable && r.Words() {
				otherwise = append(otherwise, pending{rule: r.rule, failed: true})
			}
		} else {
			otherwise = append(otherwise, r)
		}
		then = append(then, r)
	}
	cond := conds[0]
	s := &model.Slot{Cond: &cond, Then: p.branch(at, then, conds[1:]), Else: p.branch(at, otherwise, conds[1:])}
	if sameSlot(s.Then, s.Else) {
		return s.Else
	}
	return s
}

func sameSlot(a, b *model.Slot) bool {
	if a.Cond != nil || b.Cond != nil {
		return a.Cond != nil && b.Cond != nil && a.Cond.Same(*b.Cond) && sameSlot(a.Then, b.Then) && sameSlot(a.Else, b.Else)
	}
	// Leaves are not shared, and their Frozen is the slot's.
	return (a.Node == b.Node || a.Node.Shape.Kind.Leaf()) && a.Ignore == b.Ignore && a.Initial == b.Initial && a.Presence == b.Presence &&
		a.Preserve == b.Preserve && a.Shared == b.Shared && a.Update == b.Update && a.Waived == b.Waived
}

// resolver works out one case of a slot.
type resolver struct {
	*planner
	*slotSpec
	*model.Slot
	// here has the rules that end at the slot, strongest first.
	here []pending
	// failed has the failed ones, and applied the update markers that decide.
	failed, applied []pending
	// spec describes the slot's node.
	spec nodeSpec
}

func (p *planner) resolve(at *slotSpec, rules []pending) *model.Slot {
	r := &resolver{planner: p, slotSpec: at, Slot: &model.Slot{}}
	r.spec = nodeSpec{context: at.context, shape: at.shape, pos: at.pos, shadowed: at.shadowed}
	for i, rule := range rules {
		switch rule.order = i; {
		case !at.counts(rule.rule):
		case rule.failed:
			r.failed = append(r.failed, rule)
		case len(rule.rest) == 0:
			r.here = append(r.here, rule)
		default:
			r.spec.below = append(r.spec.below, rule)
		}
	}
	r.spec.schemaless = at.schemaless || r.first(marker.Schemaless) != nil
	slices.SortStableFunc(r.here, func(a, b pending) int { return a.rank() - b.rank() })
	r.resolveKeeping()
	r.resolveDefault()
	r.resolveFunctions()
	r.resolveNormalize()
	r.resolveUpdate()
	r.resolveSharing()
	r.resolveMessages()
	r.noteSchemaRules()
	r.Transition = r.first(transitionRule) != nil
	r.resolveList()
	r.resolveOverride()
	r.resolveUnions()
	r.resolveAtomic()
	r.resolveHiding()
	r.resolveClass()
	r.resolvePolicy()
	r.Args, r.spec.params = handDown(r.spec.below)
	r.Node = p.node(r.spec)
	return r.Slot
}

// first returns the strongest rule with one of the names. Within a comment, a condition that holds is stronger.
func (r *resolver) first(names ...markers.Name) *pending {
	var found *pending
	for i := range r.here {
		rule := &r.here[i]
		if slices.Contains(names, rule.Name) && (found == nil || rule.layer == found.layer && rule.conditional && !found.conditional) {
			found = rule
		}
	}
	return found
}

// take is first, and notes that the rule decides something.
func (r *resolver) take(names ...markers.Name) *pending {
	rule := r.first(names...)
	if rule != nil {
		r.Origins = append(r.Origins, rule.origin())
	}
	return rule
}

// handDown turns the conditions of rules that pass through a slot into parameters of its node.
func handDown(below []pending) (args []model.Cond, params []model.Param) {
	for i, r := range below {
		if r.when == nil || r.askedLate && len(r.rest) > r.askedWith {
			continue
		}
		n := slices.IndexFunc(args, r.when.Same)
		if n < 0 {
			n = len(args)
			args, params = append(args, *r.when), append(params, model.Param{Func: r.when.Func, Kind: r.when.Kind})
		}
		below[i].when = &model.Cond{Func: r.when.Func, Kind: r.when.Kind, On: model.OnParam, Param: n}
	}
	return args, params
}
