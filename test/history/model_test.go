package history

import (
	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

// model knows who did what. It goes by the actors' turns, and reads neither the record nor managedFields.
type model struct {
	state     []*fieldState
	recreates bool
	// written has the managers that have written this very object.
	written map[*manager]bool
	// replaced and adopted say who created it, if no manager did: the other client, or the operator before it used Ensure.
	replaced, adopted bool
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
	// stale has the managers that started while admission could still make the value.
	stale map[*manager]bool
}

// origin is who made the live value.
type origin int

const (
	byManager origin = iota
	byAdmission
	byEditor
	// byEither is for a value that may stand or go: admission's in a copy, or made from another client's.
	byEither
)

func same(a, b cases.Value) bool { return text(a) == text(b) }

func (f *fieldState) changed() bool { return !same(f.desired, f.sent) }

func (f *fieldState) isFrozen(live cases.Document) bool { return f.frozen != nil && f.frozen(live) }

func (f *fieldState) differs(live cases.Document) bool { return !same(live.Get(f.pointer), f.desired) }

// sawCreation notes an object that was made from desired, by m if that is a manager.
func (h *history) sawCreation(live cases.Document, m *manager) {
	if h.heir != m || m == nil {
		h.theirs = cases.Edits{}
	}
	h.written, h.replaced, h.adopted, h.heir = map[*manager]bool{}, false, false, nil
	for _, f := range h.state {
		expanded := f.size && f.differs(live)
		if f.origin, f.sent, f.sentBy = byManager, f.desired, map[*manager]cases.Value{}; expanded {
			f.origin = byEither
		} else if f.differs(live) {
			h.sawAdmission(f)
		}
	}
}

func (h *history) sawAdmission(f *fieldState) {
	f.origin, f.stale = byAdmission, map[*manager]bool{}
	for _, m := range h.managers {
		f.stale[m] = true
	}
}

// sawWrite notes a manager's create or patch.
func (h *history) sawWrite(before, after cases.Document, m *manager) {
	h.written[m] = true
	for _, f := range h.state {
		moved := !same(before.Get(f.pointer), after.Get(f.pointer))
		switch {
		case !f.differs(after):
			f.origin = byManager
		case f.size, f.origin == byEither, f.origin == byAdmission && !f.changed() && !moved:
		case h.authorMayClaim(f) && !f.changed() && len(h.managers) > 1:
			f.origin = byEither
		default:
			h.sawAdmission(f)
		}
		f.sent, f.sentBy[m] = f.desired, f.desired
	}
}

// authorMayClaim reports whether a field may still be listed as the program's that made the object. If admission
// first changes it during someone else's write, that looks just like an edit by that program.
func (h *history) authorMayClaim(f *fieldState) bool {
	return (h.adopted || h.replaced) && f.origin == byManager && f.desired != nil
}

// sawEdit notes the other client's update, which set value in the edited field, if any.
func (h *history) sawEdit(before, after cases.Document, edited *fieldState, value cases.Value) {
	for _, f := range h.state {
		was, is := before.Get(f.pointer), after.Get(f.pointer)
		switch {
		case f == edited && !same(value, was):
			h.sawTheirValue(f, value, is)
		case same(was, is):
		case (f.origin == byManager || f.origin == byAdmission) && !h.authorMayClaim(f):
			h.sawAdmission(f)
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

func (h *history) sawReplacement(live cases.Document, edited *fieldState, value cases.Value) {
	h.written, h.replaced, h.heir = map[*manager]bool{}, true, nil
	for _, f := range h.state {
		if f.origin = byEither; f == edited {
			h.sawTheirValue(f, value, live.Get(f.pointer))
		}
	}
}

// sawSwitch notes that a rule was switched on or off.
func (h *history) sawSwitch(f *fieldState) {
	// Without a field manager of its own, only the rule showed who had changed what the operator sent.
	if h.adopted && f.origin == byAdmission && f.sent != nil {
		f.origin = byEither
	}
	for _, m := range h.managers {
		if f.origin == byAdmission {
			f.stale[m] = true
		}
	}
}

// sawRestart notes that a manager will examine what admission made.
func (h *history) sawRestart(m *manager) {
	for _, f := range h.state {
		delete(f.stale, m)
	}
	if h.heir == m {
		h.heir = nil
	}
}
