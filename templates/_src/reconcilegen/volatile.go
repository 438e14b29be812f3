package reconcilegen

import (
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/diff"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
)

// refreshed returns next, to which live is about to change, with desired's volatile values. No decision sees those, so
// they cause no write. Nor do they cause a refusal: if an update rule forbids them, live's stay.
func (c *call) refreshed(live, next client.Object) client.Object {
	root := c.kind.root()
	if !root.LeadsTo(layout.Volatile) {
		return next
	}
	doc, fresh := c.encode(next), clone(next)
	kept := c.differences(next, doc, c.desired)
	c.kind.refresh(fresh, c.desired)
	fresh = c.decode(diff.Blend(root, doc, c.encode(fresh), func(change diff.Change) jsondoc.Doc {
		return change.LiveIf(kept.Touches(change))
	}))
	if len(c.kind.validate(live, fresh)) > len(c.kind.validate(live, next)) {
		return next
	}
	return fresh
}
