package reconcilegen

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/owner"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
)

// ownerViews returns all owners of the call.
func (c *call) ownerViews() []*owner.View {
	if c.views != nil {
		return c.views
	}
	if c.parent != nil {
		c.views = append(c.views, c.parent)
	}
	for _, obj := range append([]client.Object{c.controller}, c.sharers...) {
		if obj == nil {
			continue
		}
		view, err := c.ensurer.owners.View(obj)
		if c.failed = cmp.Or(c.failed, err); err == nil && (c.parent == nil || !owner.Same(view.Ref, c.parent.Ref)) {
			c.views = append(c.views, view)
		}
	}
	return c.views
}

// authorize checks each owner before a write or a delete. live is nil for a creation.
func (c *call) authorize(ctx context.Context, live client.Object, step owner.Step) error {
	for _, view := range c.ownerViews() {
		step := step
		if live != nil {
			step.Adopts = c.adopts(view, live, step.Record)
		} else {
			// A child that has vanished may have been collected, while the cache does not show the owner's deletion yet.
			step.Risky = c.existed() || !view.CanOwn(c.given.GetNamespace())
		}
		if err := view.Check(ctx, step); err != nil {
			return err
		}
	}
	return c.failed
}

// checkOwnerVersions is the part of authorize that sends no request. It comes before any dry run.
func (c *call) checkOwnerVersions(ctx context.Context, rec record.Record) error {
	for _, view := range c.ownerViews() {
		if err := view.Check(ctx, owner.Step{Record: rec}); err != nil {
			return err
		}
	}
	return nil
}

// adopts reports whether a write would make an existing object the owner's.
func (c *call) adopts(view *owner.View, live client.Object, rec record.Record) bool {
	return view.CanOwn(c.given.GetNamespace()) && owner.Index(live.GetOwnerReferences(), view.Ref) < 0 || view == c.parent && !rec.Has(c.label)
}

// adoptsForDeletedOwner reports whether a write would give the object to an owner that is being deleted.
func (c *call) adoptsForDeletedOwner(live client.Object, rec record.Record) bool {
	return slices.ContainsFunc(c.ownerViews(), func(view *owner.View) bool {
		return view.Seen.DeletionTimestamp != nil && c.adopts(view, live, rec)
	})
}

// checkStranger refuses an object that has the name of a child, and nothing else to show that it is one.
func (c *call) checkStranger(live client.Object, rec record.Record) error {
	views, wanted := c.ownerViews(), c.given.GetLabels()
	if views == nil || c.adopt || rec.Text != "" || rec.Has(c.label) ||
		slices.ContainsFunc(views, func(view *owner.View) bool { return owner.Index(live.GetOwnerReferences(), view.Ref) >= 0 }) ||
		len(wanted) > 0 && labels.SelectorFromValidatedSet(wanted).Matches(labels.Set(live.GetLabels())) {
		return nil
	}
	return errors.New("an object of that name exists and may be someone else's, so it is left as it is: it has no ownership annotation, " +
		"no reference to the owner and not all of desired's labels; choose another name, or pass WithAdoption() to take it over")
}
