// Package children knows which objects are the children of an owner, and prunes those that a pass no longer wants.
package children

import (
	"errors"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/owner"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/request"
)

// Alias is an alias whose objects may be children.
type Alias struct {
	Kind *request.Kind
	// Pruned says that Prune may delete objects of the kind.
	Pruned bool
	// HoldsData reports whether Prune must leave one object all the same. It is nil where the alias has the prune marker.
	HoldsData func(obj client.Object) bool
}

// Pass is one pass over the children of one owner. It is safe for concurrent use.
type Pass struct {
	Owner *owner.View

	tracker *Tracker
	aliases []Alias
	// label has what the labels of the owner's children have in common.
	label  record.Label
	family *family

	mu sync.Mutex
	// wanted has the label values of the children that this pass has asked for.
	wanted map[string]bool
	// kept has the namespaces that Keep was given, by kind and name.
	kept map[keptName][]string
}

type keptName struct {
	kind schema.GroupKind
	name string
}

// childID names an object, whatever its version and alias.
type childID struct {
	kind schema.GroupKind
	name client.ObjectKey
}

// Start starts a pass.
func (t *Tracker) Start(view *owner.View, aliases []Alias) *Pass {
	label := record.FamilyLabel(t.Manager.Name, view.GroupKind(), view.Seen)
	family := t.familyOf(label)
	if owner.Orphans(view.Seen) {
		family.orphaned.Store(true)
	}
	return &Pass{Owner: view, tracker: t, aliases: aliases, label: label, family: family, wanted: make(map[string]bool, family.size())}
}

func (p *Pass) labelOf(id childID) record.Label {
	return p.label.ForChild(id.kind, id.name, p.Owner.CanOwn(id.name.Namespace))
}

// Want notes that the pass asks for an object, and returns the label that makes it a child. It clears the namespace of a
// cluster-scoped object.
func (p *Pass) Want(kind *request.Kind, desired client.Object, dryRun bool) (record.Label, error) {
	known, err := p.kindOf(kind)
	if err != nil {
		return record.Label{}, err
	}
	switch scope, err := known.scope(p.tracker.Client.API); {
	case err != nil:
		return record.Label{}, err
	case scope == meta.RESTScopeNameRoot:
		desired.SetNamespace("")
	case scope == meta.RESTScopeNameNamespace && desired.GetNamespace() == "":
		return record.Label{}, errors.New("desired has no namespace")
	}

	id := childID{known.gvk.GroupKind(), client.ObjectKeyFromObject(desired)}
	child := p.family.member(id)
	if child.kind != kind {
		if child = (member{kind, p.labelOf(id).Value}); known.pruned && !dryRun && id.name.Name != "" {
			p.family.add(id, child)
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.wanted[child.label] = true
	return record.Label{Key: p.label.Key, Value: child.label}, nil
}

// Keep notes that the pass spares an object.
func (p *Pass) Keep(kind schema.GroupKind, key client.ObjectKey) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.kept == nil {
		p.kept = map[keptName][]string{}
	}
	name := keptName{kind, key.Name}
	p.kept[name] = append(p.kept[name], key.Namespace)
}

// keeps reports whether Keep was called for an object. Where either side has no namespace, the name is enough.
func (p *Pass) keeps(id childID) bool {
	return slices.ContainsFunc(p.kept[keptName{id.kind, id.name.Name}], func(namespace string) bool {
		return namespace == id.name.Namespace || namespace == "" || id.name.Namespace == ""
	})
}
