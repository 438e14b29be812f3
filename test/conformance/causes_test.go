package conformance

import (
	"errors"
	"flag"
	"maps"
	"slices"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/test/ensure/harness"
	"github.com/reconcilegen/reconcile-gen/test/internal/apiserver"
	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
	"github.com/reconcilegen/reconcile-gen/zz_generated_examples/builtin"
)

var editsPerFixture = flag.Int("edits", 4, "how many edits of each fixture TestEachCauseOfEachEdit makes")

// The causes of a difference, as the names of subtests.
const (
	byAdmission = "admission"
	byAnother   = "another client"
	byDesired   = "desired"
)

// unproved lists the edits after which the object does not show the cause, or the difference is meant to stay.
var unproved = []struct{ kind, cause, pointer string }{
	{"Service", byAdmission, "/spec/ports"},                   // nobody owns an order, and a Service has no generation
	{"Service", byDesired, "/spec/internalTrafficPolicy"},     // the server stores it unseen while the type is ExternalName
	{"ServiceAccount", byAdmission, "/secrets/0/name"},        // the server drops managedFields if an item lacks its key
	{"Secret", byAdmission, "/data"},                          // an empty Secret has no value by which to key a proof
	{"StatefulSet", byDesired, "/spec/updateStrategy/type"},   // a partition of zero stays, which means the same as none
	{"PersistentVolume", byAnother, "/spec/capacity/storage"}, // an expansion stands
	{"ReplicationController", byAnother, "/spec/selector"},    // a dry run has all that is left of the default
	{"ReplicationController", byAnother, "/spec/selector/app"},
}

// TestEachCauseOfEachEdit makes and undoes each edit of a fixture in three ways. What a webhook did must stay and cost no
// request. What another client or desired did must end as desired, or in an error. Each call has a new Ensurer.
func TestEachCauseOfEachEdit(t *testing.T) {
	minor := stockServer(t).Minor
	server := must(harness.Start(t.Context(), apiserver.Options{}))(t)
	t.Cleanup(func() { check(t, server.Stop()) })
	fixtures := slices.DeleteFunc(loadFixtures(t), func(f fixture) bool {
		return f.Extended || f.Since > minor || f.Object.Get("/metadata/name") != nil
	})
	judged, ran := map[string]int{}, 0
	for _, f := range fixtures {
		t.Run(f.kindName()+"/"+f.Name, func(t *testing.T) {
			ran++
			s := causeStage{stage: newStageOn(t, f, server.Server), webhook: server}
			s.remove(t, s.create(t, s.object(t, s.Object))) // waits for admission to see the given objects
			for _, edits := range s.someEdits(t) {
				for cause, try := range map[string]func(t *testing.T, from, to client.Object) bool{
					byAdmission: s.tryAdmission, byAnother: s.tryAnotherClient, byDesired: s.tryDesired,
				} {
					if s.isUnproved(cause, edits) {
						continue
					}
					t.Run(cause+strings.Join(slices.Sorted(maps.Keys(edits)), ","), func(t *testing.T) {
						for _, undo := range []bool{false, true} {
							from, to := s.object(t, s.Object), s.variant(t, edits)
							if to.SetName(from.GetName()); undo {
								from, to = to, from
							}
							if try(t, from, to) {
								judged[cause]++
							}
						}
					})
				}
			}
		})
	}
	t.Log("judged:", judged)
	if ran == len(fixtures) && min(judged[byAdmission], judged[byAnother], judged[byDesired]) < 300 { // -run may leave some out
		t.Errorf("too few edits were judged: %v", judged)
	}
}

// causeStage is a stage on a server with a webhook. Its try methods report whether the server let them judge the edit.
type causeStage struct {
	*stage
	webhook *harness.Server
}

