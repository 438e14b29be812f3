package decision

import (
	"slices"
	"strings"
	"testing"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/ownership"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
)

func TestDecide(t *testing.T) {
	var (
		// The differences, by who made them.
		change   = Evidence{Wanted: true, Writer: ownership.Self, History: record.Changed}
		edit     = Evidence{Wanted: true, Writer: ownership.Other, History: record.AsWritten, Recall: New}
		removal  = Evidence{Wanted: true, Writer: ownership.Nobody, History: record.AsWritten}
		added    = Evidence{Writer: ownership.Nobody, History: record.AsWritten}
		admitted = Evidence{Wanted: true, Writer: ownership.Self, History: record.AsWritten}
		lostPart = Evidence{Wanted: true, Writer: ownership.Self, Ambiguous: true, History: record.AsWritten, Recall: New}
		authors  = Evidence{Wanted: true, Writer: ownership.Author}
		peers    = Evidence{Wanted: true, Writer: ownership.Peer, History: record.AsWritten}
		password = Evidence{Wanted: true, Secret: true, Writer: ownership.Self, History: record.Unsure}
		unknown  = Evidence{Wanted: true, Ambiguous: true, History: record.AsWritten, OnCreate: Blocked, OnUpdate: Blocked}

		own       = Facts{Written: true}
		forbidden = Facts{Written: true, Forbidden: true}
		unasked   = Facts{Written: true, Forbidden: true, Recreate: true}
		refused   = Facts{Written: true, Forbidden: true, Recreate: true, Server: ServerRefuses}
		accepted  = Facts{Written: true, Forbidden: true, Recreate: true, Server: ServerAccepts}
		data      = Facts{Written: true, Forbidden: true, Recreate: true, Server: ServerRefuses, HoldsData: true}
	)
	type trait func(*Evidence)
	var (
		frozen    trait = func(e *Evidence) { e.Immutable = true }
		tried     trait = func(e *Evidence) { e.Immutable, e.OnCreate = true, AsSent }
		marked    trait = func(e *Evidence) { e.Marked = true }
		larger    trait = func(e *Evidence) { e.Size, e.Larger = true, true }
		untouched trait = func(e *Evidence) { e.Untouched = true }
		changed   trait = func(e *Evidence) { e.History = record.Changed }
		nearby    trait = func(e *Evidence) { e.History = record.ChangedNearby }
		known     trait = func(e *Evidence) { e.Recall = Admitted }
	)
	create := func(s Sample) trait { return func(e *Evidence) { e.OnCreate = s } }
	update := func(s Sample) trait { return func(e *Evidence) { e.OnUpdate = s } }
	one := func(e Evidence, traits ...trait) []Evidence {
		for _, trait := range traits {
			trait(&e)
		}
		return []Evidence{e}
	}
	with := func(f Facts, edit func(*Facts)) Facts {
		edit(&f)
		return f
	}
	replaced := func(f *Facts) { f.Replaced = true }
	unwritten := func(f *Facts) { f.Written = false }

	for _, c := range []struct {
		name        string
		facts       Facts
		differences []Evidence
		action      action
		ask         ask
		why         string
	}{
		{name: "no difference", action: Leave},
		{"desired changed", own, one(change), Patch, AskNothing, ""},
		{"an edit", own, one(edit), Patch, AskNothing, ""},
		{"a removal", own, one(removal), Patch, AskNothing, ""},
		{"another manager's own wish", own, one(peers), Patch, AskNothing, ""},
		{"no evidence", own, one(unknown), Patch, AskNothing, ""},

		{"a lost part", own, one(lostPart), Leave, AskUpdate, ""},
		{"a lost part that the server drops", own, one(lostPart, update(AsLive)), Leave, AskNothing, ""},
		{"a lost part that the server takes", own, one(lostPart, update(AsSent)), Patch, AskNothing, ""},
		{"a lost part, without a dry run", own, one(lostPart, update(Blocked)), Patch, AskNothing, ""},
		{"a lost part of a frozen value", forbidden, one(lostPart, frozen), Refuse, AskNothing, ""},

		{"admission, remembered", own, one(admitted, known), Leave, AskNothing, ""},
		{"admission, after a change", with(own, func(f *Facts) { f.Changed = true }), one(admitted, known), Leave, AskUpdate, ""},
		{"admission, after a restart", own, one(added), Leave, AskUpdate, ""},
		{"admission, where desired dropped its value", own, one(added, changed, update(AsLive)), Leave, AskNothing, ""},
		{"admission, with a new value", own, one(added, update(ThirdValue)), Leave, AskNothing, ""},
		{"admission, not on update", own, one(added, update(AsSent)), Leave, AskCreate, ""},
		{"admission, at creation", own, one(added, update(AsSent), create(AsLive)), Leave, AskNothing, ""},
		{"admission, with the probe blocked", own, one(added, update(AsSent), create(Blocked)), Leave, AskNothing, ""},
		{"admission, ended", own, one(added, update(AsSent), create(AsSent)), Patch, AskNothing, ""},
		{"admission, frozen", unasked, one(admitted, frozen), Leave, AskNothing, ""},
		{"admission beside an edit", own, slices.Concat(one(admitted, known), one(edit)), Patch, AskNothing, ""},
		{"admission beside a refusal", forbidden, slices.Concat(one(admitted), one(change, frozen)), Refuse, AskNothing, ""},

		{"doubt", Facts{}, one(authors), Leave, AskCreate, ""},
		{"doubt, and the same value", Facts{}, one(authors, create(AsLive)), Leave, AskNothing, ""},
		{"doubt, and a third value", Facts{}, one(authors, create(ThirdValue)), Leave, AskCreate, ""},
		{"doubt, and a fixed value", Facts{}, one(authors, create(FixedValue)), Patch, AskNothing, ""},
		{"doubt, and a fresh value", Facts{}, one(authors, create(FreshValue)), Leave, AskNothing, ""},
		{"doubt, and a fresh value in a copy", Facts{Replaced: true}, one(authors, create(FreshValue)), Patch, AskNothing, ""},
		{"doubt, and a fresh value in a copy that was written since", Facts{Copied: true}, one(authors, create(FreshValue)), Patch, AskNothing, ""},
		{"doubt, and a fresh secret", own, one(password, create(FreshValue)), Patch, AskNothing, ""},
		{"doubt, and nothing at creation", Facts{}, one(authors, create(AsSent)), Leave, AskUpdate, ""},

		{"frozen change", forbidden, one(change, frozen), Refuse, AskNothing, ""},
		{"frozen change, unexamined", unasked, one(change, frozen), Leave, AskCreate, ""},
		{"frozen change, that admission undoes", unasked, one(change, frozen, create(AsLive)), Leave, AskNothing, ""},
		{"frozen change, the server unasked", unasked, one(change, tried), Recreate, askServer, ""},
		{"frozen change, under a marker", unasked, one(change, tried, marked), Recreate, AskNothing, ""},
		{"frozen change, refused", refused, one(change, tried), Recreate, AskNothing, ""},
		{"frozen change, accepted", accepted, one(change, tried), Patch, AskNothing, ""},
		{"frozen change, accepted beside an edit under a marker", accepted,
			slices.Concat(one(change, tried), one(edit, tried, marked)), Refuse, AskNothing, "another client"},
		{"frozen change beside a frozen edit", refused, slices.Concat(one(change, tried), one(edit, tried)), Recreate, AskNothing, ""},
		{"changes that are refused together", refused, slices.Concat(one(change), one(change)), Recreate, AskNothing, ""},
		{"a change and an edit that are refused together", refused, slices.Concat(one(change), one(edit)), Refuse, AskNothing, "another client"},
		{"frozen edit", refused, one(edit, tried), Refuse, AskNothing, "another client"},
		{"frozen edit, and a stale digest", refused, one(edit, tried, changed), Refuse, AskNothing, "another client"},
		{"frozen change of a value that another client shares", refused, one(edit, tried, changed, untouched), Recreate, AskNothing, ""},
		{"frozen edit in a copy", with(refused, replaced), one(authors, tried), Recreate, AskNothing, ""},
		{"frozen edit, sealed", with(refused, func(f *Facts) { f.Sealed = true }), one(edit, tried), Recreate, AskNothing, ""},
		{"frozen, another manager's", with(refused, func(f *Facts) { f.Sealed = true }), one(peers, tried), Refuse, AskNothing, "another manager"},
		{"frozen, no evidence", refused, one(unknown, frozen), Refuse, AskNothing, "nothing shows"},
		{"frozen, from before Ensure", with(refused, unwritten), one(authors, tried), Recreate, AskNothing, ""},
		{"frozen, from before Ensure, untried", with(refused, unwritten), one(authors, frozen, create(Blocked)), Refuse, AskNothing, "nothing shows"},
		{"frozen secret", refused, one(password, tried), Recreate, AskNothing, ""},
		{"frozen secret, fresh each time", refused, one(password, frozen, create(FreshValue)), Refuse, AskNothing, "admission would"},

		{"data, changed", data, one(change, tried), Recreate, AskNothing, ""},
		{"data, changed nearby", data, one(change, tried, nearby), Refuse, AskNothing, "does not show"},
		{"data, changed and edited", data, slices.Concat(one(change, tried), one(edit, tried)), Refuse, AskNothing, "does not show"},
		{"data, a stranger's", with(data, unwritten), one(authors, tried), Refuse, AskNothing, "has not written"},
		{"data, a copy", with(data, replaced), one(change, tried), Refuse, AskNothing, "has not written"},
		{"claim, expanded", data, one(edit, frozen, changed, larger), Leave, AskNothing, ""},
		{"claim, expanded by someone unknown", data, one(unknown, larger), Leave, AskNothing, ""},
		{"claim, shrunk", data, one(change, tried, larger, untouched), Refuse, AskNothing, "for its size"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := Decide(c.facts, c.differences)
			if got.Action != c.action || got.Ask != c.ask || !strings.Contains(got.Why, c.why) || c.why == "" && got.Why != "" {
				t.Errorf("got %+v, want action %d, ask %d and the reason %q", got, c.action, c.ask, c.why)
			}
		})
	}
}
