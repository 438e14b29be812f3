package reconcilegen

import (
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
)

// A status has no record. That this manager once set a condition, an item or a shared field shows in managedFields.

// sumStatusKeys stands for the keys that live and desired have in the preserved parts of their status. It is zero if they are the same.
func (c *call) sumStatusKeys(live client.Object) uint64 {
	have, want := KeySum{seed: c.ensurer.memory.seed}, KeySum{seed: c.ensurer.memory.seed}
	c.kind.keys(&have, live)
	if c.kind.keys(&want, c.desired); have == want {
		return 0
	}
	have.add(want.sum)
	return have.sum
}

// withoutOwnItems returns live without the shared fields and the items of preserved lists that desired lacks, and that only this manager has set.
func (c *call) withoutOwnItems(live client.Object, doc jsondoc.Doc) client.Object {
	owners, desired := c.readOwners(live, c.ensurer.manager.Empty(), doc, jsondoc.Absent), layout.NewView(c.encode(c.desired))
	removed := false
	var drop func(s *layout.Path, value jsondoc.Doc) jsondoc.Doc
	drop = func(s *layout.Path, value jsondoc.Doc) jsondoc.Doc {
		item := s.IsItem() && s.Parent.Has(layout.Preserved) && !s.Has(layout.Stays)
		switch {
		case (item || s.Has(layout.Shared) && !s.IsItem() && !s.HoldsValue(value, layout.Stays)) && s.IsUnset(desired.At(s)) && owners.OnlySelf(s):
			removed = true
			return jsondoc.Absent
		case s.HoldsKeys():
			return s.Rewrite(value, drop)
		}
		return value
	}
	if doc = drop(c.kind.root(), doc); removed {
		return c.decode(doc)
	}
	return live
}
