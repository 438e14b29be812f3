package decision

import (
	"slices"
	"strings"
	"testing"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/ownership"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
)

// The differences, by who made them.
var (
	change   = Evidence{Wanted: true, Owner: ownership.Self, History: record.Changed}
	edit     = Evidence{Wanted: true, Owner: ownership.Other, History: record.Unchanged}
	removal  = Evidence{Wanted: true, Owner: ownership.Nobody, History: record.Unchanged}
	added    = Evidence{Owner: ownership.Nobody, History: record.Unchanged}
	mutated  = Evidence{Wanted: true, Owner: ownership.Self, History: record.Unchanged}
	authors  = Evidence{Wanted: true, Owner: ownership.Author}
	peers    = Evidence{Wanted: true, Owner: ownership.Peer, History: record.Unchanged}
	password = Evidence{Wanted: true, Sensitive: true, Owner: ownership.Self, History: record.Unsure}
	unknown  = Evidence{Wanted: true, Ambiguous: true, History: record.Unchanged, OnCreate: NoAnswer, OnUpdate: NoAnswer}
)

type trait func(*Evidence)

func immutable(e *Evidence) { e.Immutable = true }
func tried(e *Evidence)     { e.Immutable, e.OnCreate = true, AsSent }
func marked(e *Evidence)    { e.Marked = true }
func larger(e *Evidence)    { e.Size, e.Larger = true, true }
func untouched(e *Evidence) { e.Untouched = true }
func ambiguous(e *Evidence) { e.Ambiguous = true }

func history(h record.History) trait { return func(e *Evidence) { e.History = h } }
func onCreate(o Outcome) trait       { return func(e *Evidence) { e.OnCreate = o } }
func onUpdate(o Outcome) trait       { return func(e *Evidence) { e.OnUpdate = o } }
func withChange(o Outcome) trait     { return func(e *Evidence) { e.WithChange = o } }

func one(e Evidence, traits ...trait) []Evidence {
	for _, trait := range traits {
		trait(&e)
	}
	return []Evidence{e}
}

func TestClassify(t *testing.T) {
	for want, all := range map[Cause][][]Evidence{
		DesiredChanged: {
			one(change), one(edit, history(record.Changed)), one(password, history(record.Unproved)), one(mutated, immutable, history(record.ChangedNearby)),
		},
		Drift:    {one(edit), one(removal), one(peers), one(edit, history(record.Unproved))},
		Mutation: {one(added), one(added, history(record.NoDigest)), one(mutated), one(authors, history(record.Proved))},
		Unknown: {
			one(unknown), one(authors), one(authors, history(record.Unchanged)), one(password), one(edit, ambiguous), one(mutated, ambiguous),
			one(mutated, history(record.Unsure)), one(mutated, history(record.NoDigest)), one(removal, history(record.NoDigest)),
		},
	} {
		for _, e := range slices.Concat(all...) {
			for _, shown := range []Outcome{NotAsked, AsSent, AsLive, AnotherValue} {
				if e.OnCreate, e.OnUpdate = shown, shown; Classify(e) != want {
					t.Errorf("%+v is %q, want %q", e, Classify(e), want)
				}
			}
		}
	}
}

