package history

import (
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

// The rules of docs/children.md.
const (
	deletedGainsNone      = "an owner that is being deleted gains no children"
	outdatedUndoesNothing = "an outdated owner undoes nothing"
	outdatedIsFree        = "refusing an outdated owner costs no request"
	riskIsChecked         = "an object is adopted, or created without a reference, only for the owner that the server has"
	ownerIsReadOnce       = "the calls of a pass read the owner at most once"
	strangerIsRefused     = "someone else's object is refused"
	unnamedDeletesNothing = "Prune needs a named manager"
	orphansStay           = "the orphan policy leaves every child"
	onlyChildren          = "only a child is deleted"
	wantedStays           = "a wanted child is not deleted"
	failureStops          = "a pass with a failed call deletes nothing"
	noLeak                = "no child leaks"
	familyIsThere         = "every wanted child is there"
	familyIsQuiet         = "an idle pass sends no request"
	errorHasACause        = "no pass fails without cause"
)

var familyRules = []string{
	deletedGainsNone, outdatedUndoesNothing, outdatedIsFree, riskIsChecked, ownerIsReadOnce, strangerIsRefused, unnamedDeletesNothing,
	orphansStay, onlyChildren, wantedStays, failureStops, noLeak, familyIsThere, familyIsQuiet, errorHasACause,
}

// specIsCurrent reports whether the server has the pass's owner, with the spec that the pass sees.
func (p *pass) specIsCurrent() bool {
	now := p.onServer(p.view)
	return now != nil && now.spec == p.view.spec
}

// either reports whether something holds for the owner as the pass sees it, or as the server has it.
func (p *pass) either(holds func(*ownerVersion) bool) bool {
	now := p.onServer(p.view)
	return holds(p.view) || now != nil && holds(now)
}

func (p *pass) orphans() bool {
	return p.either(func(v *ownerVersion) bool { return v.heldBy(metav1.FinalizerOrphanDependents) })
}

// wouldAdopt reports whether an existing object has yet to become a child of the pass's owner.
func (p *pass) wouldAdopt(m *member, live cases.Document) bool {
	if m.mayRefer(p.owner) && !refersTo(live, p.view.GetUID()) {
		return true
	}
	return !m.isChildOf(p.view.GetUID())
}

// mustRefuse reports whether the object is a stranger's, and nothing allows the pass to take it over.
func (p *pass) mustRefuse(m *member, live cases.Document) bool {
	if !m.stranger || p.adopts || refersTo(live, p.view.GetUID()) {
		return false
	}
	wanted := m.desired.GetLabels()
	return len(wanted) == 0 || !labels.SelectorFromSet(wanted).Matches(labels.Set(object(live).GetLabels()))
}

func (f *family) judgeCreate(m *member, _ cases.Document) {
	p := f.pass
	f.check(deletedGainsNone, !p.view.barsCreation(), "created %s", m.name())
	if !m.mayRefer(p.owner) {
		f.check(riskIsChecked, p.specIsCurrent(), "created %s", m.name())
		f.check(deletedGainsNone, !p.latest().barsCreation(), "created %s", m.name())
	}
	m.gainedHolder(p.holding(), p.view.index)
}

func (f *family) judgeUpdate(m *member, before cases.Document) {
	p := f.pass
	f.checkNotOutdated(m)
	if m.stranger {
		f.check(strangerIsRefused, !p.mustRefuse(m, before), "took over %s", m.name())
	}
	if p.wouldAdopt(m, before) {
		f.check(deletedGainsNone, !p.either((*ownerVersion).terminating), "adopted %s", m.name())
		f.check(riskIsChecked, p.specIsCurrent(), "adopted %s", m.name())
	}
	m.gainedHolder(p.holding(), p.view.index)
}

func (f *family) checkNotOutdated(m *member) {
	written := m.writtenFor(f.pass.owner)
	f.check(outdatedUndoesNothing, f.pass.view.index >= written, "changed %s, which was written for version %d", m.name(), written)
}

// judgeEnsure checks what a call returned.
func (f *family) judgeEnsure(m *member, result kinds.EnsureResult, requests int, err error) {
	p, live := f.pass, f.recall(m.desired)
	barred := p.either((*ownerVersion).barsCreation)
	if live != nil {
		barred = (p.wouldAdopt(m, live) || !m.holds(p.holding())) && p.either((*ownerVersion).terminating)
	}
	_, owned := errors.AsType[*controllerutil.AlreadyOwnedError](err)
	refused := says(err, "WithAdoption()")
	f.check(errorHasACause, err == nil || p.failed || barred ||
		p.oldCache && (raced(err) || owned || refused) ||
		p.oldOwner && apierrors.IsConflict(err) ||
		owned && (m.theirs || p.onServer(p.view) == nil) ||
		refused && p.mustRefuse(m, live), "%v", err)
	if p.oldCache || p.failed || barred {
		return
	}
	if p.mustRefuse(m, live) && !m.theirs && !p.oldOwner {
		f.check(strangerIsRefused, refused, "%s gives the error %v", m.name(), err)
	}
	if apierrors.IsConflict(err) && p.view.index < m.writtenFor(p.owner) && !p.wouldAdopt(m, live) {
		f.check(outdatedIsFree, requests == 0, "%d requests", requests)
	}
	if err == nil && result.Action == kinds.EnsureUnchanged {
		f.check(familyIsThere, m.holds(p.holding()), "%s is unchanged, but not yet this holder's", m.name())
	}
}

// checkMayLetGo checks what must hold for Prune to delete or release an object.
func (f *family) checkMayLetGo(m *member, before cases.Document) {
	p, wanted := f.pass, want{f.pass.operator, m}
	f.check(unnamedDeletesNothing, p.name != "", "let go of %s", m.name())
	f.check(failureStops, !p.ensureFailed, "let go of %s", m.name())
	f.check(orphansStay, !p.orphans(), "let go of %s", m.name())
	f.check(onlyChildren, (m.holds(p.holding()) || m.lapsed[p.holding()]) && !m.exempt && !m.copied && !terminating(before), "let go of %s, which is %+v", m.name(), m.presence)
	f.checkNotOutdated(m)
	// A newer status may want the child again. That shows only once the child has been written for it.
	now := p.onServer(p.view)
	f.check(wantedStays, !p.view.wants[wanted] && (now == nil || !now.wants[wanted] || p.specIsCurrent()), "let go of %s", m.name())
}

func (f *family) judgeRelease(m *member, before cases.Document) {
	f.checkMayLetGo(m, before)
	delete(m.held, f.pass.holding())
	delete(m.lapsed, f.pass.holding())
	m.loose = len(m.held) == 0 && (m.loose || m.vouched != "")
}

func (f *family) judgeDelete(m *member, before cases.Document) {
	f.checkMayLetGo(m, before)
	f.check(onlyChildren, m.holds(f.pass.holding()) && !m.theirs, "deleted %s, which someone has detached or taken over", m.name())
	for h := range m.held {
		dead := h.gone || h.latest().GetUID() != h.uid
		f.check(wantedStays, h == f.pass.holding() || dead, "deleted %s, which %q holds for %s", m.name(), h.name, h.latest().GetName())
	}
	m.forget()
}

// judgePrune checks Prune's error, and that a pass without a fault has let go of all that it should.
func (f *family) judgePrune(err error) {
	p := f.pass
	if p.name == "" {
		f.check(unnamedDeletesNothing, says(err, "WithManager"), "the error is %v", err)
		return
	}
	f.check(errorHasACause, (err != nil) == p.ensureFailed || p.failed || (p.oldOwner || p.oldCache) && apierrors.IsConflict(err), "%v", err)
	// Once the orphan finalizer has gone, a child without its reference is all that shows the policy.
	mayOrphan := p.orphans() || p.view.terminating() && (p.detached || p.orphaned)
	if err != nil || p.oldOwner || p.oldCache || mayOrphan {
		return
	}
	for _, m := range f.members {
		if !p.view.wants[want{p.operator, m}] && !m.exempt && !m.theirs && !m.copied && !terminating(f.recall(m.desired)) {
			f.check(noLeak, !m.holds(p.holding()), "%s still holds %s", p.holder, m.name())
		}
	}
}
