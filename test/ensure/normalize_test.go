package ensure

import (
	"testing"

	"github.com/reconcilegen/reconcile-gen/test/ensure/api"
	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

// ensureCaseless restarts the operator, so that only the record helps, and ensures a spec.
func (w *world) ensureCaseless(spec string, action kinds.EnsureAction, stored string) {
	w.Helper()
	desired := w.widget()
	w.unmarshal("{"+spec+"}", &desired.Spec)
	w.restart()
	expect(w, w.EnsureCaselessWidget, desired, action, recreate)
	w.has(desired, stored)
}

func TestRespeltKeysStayOurs(t *testing.T) {
	w := newWorld(t)
	w.ensureCaseless(`members: [{name: Ann, labels: {a: "1"}}], tags: [Red]`, kinds.EnsureCreated, ``)
	w.outside(w.widget(), `/spec/members: [{name: Ann, labels: {a: "1"}}, {name: Bob}], /spec/tags: [Red, Blue]`)
	w.ensureCaseless(`members: [{name: ANN, labels: {a: "1"}}], tags: [RED]`, kinds.EnsureUnchanged, ``)
	w.ensureCaseless(`members: [{name: ann, labels: {a: "2", b: "1"}}], tags: [red, Green]`, kinds.EnsureUpdated,
		`/spec/members: [{name: Ann, labels: {a: "2", b: "1"}}, {name: Bob}], /spec/tags: [Red, Blue, Green]`)
	w.ensureCaseless(`members: [{name: aNN, labels: {a: "3"}}], tags: [GREEN]`, kinds.EnsureUpdated,
		`/spec/members: [{name: Ann, labels: {a: "3"}}, {name: Bob}], /spec/tags: [Blue, Green]`)
	w.ensureCaseless(``, kinds.EnsureUpdated, `/spec/members: [{name: Bob}], /spec/tags: [Blue]`)
}

func TestRespellingIsNoChangeOfDesired(t *testing.T) {
	w := newWorld(t)
	w.admitWhen(cases.AtCreation, w.widget(), `/spec/zone: north-1`)
	w.ensureCaseless(`zone: North`, kinds.EnsureCreated, `/spec/zone: north-1`)
	w.admit(w.widget(), ``)
	w.ensureCaseless(`zone: NORTH`, kinds.EnsureUnchanged, `/spec/zone: north-1`)
	w.ensureCaseless(`zone: South`, kinds.EnsureRecreated, `/spec/zone: South`)
}

func TestANormalizedListChangesWhole(t *testing.T) {
	w := newWorld(t)
	w.ensureCaseless(`rules: [{host: b, weight: 2}, {host: a, weight: 1}]`, kinds.EnsureCreated, ``)
	w.ensureCaseless(`rules: [{host: a, weight: 1}, {host: b, weight: 2}]`, kinds.EnsureUnchanged, `/spec/rules/0/host: b`)
	w.ensureCaseless(`rules: [{host: b, weight: 1}, {host: a, weight: 1}]`, kinds.EnsureUpdated,
		`/spec/rules: [{host: b, weight: 1}, {host: a, weight: 1}]`)
	w.ensureCaseless(`rules: [{host: b, weight: 1}, {host: a, weight: 3}]`, kinds.EnsureUpdated,
		`/spec/rules: [{host: b, weight: 1}, {host: a, weight: 3}]`)
}

func TestARespeltStatusItemStays(t *testing.T) {
	w := newWorld(t)
	desired := &api.Counter{ObjectMeta: w.meta()}
	desired.Labels = map[string]string{"a": "1"}
	expect(w, w.EnsureCaselessCounter, desired, kinds.EnsureCreated)
	desired.Status.Parents = []api.Parent{{Name: "Ann"}, {Name: "Bob"}}
	expect(w, w.EnsureCaselessCounterStatus, desired, kinds.EnsureUpdated)
	desired.Status.Parents = []api.Parent{{Name: "ANN", Note: "a"}}
	expect(w, w.EnsureCaselessCounterStatus, desired, kinds.EnsureUpdated)
	w.has(desired, `/status/parents: [{name: Ann, note: a}]`)
}
