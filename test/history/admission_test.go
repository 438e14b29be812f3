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
	// skipsDryRuns and byName hide the rule from every dry run, and from one under another name.
	skipsDryRuns, byName bool
	count                atomic.Int64
}

func (h *history) newRule(f field) *rule {
	r := &rule{fresh: h.chance(2), whereMissing: f.optional && h.chance(2)}
	r.drops = f.optional && !r.whereMissing && h.chance(4)
	// A webhook that rewrote what the server keeps immutable would make every update fail.
	r.everyWrite = (f.immutable == nil || f.marked) && h.chance(2)
	r.skipsDryRuns, r.byName = h.twist(4), h.twist(4)
	r.on.Store(!f.plain && h.chance(3))
	return r
}

func (r *rule) String() string {
	return fmt.Sprintf("on=%t everyWrite=%t fresh=%t whereMissing=%t drops=%t skipsDryRuns=%t byName=%t",
		r.on.Load(), r.everyWrite, r.fresh, r.whereMissing, r.drops, r.skipsDryRuns, r.byName)
}

// actsOnUpdates reports whether any update may change the field.
func (r *rule) actsOnUpdates() bool { return r.on.Load() && r.everyWrite }

// showsOnCreate reports whether the rule acts on a dry-run create, which has another name.
func (r *rule) showsOnCreate() bool { return r.on.Load() && !r.skipsDryRuns && !r.byName }

// fixedValue is the number of what a rule sets, unless it sets a fresh value each time.
const fixedValue = 2001

// dryRunGives reports whether some dry run of desired gives exactly a value, and whether a dry-run create does.
func (f *fieldState) dryRunGives(value cases.Value) (some, create bool) {
	r := f.rule
	gives := r.drops && value == nil || !r.drops && !r.fresh && same(value, f.value(fixedValue))
	if !gives || !r.on.Load() || r.skipsDryRuns || r.whereMissing && f.desired != nil {
		return false, false
	}
	return r.showsOnCreate() || r.everyWrite, r.showsOnCreate()
}

// outage restarts a manager and changes its label while the webhook is down. With failurePolicy Ignore, the server then
// admits every request as it is.
func (h *history) outage(m *manager) {
	h.logf("the webhook is down")
	for _, f := range h.state {
		defer f.rule.on.Store(f.rule.on.Swap(false))
	}
	h.restart(m)
	_ = h.ensure(m, &call{})
	m.label++
	_ = h.ensure(m, &call{})
	h.logf("the webhook is back")
}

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
		case r.skipsDryRuns && h.dryRun.Load(), r.byName && obj.Get("/metadata/name") != h.blank.Get("/metadata/name"):
		case r.drops:
			edits[f.pointer] = nil
		case r.fresh:
			edits[f.pointer] = f.value(fixedValue + 2*int(r.count.Add(1))) // odd, so that no quantity is respelt
		default:
			edits[f.pointer] = f.value(fixedValue)
		}
	}
	return edits
}
