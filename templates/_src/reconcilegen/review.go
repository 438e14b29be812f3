package reconcilegen

import (
	"cmp"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/decision"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/diff"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/ownership"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
)

// review gathers the evidence on a draft's changes.
type review struct {
	// call is not embedded, as each of its methods would be compiled twice more.
	call *call
	*draft
	owners *ownership.Owners
	facts  decision.Facts
	// claims and evidence have one entry for each change, and so has blamed, with the errors that refuse it.
	claims   []ownership.Claim
	evidence []decision.Evidence
	blamed   []field.ErrorList
	// stripped says that a cache seems to have taken something from the object.
	stripped bool
	// sameMeaning says that the memory is about this object and this desired, and recalled that it knows every difference.
	sameMeaning, recalled bool
	// unproved says that the record lacks what admission did in our last write.
	unproved bool
	// created is the reply to the dry run of a creation.
	created *dryRunReply

	// next is the object in which the changes that are not kept are overwritten, and refusals is why it may not be sent.
	kept     []bool
	next     client.Object
	refusals field.ErrorList
}

// review collects the evidence that costs no request.
func (c *call) review(d *draft) *review {
	r := &review{call: c, draft: d, owners: c.readOwners(d.read, d.record, d.liveDoc, d.mergedDoc), next: d.live, recalled: true}
	known := c.cached.about(d.read)
	r.stripped, r.unproved = !c.fromServer && d.read.GetUID() != "" && r.owners.LooksStripped(), known && c.cached.unproved
	if len(d.changes) == 0 {
		r.unproved = r.unproved && (r.stripped || r.owners.Restored) // no mutation is left to prove
		return r
	}
	lifecycle := &c.kind.lifecycle
	r.sameMeaning = known && c.cached.meaning == c.meaning()
	r.facts = decision.Facts{
		Written: d.record.Own().Current(), Restored: r.owners.Restored, Replaced: r.owners.Replaced,
		Sealed: lifecycle.Sealed(d.live), SealedByDesired: lifecycle.Sealed(c.desired),
	}
	if r.stripped && known {
		r.facts.Restored, r.facts.Replaced = r.facts.Restored || c.cached.restored, r.facts.Replaced || c.cached.replaced
	}
	if c.recreate != nil {
		r.facts.MayRecreate, r.facts.NoCreate, r.facts.HoldsData = true, c.noCreate, c.kind.holdsData(d.live)
		r.facts.Shared = c.kind.root().Has(layout.Shared)
		r.facts.TakesClaims = lifecycle.DeletesClaims(d.live) && *c.recreate != metav1.DeletePropagationOrphan
	}
	for _, change := range d.changes {
		claim := r.owners.Of(change)
		e := r.gather(change, claim)
		if r.recalled = r.recall(change, claim, &e) && r.recalled; r.noServer() {
			e.OnCreate, e.OnUpdate, e.WithChange = decision.NoAnswer, decision.NoAnswer, decision.NoAnswer
		}
		r.claims, r.evidence = append(r.claims, claim), append(r.evidence, e)
	}
	// A refusal that is only remembered justifies no deletion.
	if r.noServer() || r.recalled && c.recreate == nil && c.cached.serverRefused && c.cached.version == d.read.GetResourceVersion() {
		r.facts.Server = decision.ServerRefuses
	}
	return r
}

func (c *call) readOwners(obj client.Object, rec record.Record, live, merged jsondoc.Doc) *ownership.Owners {
	return ownership.Read(ownership.Object{
		Object: obj, Root: c.kind.root(), Manager: c.ensurer.manager, Record: rec, Status: c.kind.status, Live: live, Merged: merged,
		APIVersion: sync.OnceValue(func() string {
			gvk, err := c.object().GroupVersionKind()
			c.failed = cmp.Or(c.failed, err)
			return gvk.GroupVersion().String()
		}),
	})
}

// noServer reports whether dry runs are of no use. No server is behind an object without a UID, and one that is being
// deleted needs no verdict.
func (r *review) noServer() bool {
	return r.read.GetUID() == "" || r.read.GetDeletionTimestamp() != nil
}

