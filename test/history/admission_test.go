package history

import (
	"fmt"
	"sync/atomic"

	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

// rule is what a webhook does to one field while it is on.
type rule struct {
	on atomic.Bool
	// everyWrite is false for a rule that acts at creation only.
	everyWrite, fresh, whereMissing, drops bool
	count                                  atomic.Int64
}

func (h *history) newRule(f field) *rule {
	r := &rule{fresh: h.chance(2), whereMissing: f.optional && h.chance(2)}
	r.drops = f.optional && !r.whereMissing && h.chance(4)
	// A webhook that rewrote what the server freezes would make every update fail.
	r.everyWrite = (f.frozen == nil || f.marked) && h.chance(2)
	r.on.Store(!f.plain && h.chance(3))
	return r
}

func (r *rule) String() string {
	return fmt.Sprintf("on=%t everyWrite=%t fresh=%t whereMissing=%t drops=%t", r.on.Load(), r.everyWrite, r.fresh, r.whereMissing, r.drops)
}

// actsOnUpdates reports whether any update may change the field.
func (r *rule) actsOnUpdates() bool { return r.on.Load() && r.everyWrite }

// admit is the webhook.
func (h *history) admit(obj cases.Document, create bool) cases.Edits {
	edits := cases.Edits{}
	if obj["kind"] != h.blank["kind"] { // a ReplicaSet is named after its Deployment
		return edits
	}
	if h.queued && create {
		edits["/spec/suspend"] = true
	}
	for _, f := range h.state {
		switch r := f.rule; {
		case !r.on.Load(), !create && !r.everyWrite, r.whereMissing && obj.Get(f.pointer) != nil:
		case r.drops:
			edits[f.pointer] = nil
		case r.fresh:
			edits[f.pointer] = f.value(2001 + 2*int(r.count.Add(1))) // odd, so that no quantity is respelt
		default:
			edits[f.pointer] = f.value(2001)
		}
	}
	return edits
}
