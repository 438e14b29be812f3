package plan

import (
	"cmp"
	"go/token"
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/diag"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/markers"
)

// resolveClass decides the class of the changes at and below the slot.
func (r *resolver) resolveClass() {
	rule := r.take(markers.OnChange)
	if rule == nil {
		return
	}
	r.Class = rule.Value
	for _, rule := range r.here {
		if rule.Name == markers.OnChange {
			r.classRules[r.Slot] = append(r.classRules[r.Slot], rule.Pos)
		}
	}
}

func readsClasses(root *model.Root) bool {
	return slices.Contains(root.Functions, model.Changes) || slices.Contains(root.Functions, model.HashSpec)
}

// eachSpecSlot is eachSlot for a selected type without its status.
func eachSpecSlot(root *model.Slot, visit func(*model.Slot)) {
	for _, s := range root.Cases() {
		spec := *s
		spec.Node = &model.Node{Fields: s.Node.SpecFields()}
		visit(s)
		eachSlot(&spec, visit)
	}
}

// planClasses lists the classes of each type that reads them, and checks the names that are generated for them.
func (p *planner) planClasses(roots []*model.Root) {
	for _, root := range roots {
		if !readsClasses(root) {
			continue
		}
		secret := secretClasses(root.Compared)
		root.HashesSecret = len(secret) > 0
		eachSpecSlot(root.Slot, func(s *model.Slot) {
			if class := (model.Class{Name: s.Class, HashesSecret: secret[s.Class]}); s.Class != "" && !slices.Contains(root.Classes, class) {
				root.Classes = append(root.Classes, class)
			}
			p.checkUnpaired(s.Node)
		})
		if name := root.Decl.Name() + "ChangeSet"; slices.Contains(root.Functions, model.Changes) {
			p.checkMethod(name)
		}
		for _, class := range root.Classes {
			if slices.Contains(root.Functions, model.HashSpec) {
				p.checkClashes(root, "Hash"+class.Name)
			}
		}
	}
}

// checkUnpaired refuses classes within the items of a list that pairs them by value: one that changes is another item.
func (p *planner) checkUnpaired(n *model.Node) {
	if n.List.Pairing != model.ByValue {
		return
	}
	item := n.Elem.Base()
	eachSlot(item, func(s *model.Slot) {
		for _, at := range p.classRules[s] {
			if s != item {
				p.Problems.Addf(at, "%s is inside a list whose items pair by value, where a changed item cannot be told from a new one; "+
					"give the list a listKey, or mark the whole list", markers.OnChange)
			}
		}
	})
}

// secretClasses returns the classes in which a hash covers a sensitive value. The values in no class count under "".
func secretClasses(root *model.Slot) map[string]bool {
	type state struct {
		node      *model.Node
		class     string
		sensitive bool
	}
	secret, seen := map[string]bool{}, map[state]bool{}
	var walk func(slot *model.Slot, above state)
	walk = func(slot *model.Slot, above state) {
		for _, s := range slot.Cases() {
			at := state{s.Node, cmp.Or(s.Class, above.class), above.sensitive || s.Sensitive}
			if s.Unhashed() && !s.AlwaysThere || seen[at] {
				continue
			}
			if seen[at] = true; at.sensitive {
				secret[at.class] = true
			}
			if s.Node.List.SecretKeys { // the keys name the items in the hash of each class
				for _, class := range append([]string{at.class}, s.Node.Classes...) {
					secret[class] = true
				}
			}
			for _, below := range hashedSlots(s.Node) {
				walk(below, at)
			}
		}
	}
	walk(root, state{})
	return secret
}

func hashedSlots(n *model.Node) []*model.Slot {
	return slices.DeleteFunc(n.Slots(), func(slot *model.Slot) bool {
		return slices.ContainsFunc(n.Fields, func(f *model.Field) bool { return f.Slot == slot && (f.Apart || f.OwnMetadata) })
	})
}

// classUse finds the onChange markers in a run's packages that no function reads.
type classUse struct {
	written []token.Position
	read    map[token.Position]bool
}

func (u *classUse) add(p *planner, roots []*model.Root) {
	for obj, rules := range p.parsed {
		for _, r := range rules {
			if r.Name == markers.OnChange && obj.Pkg() == p.pkg.Types {
				u.written = append(u.written, r.Pos)
			}
		}
	}
	for _, root := range roots {
		if readsClasses(root) {
			eachSpecSlot(root.Slot, func(s *model.Slot) {
				for _, at := range p.classRules[s] {
					u.read[at] = true
				}
			})
		}
	}
}

func (u *classUse) check(problems *diag.List) {
	for _, at := range u.written {
		if !u.read[at] {
			problems.Addf(at, "nothing reads this %s; write %s%s or %[2]s%[4]s above a selected type whose spec has the field, "+
				"or name the package that has one as well", markers.OnChange, markers.Prefix, markers.Changes, markers.Hash)
		}
	}
}
