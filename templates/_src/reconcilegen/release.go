package reconcilegen

import (
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/diff"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/ownership"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
)

// withoutReleased returns live without the keys that desired has given up. A shared one stays if another has set it too,
// or has changed it since. managedFields decide that, as they do for server-side apply, or else the record's digest does.
func (c *call) withoutReleased(d *draft) jsondoc.Doc {
	owners := sync.OnceValue(func() *ownership.Owners { return c.readOwners(d.read, d.record, d.liveDoc, jsondoc.Absent) })
	// A child that is older than its record was made by this very controller, before it used Ensure.
	controlled := metav1.GetControllerOfNoCopy(c.desired) != nil
	return d.released.Remove(c.kind.root(), d.liveDoc, func(s *layout.Path, value jsondoc.Doc) bool {
		held, unsure := owners().HeldByOthers(s, controlled)
		if d.leftToOthers = d.leftToOthers || held; s.IsItem() { // it goes whole, since what others have set in it may be invalid without the rest
			return held
		}
		return held || s.HoldsValue(value, layout.Stays) || unsure && d.record.History(diff.Change{Path: s}, c.sumLive(d)) == record.Changed
	})
}

// releaseDerived gives up the shared defaults that were made from a value which desired changes.
func (c *call) releaseDerived(d *draft) {
	root := c.kind.root()
	if c.kind.lifecycle.ClearDerived == nil || !root.Has(layout.Shared) && !root.LeadsTo(layout.Shared) {
		return
	}
	cleared := clone(d.live)
	c.kind.lifecycle.ClearDerived(cleared, c.desired)
	for _, change := range diff.Changes(root, d.liveDoc, c.encode(cleared)) {
		if change.IsSharedField() {
			d.released[change.Parent.Text()] = record.SortedSet(append(d.released[change.Parent.Text()], change.Name))
		}
	}
}

// releases reports whether a change removes a key that desired has given up.
func (d *draft) releases(change diff.Change) bool {
	_, found := slices.BinarySearch(d.released[change.Parent.Text()], change.Name)
	return found && (change.Merged == jsondoc.Absent || change.IsSharedField() && change.IsUnset(change.Merged))
}