func TestDecide(t *testing.T) {
	var (
		own       = Facts{Written: true}
		forbidden = Facts{Written: true, Forbidden: true}
		unasked   = Facts{Written: true, Forbidden: true, MayRecreate: true}
		refused   = Facts{Written: true, Forbidden: true, MayRecreate: true, Server: ServerRefuses}
		accepted  = Facts{Written: true, Forbidden: true, MayRecreate: true, Server: ServerAccepts}
		data      = Facts{Written: true, Forbidden: true, MayRecreate: true, Server: ServerRefuses, HoldsData: true}
	)
	with := func(f Facts, edit func(*Facts)) Facts {
		edit(&f)
		return f
	}
	replaced, unwritten, sealed := func(f *Facts) { f.Replaced = true }, func(f *Facts) { f.Written = false }, func(f *Facts) { f.Sealed = true }
	limited := func(f *Facts) { f.Limited = true }

	for _, c := range []struct {
		name       string
		facts      Facts
		evidence   []Evidence
		resolution Resolution
		dryRun     DryRun
		why        string
	}{
		{name: "no difference", resolution: Keep},
		{"desired changed", own, one(change), Overwrite, NoDryRun, ""},
		{"an edit", own, one(edit), Overwrite, NoDryRun, ""},
		{"a removal", own, one(removal), Overwrite, NoDryRun, ""},
		{"another manager's value", own, one(peers), Overwrite, NoDryRun, ""},
		{"no evidence", own, one(unknown), Overwrite, NoDryRun, ""},
		{"an edit inside a mutation", own, one(edit, func(e *Evidence) { e.InsideMutation = true }), Keep, Create, ""},
		{"the answer to our write", own, one(unknown, func(e *Evidence) { e.Answered = true }), Keep, NoDryRun, ""},

		{"a mutation", own, slices.Concat(one(added), one(mutated)), Keep, NoDryRun, ""},
		{"a mutation that no dry run shows", own, one(added, onCreate(AsSent), onUpdate(AsSent)), Keep, NoDryRun, ""},
		{"a mutation beside an edit", own, slices.Concat(one(mutated), one(edit)), Overwrite, NoDryRun, ""},
		{"a mutation beside a change", own, slices.Concat(one(mutated), one(change)), Overwrite, SwitchOff, ""},
		{"the same, with no control", own, slices.Concat(one(mutated, withChange(NoAnswer)), one(change)), Overwrite, NoDryRun, ""},
		{"an immutable mutation beside a change", own, slices.Concat(one(mutated, immutable), one(change)), Overwrite, NoDryRun, ""},
		{"an immutable mutation", unasked, one(mutated, immutable), Keep, NoDryRun, ""},
		{"a mutation beside a refusal", forbidden, slices.Concat(one(mutated), one(change, immutable)), Refuse, NoDryRun, ""},

		{"unknown", Facts{}, one(authors), Keep, Create, ""},
		{"unknown, and the same value", Facts{}, one(authors, onCreate(AsLive)), Keep, NoDryRun, ""},
		{"unknown, and another value", Facts{}, one(authors, onCreate(AnotherValue)), Overwrite, NoDryRun, ""},
		{"unknown, and nothing at creation", Facts{}, one(authors, onCreate(AsSent)), Keep, Update, ""},
		{"unknown, and the same on update", Facts{}, one(authors, onCreate(AsSent), onUpdate(AsLive)), Keep, NoDryRun, ""},

		{"immutable change", forbidden, one(change, immutable), Refuse, NoDryRun, ""},
		{"immutable change, unexamined", unasked, one(change, immutable), Keep, Create, ""},
		{"immutable change that admission undoes", unasked, one(change, immutable, onCreate(AsLive)), Keep, NoDryRun, ""},
		{"immutable change, the server unasked", unasked, one(change, tried), Recreate, ForbiddenUpdate, ""},
		{"immutable change under a marker", unasked, one(change, tried, marked), Recreate, NoDryRun, ""},
		{"immutable change, refused", refused, one(change, tried), Recreate, NoDryRun, ""},
		{"immutable change, accepted", accepted, one(change, tried), Overwrite, NoDryRun, ""},
		{"the same beside an edit under a marker", accepted, slices.Concat(one(change, tried), one(edit, tried, marked)), Refuse, NoDryRun, "another client"},
		{"immutable change beside an immutable edit", refused, slices.Concat(one(change, tried), one(edit, tried)), Recreate, NoDryRun, ""},
		{"changes that are refused together", refused, slices.Concat(one(change), one(change)), Recreate, NoDryRun, ""},
		{"a change and an edit that are refused together", refused, slices.Concat(one(change), one(edit)), Refuse, NoDryRun, "another client"},
		{"immutable edit", refused, one(edit, tried), Refuse, NoDryRun, "another client"},
		{"immutable edit, and a stale digest", refused, one(edit, tried, history(record.Changed)), Refuse, NoDryRun, "another client"},
		{"immutable change of a value that another client shares", refused, one(edit, tried, history(record.Changed), untouched), Recreate, NoDryRun, ""},
		{"immutable edit in a copy", with(refused, replaced), one(authors, tried), Recreate, NoDryRun, ""},
		{"immutable edit, sealed", with(refused, sealed), one(edit, tried), Recreate, NoDryRun, ""},
		{"immutable, another manager's", with(refused, sealed), one(peers, tried), Refuse, NoDryRun, "another manager"},
		{"immutable, no evidence", refused, one(unknown, immutable), Refuse, NoDryRun, "nothing shows"},
		{"immutable, from before Ensure", with(refused, unwritten), one(authors, tried), Recreate, NoDryRun, ""},
		{"the same, untried", with(refused, unwritten), one(authors, immutable, onCreate(NoAnswer)), Refuse, NoDryRun, "nothing shows"},
		{"immutable secret", refused, one(password, tried), Recreate, NoDryRun, ""},
		{"immutable secret that admission fills", with(refused, func(f *Facts) { f.Sealed, f.SealedByDesired = true, true }), one(password, immutable, onCreate(AnotherValue)), Refuse, NoDryRun, "admission changes"},
		{"a limit", with(refused, limited), one(change, tried, marked), Refuse, NoDryRun, "a limit"},
		{"a limit that the server lacks", with(accepted, limited), one(change, tried), Refuse, NoDryRun, "a limit"},
		{"claims that go with it", with(refused, func(f *Facts) { f.TakesClaims = true }), one(change, tried), Refuse, NoDryRun, "its claims"},

		{"data, changed", data, one(change, tried), Recreate, NoDryRun, ""},
		{"data, changed nearby", data, one(change, tried, history(record.ChangedNearby)), Refuse, NoDryRun, "does not show"},
		{"data, changed and edited", data, slices.Concat(one(change, tried), one(edit, tried)), Refuse, NoDryRun, "does not show"},
		{"data, a stranger's", with(data, unwritten), one(authors, tried), Refuse, NoDryRun, "has not written"},
		{"data, a copy", with(data, replaced), one(change, tried), Refuse, NoDryRun, "has not written"},
		{"claim, expanded", data, one(edit, immutable, history(record.Changed), larger), Keep, NoDryRun, ""},
		{"claim, expanded by someone unknown", data, one(unknown, larger), Keep, NoDryRun, ""},
		{"claim, shrunk", data, one(change, tried, larger, untouched), Refuse, NoDryRun, "for its size"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := Decide(c.facts, c.evidence)
			if got.Resolution != c.resolution || got.DryRun != c.dryRun || !strings.Contains(got.Why, c.why) || c.why == "" && got.Why != "" {
				t.Errorf("got %+v, want %s, the dry run %d and the reason %q", got, c.resolution, c.dryRun, c.why)
			}
		})
	}
}