func (r *review) gather(change diff.Change, claim ownership.Claim) decision.Evidence {
	now, lifecycle := r.call.sums(), &r.call.kind.lifecycle
	e := decision.Evidence{
		Wanted: r.call.wants(change), History: r.record.History(change, now),
		Owner: claim.Owner, Ambiguous: claim.Ambiguous,
		Marked: change.NearestMarker() != nil && !r.narrowed(change), Sensitive: now.Hides(change), Provenance: lifecycle.Provenance(change.Text()),
	}
	if claim.Owner == ownership.Peer {
		switch claim.Peer.History(change, now) {
		case record.Unchanged: // it sent what desired has, so admission has answered that
			e.Owner, e.History = ownership.Self, record.Unchanged
		case record.Changed, record.Unproved:
		default:
			e.Ambiguous = true
		}
	}
	if claim.Owner == ownership.Nobody && !e.Wanted && r.record.AnyUnchanged(change, now) { // admission has answered a write without it
		e.History = record.Unchanged
	}
	if e.Sensitive && r.record.Proves(r.prover(), change) {
		e.History = record.Proved
	}
	if change.Text() == lifecycle.Expandable(r.live) {
		e.Size, e.Larger = true, jsondoc.Exceeds(change.Live, change.Merged)
	}
	if e.Size || change.Has(layout.Immutable) && (e.History == record.Changed || e.History == record.ChangedNearby) {
		e.Untouched = r.record.History(change, r.sumLive()) == record.Unchanged
	}
	if r.releases(change) {
		e.History, e.Wanted, e.Untouched = record.Changed, true, e.Untouched || e.Owner != ownership.Other
	}
	e.InsideMutation = claim.Partial && e.History != record.Changed
	return e
}

// wants reports whether desired has a value at a change. In a built-in kind an empty list is none, and neither is a zero that
// even an empty object has, such as a StatefulSet's serviceName. The server gives those to no field manager.
func (c *call) wants(change diff.Change) bool {
	builtin := c.kind.base.Builtin
	if !change.Merged.IsZero() {
		return !builtin || change.Merged != jsondoc.EmptyList
	}
	spelt := c.sums().Has(change) || c.sums().Hides(change) && !change.Merged.IsNull()
	return spelt && (!builtin || layout.NewView(c.encode(c.kind.shallow(nil))).At(change.Path).IsNull())
}

func (r *review) sumLive() *record.Sums { return r.call.sumLive(r.draft) }

// decide returns the decision on the evidence so far, and sets next to the object that it calls for.
func (r *review) decide() decision.Decision {
	if r.blamed == nil && len(r.changes) > 0 {
		r.findImmutable()
	}
	for {
		decided, kept := decision.Decide(r.facts, r.evidence), make([]bool, len(r.changes))
		for i, d := range decided.Differences {
			kept[i] = d.Kept()
		}
		if slices.Equal(kept, r.kept) {
			return decided
		}
		r.kept = kept
		r.findFollowers(decided)
		r.next, r.refusals, r.facts.Contested = r.live, nil, false
		if slices.Contains(kept, false) {
			r.next, r.refusals, r.facts.Contested = r.try(func(i int) bool { return !kept[i] })
		}
		r.facts.Forbidden, r.facts.Limited = len(r.refusals) > 0, slices.ContainsFunc(r.refusals, r.byLimit)
	}
}

// target returns the value that overwrites a change. Where another client has edited a value that admission added, only
// the edit is undone, by what a dry run has there.
func (r *review) target(i int) jsondoc.Doc {
	change, claim := r.changes[i], r.claims[i]
	switch {
	case claim.Owner != ownership.Other || change.Merged != jsondoc.Absent || r.evidence[i].History == record.Changed:
	case r.created != nil && r.created.view.At(change.Path).IsObject():
		return r.owners.WithoutEdits(change.Path, change.Live, r.created.view)
	case claim.Edit:
		return r.owners.WithoutEdits(change.Path, change.Live, layout.NewView(jsondoc.Absent))
	}
	return change.Merged
}
