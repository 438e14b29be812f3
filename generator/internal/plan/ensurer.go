package plan

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/embedded"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
	"github.com/reconcilegen/reconcile-gen/markers"
)

// childrenFile is the template whose names only a package with the children marker gets.
const childrenFile = "api/children.go"

func lifecycleOf(root *model.Root) embedded.Lifecycle {
	return embedded.Load().Lifecycles[shapes.QualifiedName(root.Decl.Type())]
}

func (p *planner) planEnsurer(roots []*model.Root) *model.Ensurer {
	e := &model.Ensurer{Roots: slices.DeleteFunc(slices.Clone(roots), func(root *model.Root) bool { return !root.Ensure })}
	if len(e.Roots) == 0 {
		if p.children.IsValid() && len(p.Problems) == 0 {
			p.Problems.Addf(p.children, "the package has no alias that children could ensure; write %s%s above one", markers.Prefix, markers.Ensure)
		}
		return nil
	}
	for _, d := range embedded.Load().Decls {
		for _, name := range d.Names {
			at, taken := p.pkg.Names[name]
			switch {
			case !token.IsExported(name) || !strings.HasPrefix(d.File, "api/") || d.File == childrenFile && !p.children.IsValid():
			case d.Receiver != "":
				p.checkMethod(d.Receiver + "." + name)
			case !taken:
				e.API = append(e.API, name)
			default:
				p.Problems.Addf(at, "%s clashes with the generated one of that name; rename it, or generate in another package", name)
			}
		}
	}
	for _, root := range e.Roots {
		p.checkEnsurerMethods(e, root)
		if status := root.StatusField(); status != nil {
			p.checkStatusLists(root, status, status.Slot, map[*model.Node]bool{})
		}
		if prune := p.prunes[root.Decl]; prune != nil && !p.children.IsValid() {
			p.Problems.Addf(prune.Pos, "prune has no effect without Children; write %s%s above the package clause", markers.Prefix, markers.Children)
		}
	}
	if p.children.IsValid() {
		p.checkMethod("Ensurer.Children")
		e.Children = p.planChildren(e.Roots)
	}
	return e
}

func (p *planner) checkEnsurerMethods(e *model.Ensurer, root *model.Root) {
	name := root.Decl.Name()
	if p.children.IsValid() {
		p.checkMethod("Children.Ensure" + name)
	}
	if !root.Status {
		return
	}
	p.checkMethod("Ensurer.Ensure" + name + "Status")
	for _, other := range e.Roots {
		if other.Decl.Name() == name+"Status" {
			p.Problems.Addf(other.Pos, "Ensure%sStatus would ensure both this alias and the status of %[1]s; rename one of them", name)
		}
	}
}

func (p *planner) checkMethod(name string) {
	if at, taken := p.pkg.Names[name]; taken {
		p.Problems.Addf(at, "%s clashes with the generated one of that name; rename or remove it", name)
	}
}

// planChildren groups the aliases by type. Nothing on an object says which alias made it, so one exempts them all.
func (p *planner) planChildren(roots []*model.Root) (children []*model.Child) {
	for _, root := range roots {
		i := slices.IndexFunc(children, func(c *model.Child) bool { return types.Identical(c.Aliases[0].Decl.Type(), root.Decl.Type()) })
		if i < 0 {
			i, children = len(children), append(children, &model.Child{})
		}
		children[i].Aliases = append(children[i].Aliases, root)
	}
	for _, child := range children {
		exempt := slices.IndexFunc(child.Aliases, func(root *model.Root) bool {
			if prune := p.prunes[root.Decl]; prune != nil {
				return prune.Off
			}
			return lifecycleOf(root).HoldsData
		})
		child.Pruned = exempt < 0
		for _, root := range child.Aliases {
			prune := p.prunes[root.Decl]
			if prune == nil || prune.Off {
				continue
			}
			if child.WithData = append(child.WithData, root); !child.Pruned {
				p.Notices.Addf(prune.Pos, "prune has no effect, as the alias %s exempts the same kind; mark that prune too", child.Aliases[exempt].Decl.Name())
			}
		}
	}
	return children
}

// checkStatusLists points out the preserved lists in a status from which Ensure cannot remove its own items, since
// managedFields take such a list as a whole.
func (p *planner) checkStatusLists(root *model.Root, in *model.Field, slot *model.Slot, seen map[*model.Node]bool) {
	slot = slot.Base()
	n := slot.Node.Target()
	if slot.Ignore {
		return
	}
	if n.Keep && n.List.Pairing == model.ByKey && !slot.KeyedOnServer && !root.Builtin {
		p.Notices.Addf(root.Pos, "Ensure%sStatus cannot remove an item that it has set from %q, as the API server does not track the items of that list; "+
			"write +listType=map and +listMapKey=%s above the field", root.Decl.Name(), in.JSON, n.List.Keys[0].Name)
	}
	if seen[n] {
		return
	}
	seen[n] = true
	for _, f := range n.Fields {
		p.checkStatusLists(root, f, f.Slot, seen)
	}
	if n.Elem != nil {
		p.checkStatusLists(root, in, n.Elem, seen)
	}
}
