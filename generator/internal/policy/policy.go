// Package policy turns a plan into a ValidatingAdmissionPolicy that refuses what ValidateUpdate refuses.
//
// Each field is a variable that gives its errors as a string, and one validation reports them all. The CEL is that
// of Kubernetes 1.31.
package policy

import (
	"regexp"
	"slices"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/diag"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// expressionAtMost is the server's limit, in characters. Well before that, indentation is most of an expression.
const expressionAtMost, indentedAtMost = 100_000, 20_000

// appliedAtMost is what fits the annotation in which kubectl apply keeps a copy.
const appliedAtMost = 250_000

var indentation = regexp.MustCompile(`\n +`)

// builder writes the policy of one kind.
type builder struct {
	policy    *model.Policy
	root      *shapes.Shape
	variables []variable
	searches  []search
	// parts has, for the errors of a struct, those of its fields.
	parts map[expr][]part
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
	b := &builder{policy: root.Policy, root: root.Slot.Base().Node.Shape, parts: map[expr][]part{}}
	errs := b.slot(root.Slot, scope{values: objects, path: fine, pos: root.Policy.Pos})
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
	for i, v := range variables {
		if len(v.Expression) > indentedAtMost {
			variables[i].Expression = indentation.ReplaceAllString(v.Expression, "\n")
		}
		if len(variables[i].Expression) > expressionAtMost {
			b.problems.Addf(v.pos, "the policy of %s needs more than %d characters for this field, which the server does not take; "+
				"leave a part of it to a webhook with +reconcile:policy=false", root.Policy.Kind, expressionAtMost)
		}
	}
	b.checkSizes(func(name expr) bool {
		return slices.ContainsFunc(variables, func(v variable) bool { return strings.Contains(v.Expression, name.text) })
	})
	source := manifests(root.Policy, resources, variables)
	if len(source) > appliedAtMost {
		b.notices.Addf(root.Policy.Pos, "the policy has %d kB, which may be too much for kubectl apply; pass that --server-side, "+
			"or leave large frozen fields to a webhook with +reconcile:policy=false", len(source)/1000)
	}
	return Result{root.Policy.Group + "_" + root.Policy.Version + "_" + root.Policy.Plural + ".yaml", source, b.problems, b.notices}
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
