// Package policy turns a plan into a ValidatingAdmissionPolicy that refuses what ValidateUpdate refuses.
//
// Each field is a variable that gives its errors as a string, and one validation reports them all. The CEL is that
// of Kubernetes 1.31.
package policy

import (
	"slices"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/diag"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// builder writes the policy of one kind.
type builder struct {
	policy    *model.Policy
	root      *shapes.Shape
	variables []variable
	searches  []search
	table     table
	// descriptions are the variables that the table's levels look up by name.
	descriptions []variable
	// current is the slot whose rule is being written.
	current           scope
	problems, notices diag.List
}

// Result is a kind's policy and binding.
type Result struct {
	// File is the name for YAML, which must not be used if there are Problems.
	File              string
	YAML              []byte
	Problems, Notices diag.List
}

// Build writes the policy of a type that asks for one.
func Build(root *model.Root) Result {
	b := &builder{policy: root.Policy, root: root.Slot.Base().Node.Shape}
	b.table = table{bySlot: map[ruleSite]*tableRule{}, fits: map[*model.Slot]fit{}}
	top := scope{values: objects, path: fine, pos: root.Policy.Pos}
	spelled := b.slot(root.Slot, top)
	if top.words = []string{"object"}; length(spelled.text) > splitFrom {
		spelled = b.variableFor(top, spelled)
	}
	errs := all(spelled, b.walk(spelled.handed)).expr
	resources := []string{root.Policy.Plural}
	if status := root.StatusField(); status != nil && (scope{}).pick(status.Slot) != nil {
		resources = append(resources, root.Policy.Plural+"/status")
	}
	if errs == fine {
		b.notices.Addf(root.Policy.Pos, "the policy refuses nothing, as no update rule of %s is left to it", root.Decl.Name())
	}
	if scale := b.scale(root.Slot); scale != fine {
		resources = append(resources, root.Policy.Plural+"/scale")
		errs = ifElse(op(atom("request.?subResource.orValue('')"), "==", text("scale")), scale, errs)
	}
	variables := append(b.used(errs), variable{Name: "errors", Expression: errs.text, pos: root.Policy.Pos})
	b.checkLengths(variables)
	b.checkSizes(func(name expr) bool {
		return slices.ContainsFunc(variables, func(v variable) bool { return strings.Contains(v.Expression, name.text) })
	})
	source := append(leftOut(root), manifests(root.Policy, resources, variables)...)
	if len(source) > appliedAtMost {
		b.notices.Addf(root.Policy.Pos, "the policy has %d kB, which may be too much for kubectl apply; pass that --server-side, "+
			"or leave large immutable fields to a webhook with +reconcile:policy=false", len(source)/1000)
	}
	return Result{root.Policy.Group + "_" + root.Policy.Version + "_" + root.Policy.Plural + ".yaml", source, b.problems, b.notices}
}

// KindOf returns what the names of a kind's files have in common. Their policies have one name, so only one may be kept.
func KindOf(file string) string {
	group, _, _ := strings.Cut(file, "_")
	return group + "_" + file[strings.LastIndex(file, "_")+1:]
}

var objects = pair{{expr: atom("oldObject").asUntyped()}, {expr: atom("object").asUntyped()}}

// enter makes a slot the current one, until the function that it returns is called.
func (b *builder) enter(s scope) (leave func()) {
	outer := b.current
	b.current = s
	return func() { b.current = outer }
}

// cannot reports that the current slot has a rule which CEL cannot say.
func (b *builder) cannot(why string) {
	pos, path := b.current.pos, strings.Join(strings.Fields(strings.Join(b.current.words, " ")), ".")
	if !slices.ContainsFunc(b.problems, func(p diag.Problem) bool { return p.Pos == pos }) {
		b.problems.Addf(pos, "the policy of %s cannot check %q, which %s; mark it +reconcile:policy=false to leave it to a webhook, "+
			"or make it mutable throughout", b.policy.Kind, path, why)
	}
}
