// Package owner checks an owner before anything is written or deleted for it. A controller's view of an owner comes from a
// cache, so it may be outdated, and the owner may be on its way out.
package owner

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/expiring"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/request"
)

// patienceWithAView is for how long one version of an owner is refused as outdated before the server is asked. If that has
// the same version, its resourceVersions have started again, as after a move to another etcd.
const patienceWithAView = time.Minute

// Guard checks the owners of one Ensurer.
type Guard struct {
	Client *request.Client
	// refusedSince has the time at which a version of an owner was first found to be outdated.
	refusedSince expiring.Map[version, time.Time]
}

type version struct {
	uid             types.UID
	resourceVersion string
}

// Step is a write or a delete that is about to be made for an owner. An update has only the record.
type Step struct {
	// Record is that of the child, if it exists.
	Record record.Record
	// Creates says that an object is created, and Adopts that an existing one becomes the owner's.
	Creates, Adopts bool
	// Risky says that the garbage collector would not undo the step if the owner were gone, or that the step would undo
	// the collector's work.
	Risky bool
	// Prunes says that the step deletes or releases a child that the owner's spec no longer asks for.
	Prunes bool
}

// Check returns a conflict unless the step may be taken. Every write and every delete for an owner passes here.
func (v *View) Check(ctx context.Context, step Step) error {
	if err := v.checkVersion(ctx, step.Record); err != nil {
		return err
	}
	if err := v.checkDeletion(v.Seen, step); err != nil {
		return err
	}
	if !step.Adopts && !step.Risky && !step.Prunes || v.Seen.ResourceVersion == "" { // such an owner may never have been stored
		return nil
	}
	stored, err := v.read(ctx)
	switch {
	case err != nil:
		return err
	case stored == nil && step.Prunes: // the last pass over an owner may come after its end
		return nil
	case stored == nil:
		return v.conflict("the owner has been deleted; do not ensure its children any more")
	case v.hasNewerSpec(stored),
		step.Prunes && !(maps.Equal(stored.GetLabels(), v.Seen.Labels) && maps.Equal(stored.GetAnnotations(), v.Seen.Annotations)):
		return v.conflict("the owner has been modified since it was read; read it again")
	}
	return v.checkDeletion(stored, step)
}

// checkVersion refuses a view that is older than the one for which the child was last written.
func (v *View) checkVersion(ctx context.Context, rec record.Record) error {
	seen, written := v.Seen.ResourceVersion, rec.WrittenFor(v.Ref)
	if !request.Older(seen, written) {
		return nil
	}
	key := version{v.Seen.UID, seen}
	if since := v.guard.refusedSince.Load(key); since.IsZero() {
		v.guard.refusedSince.Put(key, time.Now())
	} else if time.Since(since) > patienceWithAView {
		if stored, err := v.read(ctx); err != nil || stored != nil && stored.GetResourceVersion() == seen {
			return err
		}
	}
	return v.conflict(fmt.Sprintf("the owner was read at resourceVersion %s, but its child was last written for %s; read it again", seen, written))
}

func (v *View) checkDeletion(owner metav1.Object, step Step) error {
	switch {
	case owner.GetDeletionTimestamp() == nil:
	case step.Adopts:
		return v.conflict("the owner is being deleted, so it adopts nothing; check its deletionTimestamp before you ensure its children")
	case step.Creates && (Orphans(owner) || slices.Contains(owner.GetFinalizers(), metav1.FinalizerDeleteDependents)):
		return v.conflict("the garbage collector is seeing to the owner's children, so none is created; check its deletionTimestamp before you ensure them")
	}
	return nil
}

func (v *View) conflict(why string) error { return request.Conflict(v.Ref.Kind, v.Ref.Name, why) }

// Latest returns the owner's metadata as the server gave it, or as it was seen if the server has not been asked or lacks it.
func (v *View) Latest() metav1.Object {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.stored != nil {
		return v.stored
	}
	return v.Seen
}

// Orphans reports whether an owner is being deleted with the orphan policy.
func Orphans(owner metav1.Object) bool {
	return owner.GetDeletionTimestamp() != nil && slices.Contains(owner.GetFinalizers(), metav1.FinalizerOrphanDependents)
}
