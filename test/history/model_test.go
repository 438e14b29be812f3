package history

import (
	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

// model knows who did what. It goes by the actors' turns, and reads neither the record nor managedFields.
type model struct {
	state     []*fieldState
	recreates bool
	// written has the managers that have written this very object, and soleWriter is the one that made it, if nobody else has written it.
	written    map[*manager]bool
	soleWriter *manager
	// replaced and adopted say who created it, if no manager did: the other client, or the operator before it used Ensure.
	replaced, adopted bool
	// applied says that the other client has applied an export, and so shares each field. cleared says that managedFields are empty.
	// putBack says that they are those of an earlier object.
	applied, cleared, putBack bool
	// theirs has what the other client added, and may not be lost.
	theirs cases.Edits
	// heir is the manager that deleted the object, and has not restarted since.
	heir *manager
}

type fieldState struct {
	field
	rule *rule
	// desired is what the managers want, and sent what they wanted at the last write.
	desired, sent cases.Value
	// sentBy is what each wanted at its own last write.
	sentBy map[*manager]cases.Value
	origin origin
	// beneath is the origin of the item in which the other client has edited a value.
	beneath origin
	// answered has the values of desired and live, if a dry run has shown that admission turns the one into the other.
	answered string
}

// origin is who made the live value, as far as the object can show it.
type origin int

const (
	byManager origin = iota
	byAdmission
	byEditor
	// byUnknown is for a value whose evidence is missing, or is about another object.
	byUnknown
	// byEither is for a value that may be kept or overwritten, because two causes fit its evidence. One is what admission
	// makes of another client's edit.
	byEither
)

func same(a, b cases.Value) bool { return text(a) == text(b) }

func (f *fieldState) changed() bool { return !same(f.desired, f.sent) }

// changedFor is also true if only another manager has sent the change so far.
func (f *fieldState) changedFor(m *manager) bool {
	sent, wrote := f.sentBy[m]
	return f.changed() || wrote && !same(sent, f.desired)
}

func (f *fieldState) inDoubt() bool { return f.origin == byUnknown || f.origin == byEither }

func (f *fieldState) isImmutable(live cases.Document) bool {
	return f.immutable != nil && f.immutable(live)
}

func (f *fieldState) differs(live cases.Document) bool { return !same(live.Get(f.pointer), f.desired) }

// sawCreation notes an object that was made from desired, by m if that is a manager.
func (h *history) sawCreation(live cases.Document, m *manager) {
	if h.heir != m || m == nil {
		h.theirs = cases.Edits{}
	}
	h.sawNewObject()
	h.adopted, h.soleWriter = m == nil, m
	for _, f := range h.state {
		f.origin, f.sent, f.sentBy = byManager, f.desired, map[*manager]cases.Value{}
		switch {
		case !f.differs(live):
		case f.size: // it was expanded before it was recreated
			f.origin = byEither
		case h.adopted && f.desired != nil: // the field is listed as that program's
			f.origin = byUnknown
		default:
			h.sawMutation(f, m != nil && !h.call.failed)
		}
	}
}

func (h *history) sawNewObject() {
	h.written, h.soleWriter, h.heir = map[*manager]bool{}, nil, nil
	h.replaced, h.adopted, h.applied, h.cleared, h.putBack = false, false, false, false, false
}

// sawMutation notes that admission has changed a field. A sensitive value has no digest, so the proof that it was
// changed takes a manager that saw the reply, and a second write that leaves the value as it is.
func (h *history) sawMutation(f *fieldState, witnessed bool) {
	unproved := f.sensitive && f.desired != nil && (!witnessed || f.rule.fresh && f.rule.everyWrite)
	if f.origin = byAdmission; unproved || h.cleared {
		f.origin = byEither
	}
}

// sawWrite notes a manager's create or patch.
func (h *history) sawWrite(before, after cases.Document, m *manager, c *call) {
	if h.written[m] = true; h.parent != nil {
		h.parent.writtenFor = len(h.parent.versions) - 1
	}
	if h.soleWriter != m {
		h.soleWriter = nil
	}
	for _, f := range h.state {
		moved := !same(before.Get(f.pointer), after.Get(f.pointer))
		switch {
		case !f.differs(after):
			f.origin = byManager
		case f.size, f.origin == byAdmission && !f.changed() && !moved:
		case f.inDoubt() && !(f.changed() && moved), h.otherMayOwn(f) && !f.changed(), h.appliedItem(f):
			f.origin = byEither
		default:
			h.sawMutation(f, !c.failed)
		}
		f.sent, f.sentBy[m] = f.desired, f.desired
	}
}

// otherMayOwn reports whether a field may be listed as another program's, which made the object or applied an export
// of it. If admission then changes the field, that looks just like an edit by that program.
func (h *history) otherMayOwn(f *fieldState) bool {
	return (h.adopted || h.replaced || h.applied) && f.origin == byManager && f.desired != nil
}

// appliedItem reports whether the other client has applied an item that desired lacks. An applier claims each item that it
// names, so nothing shows whether it added the item, or edited one that admission had injected.
func (h *history) appliedItem(f *fieldState) bool {
	return h.applied && f.item && f.desired == nil && f.origin == byEditor
}

// sawEdit notes the other client's update, which set value in the edited field, if any.
func (h *history) sawEdit(before, after cases.Document, edited *fieldState, value cases.Value) {
	h.soleWriter = nil
	for _, f := range h.state {
		was, is := before.Get(f.pointer), after.Get(f.pointer)
		switch {
		case f == edited && !same(value, was):
			if was == nil || value == nil {
				f.beneath = byEditor
			} else if f.origin != byEditor {
				f.beneath = f.origin
			}
			h.sawTheirValue(f, value, is)
		case same(was, is) && h.putBack && f.origin == byUnknown && f.desired == nil:
			f.origin = byEither // this update may have renewed the last entry whose time showed the restore
		case same(was, is):
		case (f.origin == byManager || f.origin == byAdmission) && !h.otherMayOwn(f):
			h.sawMutation(f, false)
		default:
			f.origin = byEither
		}
	}
}

func (h *history) sawTheirValue(f *fieldState, value, stored cases.Value) {
	if f.origin = byEditor; !same(value, stored) || value == nil && f.rule.drops {
		f.origin = byEither
	}
}

// sawApply notes that the other client has set each value anew, those of admission too.
func (h *history) sawApply() {
	h.applied = true
	for _, f := range h.state {
		if f.origin == byAdmission || f.origin == byUnknown {
			f.origin = byEither
		}
	}
}

// sawClearing notes that managedFields are gone. A manager may still remember what they showed.
func (h *history) sawClearing() {
	h.cleared = true
	for _, f := range h.state {
		if f.origin == byAdmission {
			f.origin = byEither
		}
	}
}

// sawReplacement notes a copy that the other client sent, perhaps with one field edited, and what the server made of it.
func (h *history) sawReplacement(sent, live cases.Document, edited *fieldState) {
	h.sawNewObject()
	if h.replaced = true; h.parent != nil {
		h.parent.writtenFor = 0
	}
	for _, f := range h.state {
		switch value, stored := sent.Get(f.pointer), live.Get(f.pointer); {
		case f == edited:
			f.beneath = byUnknown
			h.sawTheirValue(f, value, stored)
		case f.size, !same(value, stored):
			f.origin = byEither
		case f.sensitive && (f.origin == byAdmission || f.origin == byEither): // the record's proof is keyed by the value, and holds in a copy
			f.origin = byEither
		default:
			f.origin = byUnknown
		}
	}
}

// sawPutBack notes that a copy has the managedFields of the old object. A claim that is larger may then have been expanded.
func (h *history) sawPutBack() {
	h.putBack = true
	for _, f := range h.state {
		if f.size {
			f.origin = byEither
		}
	}
}

// sawRestart notes that a manager has lost its memory.
func (h *history) sawRestart(m *manager) {
	if h.heir == m {
		h.heir = nil
	}
}
