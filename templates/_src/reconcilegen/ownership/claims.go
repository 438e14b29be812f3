package ownership

import (
	"cmp"
	"slices"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/diff"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
)

// Claim is what managedFields say about one difference.
type Claim struct {
	Owner Owner
	// Manager is the owner's name in managedFields, and Peer its entry in the record if it is a Peer.
	Manager string
	Peer    record.Entry
	// Ambiguous says that the claim does not prove who made this very difference.
	Ambiguous bool
	// Partial says that desired lacks the value, and that another client has set only some of it. Edit says that this
	// client surely did not add the value itself. Otherwise the rest may be defaults that the server filled in.
	Partial, Edit bool
}

// precedence orders the owners of one value, the weightiest last.
var precedence = []Owner{Untracked, Self, Peer, Author, Other}

// Of returns the weightiest claim on a difference. One that names its path outweighs one that ends above it.
func (o *Owners) Of(change diff.Change) Claim {
	if !o.Tracked() || o.Restored {
		return Claim{Owner: Untracked, Ambiguous: true}
	}
	var best *fieldSet
	var bestClaim jsondoc.Doc
	above := false
	for _, set := range o.entries {
		claim, whole := set.at(change.Path, o.views)
		if claim == jsondoc.Absent {
			continue
		}
		// Two share a single value only if the second applied what the first had set.
		shared := best != nil && claim.IsEmpty() && bestClaim.IsEmpty() && (set.applied() || best.applied())
		if best == nil || above && !whole || above == whole && outweighs(set, best) != shared {
			best, bestClaim, above = set, claim, whole
		}
	}
	if best == nil {
		return o.unclaimed()
	}
	claim := Claim{Owner: best.owner, Manager: best.Manager, Peer: best.peer}
	switch {
	case change.Order: // nobody owns an order, so only an object that was never updated tells
		claim.Ambiguous = o.obj.GetGeneration() != 1
	case best.ensured() && best.Subresource != "": // that write had no record, so the digests may be older
		claim.Ambiguous = true
	case best.ensured() && above:
		if change.IsItem() && change.Parent.Has(layout.Granular) && change.Live == jsondoc.Absent {
			if _, inAtomic := best.at(change.Parent, o.views); !inAtomic { // another client has removed all our items
				return o.unclaimed()
			}
		}
	case best.ensured():
		live, merged := o.asListed(best, change)
		claim.Ambiguous = !live.IsNull() && !covers(change.Path, bestClaim, merged, false)
	default:
		claim.Ambiguous = above || change.Merged.IsNull() && o.appliedExport(best)
	}
	if best.owner == Other && !above && change.Merged == jsondoc.Absent && change.Live.IsObject() && !bestClaim.IsEmpty() {
		claim.Partial, claim.Edit = o.editsMutation(change)
	}
	return claim
}

// asListed returns the two values of a change as an entry sees them. A Service's port that has lost its name is two
// changes here, and one item in managedFields.
func (o *Owners) asListed(set *fieldSet, change diff.Change) (live, merged jsondoc.Doc) {
	if !change.IsItem() {
		return change.Live, change.Merged
	}
	keys := set.below(change.Parent, o.views).keys
	if !slices.ContainsFunc(change.Parent.Keys, func(key string) bool { return !slices.Contains(keys, key) }) {
		return change.Live, change.Merged
	}
	key := layout.KeyOf(keys, cmp.Or(change.Live, change.Merged))
	find := func(view *layout.View) jsondoc.Doc {
		for _, item := range view.At(change.Parent).Items() {
			if layout.KeyOf(keys, item) == key {
				return item
			}
		}
		return jsondoc.Absent
	}
	return cmp.Or(change.Live, find(o.views[0])), cmp.Or(change.Merged, find(o.views[1]))
}

// editsMutation says whether other clients have only edited a value that nobody created. An applier claims each item
// that it names, whether it was there or not.
func (o *Owners) editsMutation(change diff.Change) (maybe, surely bool) {
	surely = true
	for _, set := range o.entries {
		switch claim, _ := set.at(change.Path, o.views); {
		case claim == jsondoc.Absent:
		case set.owner == Other && set.applied():
			surely = false
		case created(claim):
			return false, false
		}
	}
	return surely || holdsValue(change.Path, o.WithoutEdits(change.Path, change.Live, layout.NewView(jsondoc.Absent))), surely
}

func outweighs(a, b *fieldSet) bool {
	return slices.Index(precedence, a.owner) > slices.Index(precedence, b.owner)
}

// unclaimed proves nothing if an entry is in another API version, where the field may have another name. What a copy lacks,
// its maker may have left out, or admission may have dropped.
func (o *Owners) unclaimed() Claim {
	version := o.obj.APIVersion()
	if slices.ContainsFunc(o.entries, func(set *fieldSet) bool { return set.APIVersion != version }) {
		return Claim{Owner: Untracked, Ambiguous: true}
	}
	return Claim{Owner: Nobody, Ambiguous: o.Replaced}
}

// appliedExport reports whether a client has applied values that were there already. It then also owns what admission added.
func (o *Owners) appliedExport(applier *fieldSet) bool {
	return applier.applied() && slices.ContainsFunc(o.entries, func(set *fieldSet) bool {
		return set.ensured() && sharesValue(applier.fields, set.fields, jsondoc.Absent)
	})
}

// WithoutEdits returns a live value in which each part that another client has set is as in original, or gone.
func (o *Owners) WithoutEdits(s *layout.Path, live jsondoc.Doc, original *layout.View) jsondoc.Doc {
	return s.Rewrite(live, func(child *layout.Path, value jsondoc.Doc) jsondoc.Doc {
		edited := false
		for _, set := range o.entries {
			claim, _ := set.at(child, o.views)
			switch {
			case set.owner != Other || claim == jsondoc.Absent || child.IsKey():
			case claim.IsEmpty(), child.Has(layout.Opaque), created(claim) && child.IsItem():
				return original.At(child)
			default:
				edited = true
			}
		}
		if edited {
			if value = o.WithoutEdits(child, value, original); value.IsEmpty() || value == jsondoc.EmptyList {
				return original.At(child)
			}
		}
		return value
	})
}

// holdsValue reports whether an object has any value that is not zero, beside the keys of an item.
func holdsValue(s *layout.Path, doc jsondoc.Doc) (found bool) {
	s.Each(doc, func(child *layout.Path, value jsondoc.Doc) {
		found = found || !child.IsKey() && !value.IsZero() && !value.IsEmpty()
	})
	return found
}
