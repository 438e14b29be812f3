package plan

import (
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// finish works out what depends on whole subtrees, and so cannot be known while a recursive type is half planned.
func (p *planner) finish(roots []*model.Root) {
	top := &model.Node{Shape: &shapes.Shape{Kind: shapes.Struct}}
	for _, root := range roots {
		top.Fields = append(top.Fields, &model.Field{Slot: root.Slot})
		if root.Compared != root.Slot {
			top.Fields = append(top.Fields, &model.Field{Slot: root.Compared})
		}
		if root.Overlay != nil {
			top.Fields = append(top.Fields, &model.Field{Slot: root.Overlay})
		}
	}
	nodes := append([]*model.Node{top}, p.order...)
	used := map[*model.Node][]bool{}
	for _, n := range nodes {
		p.findKeys(n)
		used[n] = make([]bool, len(n.Params))
	}
	for _, n := range slices.Backward(nodes) {
		showWithItems(n)
	}
	// Children mostly come after their parents, so going backwards takes few rounds.
	for changed := true; changed; {
		changed = false
		for _, n := range slices.Backward(nodes) {
			before, classes := n.Below, len(n.Classes)
			summarise(n)
			changed = markUsed(n, used) || changed || n.Below != before || len(n.Classes) != classes
		}
	}
	for _, n := range p.order {
		settleWire(n)
		dropShortcut(n)
		findSecretKeys(n)
	}
	for _, n := range nodes {
		settleDefaults(n)
	}
	for _, n := range p.order {
		n.Unions = findUnions(n, p.specs[n].unions)
	}
	for _, root := range top.Fields {
		nameInlineFields(root.Slot)
	}
	for _, n := range nodes {
		for _, s := range n.Slots() {
			p.dropUnused(s, used[n], used)
			p.checkReach(s)
		}
	}
	for _, n := range nodes {
		n.Params = onlyUsed(n.Params, used[n])
		orderFields(n)
		settleValidations(n)
		p.checkRecurringDefaults(n)
		p.checkParts(n)
		p.checkEntries(n)
	}
	p.handDownRoots(roots)
	p.checkUncheckedStatus(roots, nodes)
}

func summarise(n *model.Node) {
	sum := &n.Below
	if n.Shape.Kind != shapes.Struct {
		sum.Checks, sum.Mutable = sum.Checks || n.Frozen, sum.Mutable || !n.Frozen
	}
	sum.Keeps = sum.Keeps || n.Keep
	for _, slot := range n.Slots() {
		for _, s := range slot.Cases() {
			if s.Node.Shape.Kind.Leaf() {
				summarise(s.Node)
			}
			below := s.Node.Below
			sum.Keeps = sum.Keeps || below.Keeps || s.Preserve || s.Ignore || s.Initial || s.Presence == model.Kept
			sum.Sensitive = sum.Sensitive || below.Sensitive || s.Sensitive
			sum.Hidden = sum.Hidden || below.Hidden || s.Hidden
			sum.Checks = sum.Checks || s.Checks()
			sum.Transitions = sum.Transitions || below.Transitions || s.Transition
			for _, class := range append([]string{s.Class}, s.Node.Classes...) {
				if class != "" && !slices.Contains(n.Classes, class) {
					n.Classes = append(n.Classes, class)
				}
			}
			sum.Volatile = sum.Volatile || below.Volatile || s.Volatile
			sum.Denies = sum.Denies || below.Denies || s.Override == model.Denied
			sum.Waived = sum.Waived || below.Waived || s.Waived
			sum.Mutable = sum.Mutable || below.Mutable || s.Update.Set == model.Allowed || s.Update.Unset == model.Allowed ||
				s.Update.Entry.Own && !s.Update.Entry.NoAdd
		}
	}
}

// markUsed finds the parameters of a node that decide something. One that does not is dropped, so that an
// alias needs no access to a condition that makes no difference to it.
func markUsed(n *model.Node, used map[*model.Node][]bool) (changed bool) {
	mark := func(c model.Cond) {
		if c.On == model.OnParam && !used[n][c.Param] {
			used[n][c.Param], changed = true, true
		}
	}
	var walk func(s *model.Slot)
	walk = func(s *model.Slot) {
		if s.Cond != nil {
			mark(*s.Cond)
			walk(s.Then)
			walk(s.Else)
		}
		for _, arg := range onlyUsed(s.Args, used[s.Node]) {
			mark(arg)
		}
	}
	for _, s := range n.Slots() {
		walk(s)
	}
	return changed
}

// dropUnused renumbers a slot's conditions, and checks that the package can call those that remain.
func (p *planner) dropUnused(s *model.Slot, own []bool, used map[*model.Node][]bool) {
	keep := func(c *model.Cond) {
		if c.On == model.OnParam {
			c.Param = len(onlyUsed(own[:c.Param], own))
		}
		p.checkCallable(c.Func)
	}
	if s.Cond != nil {
		keep(s.Cond)
		p.dropUnused(s.Then, own, used)
		p.dropUnused(s.Else, own, used)
		return
	}
	s.Args = onlyUsed(s.Args, used[s.Node])
	for i := range s.Args {
		keep(&s.Args[i])
	}
	if s.Node.Normalize != nil {
		p.checkCallable(*s.Node.Normalize)
	}
	if s.Default != nil && s.Default.Func != nil {
		p.checkCallable(*s.Default.Func)
	}
}

func onlyUsed[T any](all []T, used []bool) []T {
	var kept []T
	for i, v := range all {
		if i < len(used) && used[i] {
			kept = append(kept, v)
		}
	}
	return kept
}

func (p *planner) checkCallable(f model.Func) {
	if f.Pkg == nil {
		return
	}
	fn := p.prog.Func(f.Pkg, f.Name)
	if p.builds.needDecl(fn); !shapes.Visible(fn, p.pkg.Types) {
		p.Problems.Addf(f.Pos, "the code generated in %s has to call %s, but cannot; export the function, or override the marker there by path",
			p.pkg.Path, f.Name)
	}
}

// eachSlot visits each case of each slot in a tree once, in the order of the declarations.
func eachSlot(root *model.Slot, visit func(*model.Slot)) {
	seen := map[*model.Node]bool{}
	var walk func(slot *model.Slot)
	walk = func(slot *model.Slot) {
		for _, s := range slot.Cases() {
			if visit(s); !seen[s.Node] {
				seen[s.Node] = true
				for _, below := range s.Node.Slots() {
					walk(below)
				}
			}
		}
	}
	walk(root)
}
