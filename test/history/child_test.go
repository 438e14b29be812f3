package history

import (
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

var childPromises = []string{onlyChildren, noLeak, outdatedUndoesNothing, strangerIsRefused, deleteHasCause, settles}

// parent is the owner of a history's object. It has a new version for each change of desired.
type parent struct {
	versions []parentVersion
	// writtenFor is the index of the version for which the child was last written.
	writtenFor int
}

type parentVersion struct {
	*corev1.ConfigMap
	desired cases.Document
}

func (p *parent) latest() *corev1.ConfigMap { return p.versions[len(p.versions)-1].ConfigMap }

// playChild makes the object a child, which is switched off now and then.
func playChild(s *script) {
	h := newHistory(s, "child", rareChildSeeds)
	h.parent = &parent{}
	h.play()
}

// changeParent creates or updates the owner, as the cause of what desired is now.
func (h *history) changeParent() {
	owner := &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: h.namespace, Name: fmt.Sprint("owner-", h.seed)},
		Data:       map[string]string{"version": fmt.Sprint(len(h.parent.versions))},
	}
	if h.parent.versions == nil {
		h.must(h.Client.Create(h.ctx, owner))
	} else {
		h.must(h.Client.Update(h.ctx, owner))
	}
	h.parent.versions = append(h.parent.versions, parentVersion{owner, h.desired(nil)})
}

// takeChildsTurn follows each turn of a child's history.
func (h *history) takeChildsTurn() {
	if h.chance(10) {
		h.switchOff()
	}
	if h.parent.writtenFor == 0 || !h.twist(6) {
		return
	}
	if live := h.read(); live != nil && !terminating(live) { // once it is gone, nothing says what it was written for
		h.ensureOutdated(pick(h.twists, h.managers), h.parent.versions[h.twists.IntN(h.parent.writtenFor)])
	}
}

// callAside makes one call with an Ensurer of its own, which must store nothing.
func (h *history) callAside(promise string, m *manager, version parentVersion, opts ...kinds.EnsureOption) error {
	c := &call{}
	h.begin(c)
	desired := h.typed(h.apply(version.desired, cases.Edits{m.labelPointer(): word(m.label)}))
	children := kinds.NewEnsurer(h.operatorClient(), kinds.WithManager(m.name)).Children(version.ConfigMap)
	_, err := h.subject.ensure(children)(h.ctx, desired, opts...)
	h.logf("another %s ensures for version %s of the owner: error %v", m.name, version.Data["version"], err)
	h.check(promise, !c.stored && c.deleted == nil, "stored %t, deleted %t", c.stored, c.deleted != nil)
	return err
}

// ensureOutdated is a manager that has restarted, and sees an older owner than the child was written for.
func (h *history) ensureOutdated(m *manager, version parentVersion) {
	err := h.callAside(outdatedUndoesNothing, m, version, h.options...)
	_, forbidden := errors.AsType[*kinds.ForbiddenUpdateError](err)
	h.check(refusalHasCause, err == nil || forbidden || raced(err), "%v", err)
}

// meetStranger checks that an object from before Ensure is refused, and then lets the managers adopt it.
func (h *history) meetStranger() {
	if !h.rare {
		err := h.callAside(strangerIsRefused, h.managers[0], h.parent.versions[0], h.options...)
		h.check(strangerIsRefused, says(err, "WithAdoption()"), "%v", err)
	}
	h.options = append(slices.Clone(h.options), kinds.WithAdoption())
}

// switchOff has each manager make passes without the child: first a troubled one, and then a clean one.
func (h *history) switchOff() {
	h.logf("the child is switched off")
	before := h.observe()
	isChild := before != nil && !terminating(before) && !h.holdsData && len(h.written) > 0
	// Only managedFields show that an object is a copy of the child.
	mayBeChild := isChild || before != nil && !terminating(before) && !h.holdsData && h.replaced && (h.putBack || h.cleared || h.applied)
	for _, m := range h.managers {
		for calls := []*call{{stale: h.chance(2), network: network{failAt: h.random.IntN(5), replyLost: h.chance(2)}}, {}}; len(calls) > 0; calls = calls[1:] {
			c, start := calls[0], h.read()
			h.begin(c)
			pruned, err := m.Children(h.parent.latest()).Prune(h.ctx)
			h.logf("%s prunes (stale %t, failed %t): %d gone, stored %t, error %v", m.name, c.stale, c.failed, len(pruned), c.stored, err)
			// A built-in controller may write the status before each try to delete. The next pass has to settle that.
			overtaken := h.controllers && apierrors.IsConflict(err) && !c.stored && !sameVersion(start, h.read())
			if overtaken {
				calls = append(calls, &call{})
			}
			h.check(refusalHasCause, err == nil || overtaken || c.failed && apierrors.IsServiceUnavailable(err), "%v", err)
			h.check(onlyChildren, mayBeChild || c.deleted == nil && !c.stored, "wrote to what is no child")
		}
	}
	after := h.observe()
	hidden := h.cacheFilters && before.Get(cacheLabel) == nil
	if isChild && hidden && after != nil { // a filter may hide a child for good, and the manual says so
		h.must(h.Client.Delete(h.ctx, object(after), inBackground))
	} else if isChild {
		h.check(noLeak, after == nil || terminating(after), "it is still there")
	}
	if mayBeChild {
		h.heir, h.parent.writtenFor = nil, 0
	}
}
