package history

import (
	"errors"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

// The promises of docs/ensure.md, in the parts that are checked apart.
const (
	editIsRepaired     = "1: an edit is repaired"
	editIsRefused      = "1: a frozen edit is refused, with the marker"
	expansionStands    = "1: an expansion stands"
	admissionStands    = "2: admission's change stands"
	admissionEnds      = "2: it goes once the server would no longer make it"
	changeIsSent       = "2: desired's change is sent or refused"
	nothingIsStored    = "2: nothing is stored without cause, in at most three requests"
	refusalHasCause    = "2: nothing is refused without cause"
	deleteHasCause     = "3: no needless delete"
	dataIsSafe         = "4: data is not deleted in doubt"
	theirsIsKept       = "5: what others added is kept"
	replacementIsClean = "5: a replacement leaves behind what was tied to the old object"
	settles            = "6: it settles"
)

var promises = []string{
	editIsRepaired, editIsRefused, expansionStands, admissionStands, admissionEnds, changeIsSent, nothingIsStored, refusalHasCause,
	deleteHasCause, dataIsSafe, theirsIsKept, replacementIsClean, settles,
}

// raced reports whether a later call is meant to settle the error.
func raced(err error) bool {
	return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) || apierrors.IsNotFound(err)
}

// judge checks one call, and then brings the model up to date.
func (h *history) judge(m *manager, c *call, before, after cases.Document, err error) {
	_, forbidden := errors.AsType[*kinds.ForbiddenUpdateError](err)
	expected := err == nil || forbidden || raced(err) || c.failed && apierrors.IsServiceUnavailable(err)
	h.check(refusalHasCause, expected, "%v", err)

	if c.deleted != nil {
		h.judgeDelete(m, c)
		h.heir = m
	}
	switch {
	case c.created:
		h.judgeCreation(m, after)
		h.sawCreation(after, m)
	case before != nil && after != nil && !terminating(after):
		h.judgeStanding(c, before, after)
		if !c.stale && !c.failed && (err == nil || forbidden) {
			h.judgeOutcome(m, c, before, after, err)
		}
	}
	if c.stored && after != nil {
		h.sawWrite(before, after, m)
	}
	for _, f := range h.state {
		// Nothing is written when desired moves to the live value, so a manager may miss that it has moved.
		if after != nil && !c.stored && f.changed() && !f.differs(after) && f.origin != byManager {
			f.origin = byEither
		}
	}
}

func bound(live cases.Document) bool { return live.Get("/spec/volumeName") != nil }

func (h *history) judgeDelete(m *manager, c *call) {
	old := c.deleted
	var causes []*fieldState
	for _, f := range h.state {
		sent, wrote := f.sentBy[m]
		caused := f.changed() || wrote && !same(sent, f.desired)
		if f.isFrozen(old) && f.differs(old) && (caused || h.replaced || sealed(old) && f.origin != byAdmission) {
			causes = append(causes, f)
		}
		remade := f.origin == byEither && f.rule.on.Load() && !f.rule.fresh && !f.rule.whereMissing // the new object gets the same value
		if h.holdsData && f.differs(old) && f.origin != byAdmission && !remade && (!f.size || f.origin == byManager) {
			h.check(dataIsSafe, caused && !(f.size && bound(old)), "deleted, though %s is %s", f.pointer, text(old.Get(f.pointer)))
		}
	}
	h.check(deleteHasCause, h.recreates && len(causes) > 0, "deleted, though desired caused no frozen difference")
	h.check(deleteHasCause, c.updateRefused || slices.ContainsFunc(causes, func(f *fieldState) bool { return f.marked }),
		"deleted, though the server refused no update")
	if h.holdsData {
		h.check(dataIsSafe, h.written[m], "deleted by a manager that had not written it")
		h.check(dataIsSafe, !bound(old) || slices.ContainsFunc(causes, func(f *fieldState) bool { return !f.size }), "deleted for its size")
	}
}

