package ensure

import (
	"slices"
	"strings"
	"testing"
)

func TestDecide(t *testing.T) {
	var (
		// The differences, by who made them.
		change   = zzEvidence{wanted: true, writer: zzSelf, history: zzChanged}
		edit     = zzEvidence{wanted: true, writer: zzOther, history: zzAsWritten, recall: zzNew}
		removal  = zzEvidence{wanted: true, writer: zzNobody, history: zzAsWritten}
		added    = zzEvidence{writer: zzNobody, history: zzAsWritten}
		admitted = zzEvidence{wanted: true, writer: zzSelf, history: zzAsWritten}
		lostPart = zzEvidence{wanted: true, writer: zzSelf, vague: true, history: zzAsWritten, recall: zzNew}
		authors  = zzEvidence{wanted: true, writer: zzAuthor}
		peers    = zzEvidence{wanted: true, writer: zzPeer, history: zzAsWritten}
		password = zzEvidence{wanted: true, secret: true, writer: zzSelf, history: zzUnsure}
		unknown  = zzEvidence{wanted: true, vague: true, history: zzAsWritten, onCreate: zzBlocked, onUpdate: zzBlocked}

		own       = zzFacts{written: true}
		forbidden = zzFacts{written: true, forbidden: true}
		unasked   = zzFacts{written: true, forbidden: true, recreate: true}
		refused   = zzFacts{written: true, forbidden: true, recreate: true, server: zzServerRefuses}
		accepted  = zzFacts{written: true, forbidden: true, recreate: true, server: zzServerAccepts}
		data      = zzFacts{written: true, forbidden: true, recreate: true, server: zzServerRefuses, holdsData: true}
	)
	type trait func(*zzEvidence)
	var (
		frozen    trait = func(e *zzEvidence) { e.frozen = true }
		tried     trait = func(e *zzEvidence) { e.frozen, e.onCreate = true, zzAsSent }
		marked    trait = func(e *zzEvidence) { e.marked = true }
		larger    trait = func(e *zzEvidence) { e.size, e.larger = true, true }
		untouched trait = func(e *zzEvidence) { e.untouched = true }
		changed   trait = func(e *zzEvidence) { e.history = zzChanged }
		nearby    trait = func(e *zzEvidence) { e.history = zzChangedNearby }
		known     trait = func(e *zzEvidence) { e.recall = zzAdmitted }
	)
	create := func(s zzSample) trait { return func(e *zzEvidence) { e.onCreate = s } }
	update := func(s zzSample) trait { return func(e *zzEvidence) { e.onUpdate = s } }
	one := func(e zzEvidence, traits ...trait) []zzEvidence {
		for _, trait := range traits {
			trait(&e)
		}
		return []zzEvidence{e}
	}
	with := func(f zzFacts, edit func(*zzFacts)) zzFacts {
		edit(&f)
		return f
	}
	replaced := func(f *zzFacts) { f.replaced = true }
	unwritten := func(f *zzFacts) { f.written = false }

	for _, c := range []struct {
		name        string
		facts       zzFacts
		differences []zzEvidence
		action      zzAction
		ask         zzAsk
		why         string
	}{
		{name: "no difference", action: zzLeave},
		{"desired changed", own, one(change), zzPatch, zzAskNothing, ""},
		{"an edit", own, one(edit), zzPatch, zzAskNothing, ""},
		{"a removal", own, one(removal), zzPatch, zzAskNothing, ""},
		{"another manager's own wish", own, one(peers), zzPatch, zzAskNothing, ""},
		{"no evidence", own, one(unknown), zzPatch, zzAskNothing, ""},

		{"a lost part", own, one(lostPart), zzLeave, zzAskUpdate, ""},
		{"a lost part that the server drops", own, one(lostPart, update(zzAsLive)), zzLeave, zzAskNothing, ""},
		{"a lost part that the server takes", own, one(lostPart, update(zzAsSent)), zzPatch, zzAskNothing, ""},
		{"a lost part, without a dry run", own, one(lostPart, update(zzBlocked)), zzPatch, zzAskNothing, ""},
		{"a lost part of a frozen value", forbidden, one(lostPart, frozen), zzRefuse, zzAskNothing, ""},

		{"admission, remembered", own, one(admitted, known), zzLeave, zzAskNothing, ""},
		{"admission, after a change", with(own, func(f *zzFacts) { f.changed = true }), one(admitted, known), zzLeave, zzAskUpdate, ""},
		{"admission, after a restart", own, one(added), zzLeave, zzAskUpdate, ""},
		{"admission, where desired dropped its value", own, one(added, changed, update(zzAsLive)), zzLeave, zzAskNothing, ""},
		{"admission, with a new value", own, one(added, update(zzThirdValue)), zzLeave, zzAskNothing, ""},
		{"admission, not on update", own, one(added, update(zzAsSent)), zzLeave, zzAskCreate, ""},
		{"admission, at creation", own, one(added, update(zzAsSent), create(zzAsLive)), zzLeave, zzAskNothing, ""},
		{"admission, with the probe blocked", own, one(added, update(zzAsSent), create(zzBlocked)), zzLeave, zzAskNothing, ""},
		{"admission, ended", own, one(added, update(zzAsSent), create(zzAsSent)), zzPatch, zzAskNothing, ""},
		{"admission, frozen", unasked, one(admitted, frozen), zzLeave, zzAskNothing, ""},
		{"admission beside an edit", own, slices.Concat(one(admitted, known), one(edit)), zzPatch, zzAskNothing, ""},
		{"admission beside a refusal", forbidden, slices.Concat(one(admitted), one(change, frozen)), zzRefuse, zzAskNothing, ""},

		{"doubt", zzFacts{}, one(authors), zzLeave, zzAskCreate, ""},
		{"doubt, and the same value", zzFacts{}, one(authors, create(zzAsLive)), zzLeave, zzAskNothing, ""},
		{"doubt, and a third value", zzFacts{}, one(authors, create(zzThirdValue)), zzLeave, zzAskCreate, ""},
		{"doubt, and a fixed value", zzFacts{}, one(authors, create(zzFixedValue)), zzPatch, zzAskNothing, ""},
		{"doubt, and a fresh value", zzFacts{}, one(authors, create(zzFreshValue)), zzLeave, zzAskNothing, ""},
		{"doubt, and a fresh value in a copy", zzFacts{replaced: true}, one(authors, create(zzFreshValue)), zzPatch, zzAskNothing, ""},
		{"doubt, and a fresh value in a copy that was written since", zzFacts{copied: true}, one(authors, create(zzFreshValue)), zzPatch, zzAskNothing, ""},
		{"doubt, and a fresh secret", own, one(password, create(zzFreshValue)), zzPatch, zzAskNothing, ""},
		{"doubt, and nothing at creation", zzFacts{}, one(authors, create(zzAsSent)), zzLeave, zzAskUpdate, ""},

		{"frozen change", forbidden, one(change, frozen), zzRefuse, zzAskNothing, ""},
		{"frozen change, unexamined", unasked, one(change, frozen), zzLeave, zzAskCreate, ""},
		{"frozen change, that admission undoes", unasked, one(change, frozen, create(zzAsLive)), zzLeave, zzAskNothing, ""},
		{"frozen change, the server unasked", unasked, one(change, tried), zzRecreate, zzAskServer, ""},
		{"frozen change, under a marker", unasked, one(change, tried, marked), zzRecreate, zzAskNothing, ""},
		{"frozen change, refused", refused, one(change, tried), zzRecreate, zzAskNothing, ""},
		{"frozen change, accepted", accepted, one(change, tried), zzPatch, zzAskNothing, ""},
		{"frozen change, accepted beside an edit under a marker", accepted,
			slices.Concat(one(change, tried), one(edit, tried, marked)), zzRefuse, zzAskNothing, "another client"},
		{"frozen change beside a frozen edit", refused, slices.Concat(one(change, tried), one(edit, tried)), zzRecreate, zzAskNothing, ""},
		{"changes that are refused together", refused, slices.Concat(one(change), one(change)), zzRecreate, zzAskNothing, ""},
		{"a change and an edit that are refused together", refused, slices.Concat(one(change), one(edit)), zzRefuse, zzAskNothing, "another client"},
		{"frozen edit", refused, one(edit, tried), zzRefuse, zzAskNothing, "another client"},
		{"frozen edit, and a stale digest", refused, one(edit, tried, changed), zzRefuse, zzAskNothing, "another client"},
		{"frozen change of a value that another client shares", refused, one(edit, tried, changed, untouched), zzRecreate, zzAskNothing, ""},
		{"frozen edit in a copy", with(refused, replaced), one(authors, tried), zzRecreate, zzAskNothing, ""},
		{"frozen edit, sealed", with(refused, func(f *zzFacts) { f.sealed = true }), one(edit, tried), zzRecreate, zzAskNothing, ""},
		{"frozen, another manager's", with(refused, func(f *zzFacts) { f.sealed = true }), one(peers, tried), zzRefuse, zzAskNothing, "another manager"},
		{"frozen, no evidence", refused, one(unknown, frozen), zzRefuse, zzAskNothing, "nothing shows"},
		{"frozen, from before Ensure", with(refused, unwritten), one(authors, tried), zzRecreate, zzAskNothing, ""},
		{"frozen, from before Ensure, untried", with(refused, unwritten), one(authors, frozen, create(zzBlocked)), zzRefuse, zzAskNothing, "nothing shows"},
		{"frozen secret", refused, one(password, tried), zzRecreate, zzAskNothing, ""},
		{"frozen secret, fresh each time", refused, one(password, frozen, create(zzFreshValue)), zzRefuse, zzAskNothing, "admission would"},

		{"data, changed", data, one(change, tried), zzRecreate, zzAskNothing, ""},
		{"data, changed nearby", data, one(change, tried, nearby), zzRefuse, zzAskNothing, "does not show"},
		{"data, changed and edited", data, slices.Concat(one(change, tried), one(edit, tried)), zzRefuse, zzAskNothing, "does not show"},
		{"data, a stranger's", with(data, unwritten), one(authors, tried), zzRefuse, zzAskNothing, "has not written"},
		{"data, a copy", with(data, replaced), one(change, tried), zzRefuse, zzAskNothing, "has not written"},
		{"claim, expanded", data, one(edit, frozen, changed, larger), zzLeave, zzAskNothing, ""},
		{"claim, expanded by someone unknown", data, one(unknown, larger), zzLeave, zzAskNothing, ""},
		{"claim, shrunk", data, one(change, tried, larger, untouched), zzRefuse, zzAskNothing, "for its size"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := zzDecide(c.facts, c.differences)
			if got.action != c.action || got.ask != c.ask || !strings.Contains(got.why, c.why) || c.why == "" && got.why != "" {
				t.Errorf("got %+v, want action %d, ask %d and the reason %q", got, c.action, c.ask, c.why)
			}
		})
	}
}
