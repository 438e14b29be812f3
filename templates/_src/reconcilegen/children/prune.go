package children

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/owner"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/request"
)

// pruneTries is how often an object is read and judged, if others keep writing to it in between.
const pruneTries = 3

// Prune deletes or releases the children that the pass has not asked for, and returns those that it deleted.
func (p *Pass) Prune(ctx context.Context, dryRun bool) (pruned []client.Object, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	found, listErr := p.search(ctx, p.Owner.Seen.DeletionTimestamp != nil)
	if len(found.candidates) == 0 {
		return nil, listErr
	}
	if err := p.checkOwner(ctx, found.candidates); err != nil {
		return nil, fmt.Errorf("nothing is deleted: %w", err)
	}
	if !found.last && p.Owner.Latest().GetDeletionTimestamp() != nil {
		found, listErr = p.search(ctx, true)
	}
	// Once the garbage collector has removed the orphan finalizer, the references that it took away are all that shows the policy.
	if owner.Orphans(p.Owner.Latest()) || found.detached && !found.attached {
		p.family.orphaned.Store(true)
	}

	errs := []error{listErr}
	for _, id := range slices.SortedFunc(maps.Keys(found.candidates), func(a, b childID) int {
		return cmp.Or(cmp.Compare(a.kind.String(), b.kind.String()), cmp.Compare(a.name.String(), b.name.String()))
	}) {
		target := p.object(found.candidates[id].kind, id.name)
		deleted, again, err := p.pruneChild(ctx, target, id, dryRun)
		for tries := 1; again && tries < pruneTries; tries++ {
			deleted, again, err = p.pruneChild(ctx, target, id, dryRun)
		}
		if err != nil && !isGone(err) { // one that is stuck must not hold up the others
			errs = append(errs, fmt.Errorf("%s %q: %w", id.kind.Kind, target.Name(), err))
			continue
		}
		if deleted != nil {
			pruned = append(pruned, deleted)
		}
		if !dryRun {
			p.family.remove(id)
		}
	}
	return pruned, errors.Join(errs...)
}

// checkOwner refuses the whole pass if its view of the owner is outdated. The cached children may show that with no request.
func (p *Pass) checkOwner(ctx context.Context, candidates map[childID]candidate) error {
	for id, c := range candidates {
		if target := p.object(c.kind, id.name); c.cached == nil && target.CacheFilled() {
			c.cached, _ = target.ReadCached(ctx) // an empty object shows nothing, and pruneChild checks the server's
		}
		if c.cached != nil {
			if err := p.Owner.Check(ctx, owner.Step{Record: p.tracker.Manager.Read(c.cached)}); err != nil {
				return err
			}
		}
	}
	return p.Owner.Check(ctx, owner.Step{Prunes: true})
}

// pruneChild acts on an object as the server has it, and returns it if it deleted it. again says that someone wrote in between.
func (p *Pass) pruneChild(ctx context.Context, target request.Object, id childID, dryRun bool) (deleted client.Object, again bool, err error) {
	obj, err := target.Read(ctx)
	if err != nil {
		return nil, false, err
	}
	known, err := p.kindOf(target.Kind)
	if err != nil {
		return nil, false, err
	}
	ties := p.tiesOf(target.Kind, known, id, obj)
	if ties.action() == leave {
		p.tracker.spared.Put(p.labelOf(id), obj.GetResourceVersion())
		return nil, false, nil
	}
	if err := p.Owner.Check(ctx, owner.Step{Record: p.tracker.Manager.Read(obj), Prunes: true}); err != nil {
		return nil, false, err
	}
	if !dryRun { // first, as a write can succeed and yet return an error
		p.tracker.Pruned.Put(p.labelOf(id), true)
	}
	if ties.action() == release {
		err = p.release(ctx, target, obj, ties, dryRun)
	} else if err = target.Delete(ctx, obj, metav1.DeletePropagationBackground, dryRun); err == nil {
		deleted = obj
	}
	return deleted, apierrors.IsConflict(err), err
}

// release removes what ties a child to the owner. Where only other managers are left, this one's entry goes too, with its
// labels, annotations and finalizers. Keys further in stay, or pods would restart.
func (p *Pass) release(ctx context.Context, target request.Object, obj client.Object, ties ties, dryRun bool) error {
	manager, ref := p.tracker.Manager, p.Owner.Ref
	rec, keepRef := manager.Read(obj), ties.sameOwner
	for name, entry := range rec.Managers {
		keepRef = keepRef || name != manager.Name && entry.ListsOwner(ref)
	}
	own, gone := rec.Own().WithoutOwner(ref), record.Keys{}
	if ties.managed && !ties.sameManager {
		own = record.Entry{}
		released := rec.Released(nil)
		for _, path := range []string{"metadata.labels", "metadata.annotations", "metadata.finalizers"} {
			gone[path] = released[path]
		}
	}
	from, next := jsondoc.EncodeValue(obj), target.Kind.Shallow(nil)
	less := gone.Remove(target.Kind.Layout.Root(), from, func(*layout.Path, jsondoc.Doc) bool { return false })
	if err := less.Unmarshal(next); err != nil {
		return err
	}
	if !keepRef {
		next.SetOwnerReferences(slices.DeleteFunc(next.GetOwnerReferences(), func(other metav1.OwnerReference) bool { return owner.Same(other, ref) }))
	}
	delete(rec.Labels, p.label.Key)
	record.Set(next, rec.WithOwnerVersion(ref, p.Owner.Seen.ResourceVersion).WithoutPastOwners(next).Next(own, next), rec.Labels)
	_, err := target.Patch(ctx, request.Edit{From: from, To: jsondoc.EncodeValue(next), Next: next, DryRun: dryRun})
	return err
}
