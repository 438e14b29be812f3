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
	editIsRefused      = "1: an immutable edit is refused, with the marker"
	injectedItemStays  = "1: repairing an edit leaves the injected item that it was in"
	expansionStands    = "1: an expansion stands"
	mutationStays      = "2: a mutation stays until desired changes it"
	unknownIsReplaced  = "2: without evidence desired wins, or is refused"
	provedValueStays   = "2: a value that a dry run gives stays"
	restartIsFree      = "2: an object that only this manager wrote costs no write and no dry run"
	changeIsSent       = "2: desired's change is sent or refused"
	nothingIsStored    = "2: nothing is stored without cause, in at most three requests"
	refusalHasCause    = "2: nothing is refused without cause"
	deleteHasCause     = "3: no needless delete"
	deleteIsReported   = "3: a delete without its create is reported"
	dataIsSafe         = "4: data is not deleted in doubt"
	theirsIsKept       = "5: what others added is kept"
	replacementIsClean = "5: a replacement leaves behind what was tied to the old object"
	settles            = "6: it settles"
)

var promises = []string{
	editIsRepaired, editIsRefused, injectedItemStays, expansionStands, mutationStays, unknownIsReplaced, provedValueStays, restartIsFree,
	changeIsSent, nothingIsStored, refusalHasCause,
	deleteHasCause, deleteIsReported, dataIsSafe, theirsIsKept, replacementIsClean, settles,
}

// judge checks one call, and then brings the model up to date.
func (h *history) judge(m *manager, c *call, before, after cases.Document, action kinds.EnsureAction, err error) {
	_, forbidden := errors.AsType[*kinds.ForbiddenUpdateError](err)
	expected := err == nil || forbidden || raced(err) || c.failed && apierrors.IsServiceUnavailable(err)
	h.check(refusalHasCause, expected, "%v", err)

	if c.deleted != nil {
		h.judgeDelete(m, c)
		h.heir = m
	}
	if deleted := c.confirmed && err != nil; deleted || action == kinds.EnsureDeleted {
		h.check(deleteIsReported, deleted && action == kinds.EnsureDeleted, "the action is %s", action)
	}
	switch {
	case c.created:
		h.judgeCreation(m, after)
		h.sawCreation(after, m)
	case before != nil && after != nil && !terminating(after):
		h.judgeStanding(m, c, before, after)
		if !c.stale && !c.failed && (err == nil || forbidden) {
			h.judgeOutcome(m, c, before, after, err)
		}
	}
	if c.stored && after != nil {
		h.sawWrite(before, after, m, c)
	}
	for _, f := range h.state {
		// Nothing is written when desired moves to the live value, so a manager may miss that it has moved.
		if after != nil && !c.stored && f.changed() && !f.differs(after) && f.origin != byManager {
			f.origin = byEither
		}
		// A manager may remember that a dry run gave the value, also once no dry run would give it any more.
		if proved, _ := f.dryRunGives(after.Get(f.pointer)); proved && f.inDoubt() {
			f.origin, f.answered = byEither, text(f.desired)+text(after.Get(f.pointer))
		}
	}
}

func bound(live cases.Document) bool { return live.Get("/spec/volumeName") != nil }

