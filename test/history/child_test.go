package history

import apierrors "k8s.io/apimachinery/pkg/api/errors"

// switchOff has each manager make passes without the child: first a troubled one, and then a clean one.
func (h *history) switchOff() {
	h.logf("the child is switched off")
	before := h.observe()
	isChild := before != nil && !terminating(before) && !h.holdsData && len(h.written) > 0
	for _, m := range h.managers {
		for _, c := range []*call{{stale: h.chance(2), failAt: h.random.IntN(5), replyLost: h.chance(2)}, {}} {
			h.begin(c)
			pruned, err := m.Children(h.owner).Prune(h.ctx)
			h.logf("%s prunes (stale %t, failed %t): %d gone, stored %t, error %v", m.name, c.stale, c.failed, len(pruned), c.stored, err)
			h.check(refusalHasCause, err == nil || c.failed && apierrors.IsServiceUnavailable(err), "%v", err)
			h.check(onlyChildren, isChild || c.deleted == nil && !c.stored, "wrote to what is no child")
		}
	}
	after := h.observe()
	hidden := h.cacheFilters && before.Get(cacheLabel) == nil
	if isChild && hidden && after != nil { // a filter may hide a child for good, and the manual says so
		h.must(h.Client.Delete(h.ctx, object(after), inBackground))
	} else if isChild {
		h.check(noLeak, after == nil || terminating(after), "it is still there")
	}
	if isChild {
		h.heir = nil
	}
}
