package reconcilegen

import (
	"slices"
	"strings"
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

// releaseDefaulted finds the released items in live where they have defaults that the record's keys lack. Only the generated
// code knows those. So live is merged into the released items: what that does not add is one of them.
func (c *call) releaseDefaulted(d *draft) {
	var lists []*layout.Path
	var only func(s *layout.Path, doc jsondoc.Doc, released record.Keys) jsondoc.Doc
	only = func(s *layout.Path, doc jsondoc.Doc, released record.Keys) jsondoc.Doc {
		switch {
		case !s.HoldsKeys():
			return doc
		case s.Has(layout.Set) && doc.IsListOfObjects() && d.released[s.Text()] != nil:
			lists = append(lists, s)
			return itemsOf(s, released[s.Text()], doc)
		}
		return s.Rewrite(doc, func(child *layout.Path, value jsondoc.Doc) jsondoc.Doc { return only(child, value, released) })
	}
	root, former := c.kind.root(), c.kind.shallow(nil)
	if doc := only(root, d.liveDoc, d.released); lists == nil || doc.Unmarshal(former) != nil {
		return
	}
	// The control shows that the merge adds an item at all.
	live, merged := layout.NewView(d.liveDoc), layout.NewView(c.mergedInto(former, d.live))
	control := layout.NewView(c.mergedInto(c.decode(only(root, d.liveDoc, nil)), d.live))
	for _, list := range lists {
		keys := d.released[list.Text()]
		list.Each(live.At(list), func(item *layout.Path, value jsondoc.Doc) {
			if merged.At(item) == jsondoc.Absent && control.At(item) != jsondoc.Absent {
				keys = append(keys, list.ItemKey(value))
			}
		})
		d.released[list.Text()] = record.SortedSet(keys)
	}
}

// itemsOf returns a list of items with the given keys. Without a listKey, each key is the item itself. Otherwise it is one
// of live's, less a key field that may have been left to its default.
func itemsOf(list *layout.Path, keys []string, live jsondoc.Doc) jsondoc.Doc {
	if list.Keys == nil {
		return jsondoc.Compact("[" + strings.Join(keys, ",") + "]")
	}
	var items []jsondoc.Doc
	for _, item := range live.Items() {
		for _, field := range list.Keys {
			bare := item.With(field, jsondoc.Absent)
			if _, found := slices.BinarySearch(keys, list.ItemKey(bare)); found && bare != item {
				items = append(items, bare)
			}
		}
	}
	return jsondoc.List(items)
}

// releases reports whether a change removes a key that desired has given up.
func (d *draft) releases(change diff.Change) bool {
	_, found := slices.BinarySearch(d.released[change.Parent.Text()], change.Name)
	return found && (change.Merged == jsondoc.Absent || change.IsSharedField() && change.IsUnset(change.Merged))
}
