// Package plan resolves every marker, upstream tag and built-in rule into the tree of final rules that package model
// describes. Each rule is decided here, once.
package plan

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/diag"
	"github.com/reconcilegen/reconcile-gen/generator/internal/load"
	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
)

// The limits of a plan, far above those of real APIs.
const (
	// maxTypes bounds the types of one package, counting a type once for each set of rules that it is under.
	maxTypes = 100_000
	// maxConditions bounds the conditions on one field, since each doubles its cases.
	maxConditions = 6
)

// Result is the plan of a run. It may be emitted only if there are no Problems.
type Result struct {
	// Packages has an entry for each package that the run matched.
	Packages []*model.Package
	Problems diag.List
	Notices  diag.List
	// Unselected has the markers that are problems if the whole run selects no type.
	Unselected diag.List
}

// Build plans the packages that the run matched.
func Build(prog *load.Program) *Result {
	result := &Result{}
	selected := false
	var unused diag.List
	classes := classUse{read: map[token.Position]bool{}}
	for _, source := range prog.Packages {
		pkg := &model.Package{Source: source}
		result.Packages = append(result.Packages, pkg)
		if source.Types == nil {
			continue
		}
		p := newPlanner(prog, source, result)
		pkg.Roots = p.plan()
		pkg.Ensurer = p.planEnsurer(pkg.Roots)
		pkg.Builds = p.builds.constraints(pkg.Roots, p.order, &p.Notices)
		selected = selected || p.selects
		classes.add(p, pkg.Roots)
		if p.firstMarker.IsValid() {
			unused.Addf(p.firstMarker, "there are markers here, but this run selects no type; "+
				"write +reconcile:generate above a type, or name the package that has it as well")
		}
	}
	if !selected {
		result.Unselected = unused
	}
	if len(result.Problems) == 0 && selected {
		classes.check(&result.Problems)
	}
	result.Problems, result.Notices = result.Problems.Sorted(), result.Notices.Sorted()
	return result
}

// planner plans one package.
type planner struct {
	*Result
	prog *load.Program
	pkg  *load.Package
	selection
	pathReader
	builds *builds

	parsed map[types.Object][]*rule
	bound  map[binding][]*rule
	twins  map[funcName]*rule
	rules  int // how many have been numbered

	nodes map[nodeKey]*model.Node
	order []*model.Node
	// specs has what each node was planned from, for the parts that have to wait until all of its fields are.
	specs map[*model.Node]nodeSpec
	// classRules has the onChange markers that reach each slot, those that a stronger one beats included.
	classRules map[*model.Slot][]token.Position
	// namedBy has the first marker that names each entry.
	namedBy map[*model.Entry]*rule
	// trail is the path to the slot that is being planned, for messages, and depth its length with pointers.
	trail   marker.Path
	depth   int
	stopped bool
}

func newPlanner(prog *load.Program, pkg *load.Package, result *Result) *planner {
	return &planner{
		Result: result, prog: prog, pkg: pkg, builds: newBuilds(prog),
		pathReader: newPathReader(prog, pkg.Types),
		selection:  selection{prunes: map[*types.TypeName]*rule{}},
		parsed:     map[types.Object][]*rule{},
		bound:      map[binding][]*rule{},
		twins:      map[funcName]*rule{},
		nodes:      map[nodeKey]*model.Node{},
		classRules: map[*model.Slot][]token.Position{},
		namedBy:    map[*model.Entry]*rule{},
		specs:      map[*model.Node]nodeSpec{},
	}
}

func (p *planner) plan() []*model.Root {
	p.checkStrays()
	roots := p.selectRoots()
	for _, decl := range p.pkg.Decls {
		p.checkDecl(decl)
	}
	for _, root := range roots {
		root.Slot, root.Lifecycle = p.rootSlot(root, fully), lifecycleOf(root).Name
	}
	for _, root := range roots {
		if root.Compared = root.Slot; holdsVolatile(root.Slot) {
			root.Compared = p.rootSlot(root, quietly)
		}
		if slices.Contains(root.Functions, model.Overlay) {
			root.Overlay = p.overlaySlot(root)
		}
	}
	if p.stopped {
		return nil
	}
	p.finish(roots)
	p.planClasses(roots)
	p.planPolicies(roots)
	return roots
}