func (h *history) judgeDelete(m *manager, c *call) {
	old := c.deleted
	var causes []*fieldState
	for _, f := range h.state {
		caused := f.changedFor(m)
		// Before its first write, a manager cannot tell an earlier desired from a mutation that no dry run shows, nor from a
		// removal, which leaves no trace.
		traceless := f.inDoubt() && !f.rule.showsOnCreate() || f.origin == byEditor && old.Get(f.pointer) == nil
		inherited := h.adopted && !h.written[m] && traceless
		if f.isImmutable(old) && f.differs(old) && (caused || inherited || h.replaced || sealed(old) && f.origin != byAdmission) {
			causes = append(causes, f)
		}
		remade := f.inDoubt() && f.rule.on.Load() && !f.rule.fresh && !f.rule.whereMissing // the new object gets the same value
		if h.holdsData && f.differs(old) && f.origin != byAdmission && !remade && (!f.size || f.origin == byManager) {
			h.check(dataIsSafe, caused && !(f.size && bound(old)), "deleted, though %s is %s", f.pointer, text(old.Get(f.pointer)))
		}
	}
	h.check(deleteHasCause, h.recreates && len(causes) > 0, "deleted, though desired caused no immutable difference")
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
func (h *history) judgeStanding(m *manager, c *call, before, after cases.Document) {
	h.judgeTheirs(after)
	for _, f := range h.state {
		was, is := before.Get(f.pointer), after.Get(f.pointer)
		switch {
		case f.size && f.origin == byEditor && !h.replaced:
			h.check(expansionStands, same(was, is), "the size went from %s to %s", was, is)
		// A manager for which desired has changed may send it once more. That shows if the webhook has gone since.
		case f.origin == byAdmission && !f.changed() && (!f.changedFor(m) || f.rule.on.Load() || f.isImmutable(before)):
			stamped := c.stored && f.rule.actsOnUpdates() && !f.rule.whereMissing && f.differs(after)
			h.check(mutationStays, same(was, is) || stamped, "%s went from %s to %s", f.pointer, text(was), text(is))
		case f.origin == byUnknown && !f.changedFor(m):
			if _, proved := f.dryRunGives(was); proved {
				h.check(provedValueStays, same(was, is), "%s went from %s to %s", f.pointer, text(was), text(is))
			}
		}
	}
}

// judgeOutcome checks what a call must achieve that read the latest version and met with no failure.
func (h *history) judgeOutcome(m *manager, c *call, before, after cases.Document, err error) {
	hasWork := !same(before.Get(m.labelPointer()), word(m.label)) || before.Get(cacheLabel) == nil ||
		h.parent != nil && h.replaced && len(h.written) == 0 // a copy is no child until it is written
	mayRefuse := false
	for _, f := range h.state {
		if !f.differs(before) || f.size && f.origin == byEditor && !h.replaced {
			continue
		}
		immutable, was, is := f.isImmutable(before), before.Get(f.pointer), after.Get(f.pointer)
		admitted := f.origin == byAdmission && !f.changed()
		hasWork = hasWork || !admitted || f.changedFor(m) && !f.rule.on.Load()
		mayRefuse = mayRefuse || immutable && !admitted
		// Admission may answer a repair or a change with a value of its own.
		sent := !f.differs(after) || c.stored && f.rule.actsOnUpdates()
		proved, _ := f.dryRunGives(was)
		switch {
		case f.origin == byEither && f.changed() && !immutable:
			h.check(changeIsSent, err != nil || sent || proved || f.answered == text(f.desired)+text(is), "%s stays %s, want %s", f.pointer, text(is), text(f.desired))
		case f.origin == byEither:
		case f.origin == byUnknown:
			h.check(unknownIsReplaced, err != nil || sent || proved, "%s stays %s, want %s", f.pointer, text(is), text(f.desired))
		case f.origin == byEditor && immutable && !f.changed():
			unproved := len(h.managers) > 1 || h.putBack || h.cleared // the error may then be about another cause
			h.check(editIsRefused, err != nil && (unproved || says(err, "+reconcile:")), "%s stays %s: %v", f.pointer, text(is), err)
		case f.origin == byEditor && f.item && f.desired == nil && !f.changed() && f.beneath != byEditor && f.beneath != byManager,
			h.appliedItem(f) && !f.changed() && f.rule.showsOnCreate():
			h.check(editIsRepaired, err != nil || !same(was, is), "%s stays %s", f.pointer, text(is))
			if err == nil && f.beneath == byAdmission && !h.applied && !h.cleared && !f.rule.actsOnUpdates() && !f.changedFor(m) {
				h.check(injectedItemStays, is != nil, "%s has gone with the edit", f.pointer)
			}
		case f.origin == byEditor:
			h.check(editIsRepaired, err != nil || sent && !same(was, is), "%s stays %s", f.pointer, text(is))
		case !admitted:
			// A recreation that admission would answer with the live value is not made.
			futile := immutable && f.rule.on.Load() && (f.origin == byAdmission || f.rule.drops)
			// To a manager that still wants what it last sent, a claim that another manager has grown is an expansion.
			expanded := f.size && bound(before) && same(f.sentBy[m], f.desired)
			h.check(changeIsSent, err != nil || sent || futile || expanded, "%s stays %s, want %s", f.pointer, text(is), text(f.desired))
			if err == nil && !sent { // live's value is now no different from admission's answer to desired
				f.origin = byEither
			}
		}
	}
	h.check(refusalHasCause, err == nil || mayRefuse, "%v", err)
	if !hasWork {
		h.check(nothingIsStored, !c.stored && c.requests <= 3, "stored %t, in %d requests", c.stored, c.requests)
	}
	if !hasWork && h.soleWriter == m {
		h.check(restartIsFree, c.writes == 0, "%d writes and dry runs", c.writes)
	}
}

// mayRefuseForGood reports whether some difference is one that WithRecreate need not remove.
func (h *history) mayRefuseForGood() bool {
	live := h.read()
	return !h.recreates || slices.ContainsFunc(h.state, func(f *fieldState) bool {
		protected := h.holdsData && (f.size || h.replaced)
		// A sensitive value has no digest, so on an adopted object its cause is unknown if a webhook changes it.
		protected = protected || h.adopted && f.sensitive && f.rule.showsOnCreate()
		return f.isImmutable(live) && f.differs(live) && (protected || f.origin == byEditor || f.inDoubt())
	})
}