// someEdits returns valid edits outside the metadata, spread evenly over the fixture.
func (s causeStage) someEdits(t *testing.T) []cases.Edits {
	all := slices.DeleteFunc(slices.Concat(removals(s.Object), alterations(s.Object), s.Changes), func(edits cases.Edits) bool {
		return slices.ContainsFunc(slices.Collect(maps.Keys(edits)), func(pointer string) bool { return strings.HasPrefix(pointer, "/metadata") })
	})
	some := make([]cases.Edits, min(len(all), *editsPerFixture))
	for i := range some {
		some[i] = all[(2*i+1)*len(all)/(2*len(some))]
	}
	return oracle{stage: s.stage, tally: &tally{}}.valid(t, some)
}

func (s causeStage) isUnproved(cause string, edits cases.Edits) bool {
	for _, u := range unproved {
		if _, found := edits[u.pointer]; found && u.kind == s.kindName() && u.cause == cause {
			return true
		}
	}
	return false
}

// tryAdmission lets a webhook turn desired into another object at its creation, and then go down.
func (s causeStage) tryAdmission(t *testing.T, desired, admitted client.Object) bool {
	if desired.GetNamespace() == "" { // the webhook sees only namespaced objects
		return false
	}
	edits := cases.Edits{}
	for name := range must(cases.DocumentOf(desired))(t) {
		edits["/"+name] = nil
	}
	for name, value := range must(cases.DocumentOf(admitted))(t) {
		edits["/"+name] = value
	}
	delete(edits, "/metadata")
	c, requests, err := s.server.CountingClient()
	check(t, err)
	s.webhook.SetRule(desired, edits.Rule(cases.AtCreation))
	created, _, err := ensure(t.Context(), c, desired)
	if s.webhook.SetRule(desired, nil); !accepted(t, edits, err) {
		return false
	}
	defer s.remove(t, created)

	before := requests.Writes()
	if _, _, err := ensure(t.Context(), c, desired); err != nil || requests.Writes() != before {
		t.Fatalf("%v after %d writes and dry runs, with the diff %q", err, requests.Writes()-before, s.diff(created, desired))
	}
	desired.SetAnnotations(labels.Merge(desired.GetAnnotations(), labels.Set{"added": "1"}))
	updated, _, err := ensure(t.Context(), c, desired)
	check(t, err)
	if updated.SetAnnotations(created.GetAnnotations()); !s.equal(updated, created) {
		t.Errorf("a new annotation undid the mutation: %q", s.diff(created, updated))
	}
	return true
}

func (s causeStage) tryAnotherClient(t *testing.T, desired, edited client.Object) bool {
	return s.tryChange(t, desired, desired, func(live client.Object) bool {
		return accepted(t, nil, retry.RetryOnConflict(retry.DefaultBackoff, func() error { // the server writes the status of some kinds
			check(t, s.server.Client.Get(t.Context(), client.ObjectKeyFromObject(live), live))
			s.merge(live, edited)
			return s.server.Client.Update(t.Context(), live)
		}))
	})
}

func (s causeStage) tryDesired(t *testing.T, first, next client.Object) bool {
	return s.tryChange(t, first, next, func(client.Object) bool { return true })
}

// tryChange ensures one object, calls between with the live one, and ensures the next.
func (s causeStage) tryChange(t *testing.T, first, next client.Object, between func(live client.Object) bool) bool {
	c, requests, err := s.server.CountingClient()
	check(t, err)
	live, _, err := ensure(t.Context(), c, first)
	check(t, err)
	defer s.remove(t, live)
	if !s.equal(live, first) || !between(live) { // the server's own admission may have changed it
		return false
	}
	live, _, err = ensure(t.Context(), c, next)
	if _, forbidden := errors.AsType[*builtin.ForbiddenUpdateError](err); forbidden || apierrors.IsInvalid(err) || apierrors.IsForbidden(err) {
		return true
	}
	if check(t, err); !s.equal(live, next) {
		t.Fatalf("these differences stay: %q", s.diff(live, next))
	}
	before := requests.Writes()
	if _, _, err := ensure(t.Context(), c, next); err != nil || requests.Writes() != before {
		t.Errorf("once it is as desired: %v after %d writes and dry runs", err, requests.Writes()-before)
	}
	return true
}