func (h *history) judgeCreation(m *manager, live cases.Document) {
	if h.heir != m {
		return
	}
	h.judgeTheirs(live)
	h.check(replacementIsClean, !strings.Contains(text(live.Get("/metadata/finalizers")), theirFinalizer) && !bound(live), "it is %s", text(live))
}

func (h *history) judgeTheirs(live cases.Document) {
	for pointer, value := range h.theirs {
		h.check(theirsIsKept, same(live.Get(pointer), value), "%s is %s, want %s", pointer, text(live.Get(pointer)), text(value))
	}
}

// judgeStanding checks what no call may undo, however stale its read.
func (h *history) judgeStanding(c *call, before, after cases.Document) {
	h.judgeTheirs(after)
	for _, f := range h.state {
		was, is := before.Get(f.pointer), after.Get(f.pointer)
		switch {
		case f.size && f.origin == byEditor && !h.replaced:
			h.check(expansionStands, same(was, is), "the size went from %s to %s", was, is)
		case f.origin == byAdmission && !f.changed() && (f.rule.on.Load() || f.isFrozen(before)):
			stamped := c.stored && f.rule.actsOnUpdates() && !f.rule.whereMissing && f.differs(after)
			h.check(admissionStands, same(was, is) || stamped, "%s went from %s to %s", f.pointer, text(was), text(is))
		}
	}
}

// judgeOutcome checks what a call must achieve that read the latest version and met with no failure.
func (h *history) judgeOutcome(m *manager, c *call, before, after cases.Document, err error) {
	hasWork := !same(before.Get(m.labelPointer()), word(m.label)) || before.Get(cacheLabel) == nil ||
		h.owner != nil && h.replaced && len(h.written) == 0 // a copy is no child until it is written
	mayRefuse := false
	for _, f := range h.state {
		if !f.differs(before) || f.size && f.origin == byEditor && !h.replaced {
			continue
		}
		frozen, was, is := f.isFrozen(before), before.Get(f.pointer), after.Get(f.pointer)
		admitted := f.origin == byAdmission && !f.changed()
		hasWork = hasWork || !admitted || !f.rule.on.Load()
		mayRefuse = mayRefuse || frozen && !admitted
		// Admission may answer a repair or a change with a value of its own.
		sent := !f.differs(after) || c.stored && f.rule.actsOnUpdates()
		switch {
		case f.origin == byEither:
		case f.origin == byEditor && frozen && !f.changed():
			h.check(editIsRefused, err != nil && (len(h.managers) > 1 || strings.Contains(err.Error(), "+reconcile:")), "%s stays %s: %v", f.pointer, text(is), err)
		case f.origin == byEditor:
			h.check(editIsRepaired, err != nil || sent && !same(was, is), "%s stays %s", f.pointer, text(is))
		case !admitted:
			// A recreation that admission would answer with the live value is not made.
			futile := frozen && f.rule.on.Load() && (f.origin == byAdmission || f.rule.drops)
			h.check(changeIsSent, err != nil || sent || futile, "%s stays %s, want %s", f.pointer, text(is), text(f.desired))
			if err == nil && !sent { // live's value is now no different from admission's answer to desired
				f.origin = byEither
			}
		case err == nil && !frozen && !f.rule.on.Load() && !f.stale[m]:
			h.check(admissionEnds, !f.differs(after), "%s stays %s", f.pointer, text(is))
		}
	}
	h.check(refusalHasCause, err == nil || mayRefuse, "%v", err)
	if !hasWork {
		h.check(nothingIsStored, !c.stored && c.requests <= 3, "stored %t, in %d requests", c.stored, c.requests)
	}
}

// mayRefuseForGood reports whether some difference is one that WithRecreate need not remove.
func (h *history) mayRefuseForGood() bool {
	live := h.read()
	return !h.recreates || slices.ContainsFunc(h.state, func(f *fieldState) bool {
		protected := h.holdsData && (f.size || h.replaced)
		return f.isFrozen(live) && f.differs(live) && (protected || f.origin == byEditor || f.origin == byEither)
	})
}
