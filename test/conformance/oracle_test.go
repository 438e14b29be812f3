package conformance

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

// TestServerIsTheOracle removes, changes and adds each field of each fixture in turn. Only variants that
// the server would create count, so whatever it refuses of them, it refuses on an update rule.
func TestServerIsTheOracle(t *testing.T) {
	tallies := map[string]*tally{}
	for _, k := range kinds {
		tallies[k.alias] = &tally{}
	}
	eachFixture(t, func(t *testing.T, s *stage) {
		o := oracle{stage: s, tally: tallies[s.kindName()], used: map[exception]bool{}}
		o.fixtures++
		if s.CreateOnly {
			s.tryLabelAndImage(t)
			return
		}
		s.remove(t, s.create(t, s.object(t, s.Object))) // waits for admission to see the given objects
		optional, changes := o.valid(t, removals(s.Object)), o.valid(t, s.Changes)
		if len(changes) < len(s.Changes) {
			t.Errorf("of the listed changes only these are valid: %v", changes)
		}
		o.tryEdits(t, slices.Concat(optional, o.valid(t, alterations(s.Object)), changes))
		o.tryAdditions(t, optional)
		o.checkExceptionsWereUsed(t)
	})
	checkFloors(t, tallies)
}

type oracle struct {
	*stage
	*tally
	used map[exception]bool
}

// valid returns the edits that give an object which the server would create.
func (o oracle) valid(t *testing.T, all []cases.Edits) []cases.Edits {
	valid := slices.DeleteFunc(slices.Clone(all), func(edits cases.Edits) bool {
		desired := o.variant(t, edits)
		return desired == nil || !accepted(t, edits, o.server.Client.Create(t.Context(), desired, client.DryRunAll))
	})
	o.invalid += len(all) - len(valid)
	return valid
}

// tryEdits updates the fixture's object to each variant.
func (o oracle) tryEdits(t *testing.T, all []cases.Edits) {
	live := o.create(t, o.object(t, o.Object))
	defer o.remove(t, live)
	for _, edits := range all {
		o.judge(t, "edit", edits, live, o.variant(t, edits))
	}
}

// tryAdditions creates the object without an optional field, and updates it to the whole fixture.
func (o oracle) tryAdditions(t *testing.T, optional []cases.Edits) {
	for _, edits := range optional {
		live := o.create(t, o.variant(t, edits))
		o.judge(t, "undo", edits, live, o.object(t, o.Object))
		o.remove(t, live)
	}
}

// tryLabelAndImage checks that all that admission added to a Pod survives a permitted update.
func (s *stage) tryLabelAndImage(t *testing.T) {
	live := s.create(t, s.object(t, s.Object))
	desired := s.variant(t, cases.Edits{"/metadata/labels/added": "1", "/spec/containers/0/image": "web:2"})
	desired.SetName(live.GetName())
	check(t, s.reconcile(t.Context(), s.server.Client, desired))
	check(t, s.server.Client.Get(t.Context(), client.ObjectKeyFromObject(live), live))
	if diff := s.diff(live, desired); len(diff) > 0 {
		t.Errorf("after the update: %q", diff)
	}
}

func (o oracle) judge(t *testing.T, verb string, edits cases.Edits, live, desired client.Object) {
	desired.SetName(live.GetName())
	var v verdict
	check(t, retry.RetryOnConflict(retry.DefaultBackoff, func() (err error) {
		if v, err = o.compareWithServer(t, live, desired); apierrors.IsConflict(err) {
			check(t, o.server.Client.Get(t.Context(), client.ObjectKeyFromObject(live), live))
		}
		return err
	}))
	o.judged++
	if v.refused {
		o.refused++
	}
	if v.fault != "" && !o.useException(edits, v.fault) {
		t.Errorf("%s %v: %s", verb, edits, v.fault)
	}
}

type verdict struct {
	refused bool
	fault   string
}

// The beginnings of a verdict's fault.
const (
	onlyWeRefuse      = "ValidateUpdate refuses what the server accepts"
	onlyServerRefuses = "the server refuses what ValidateUpdate accepts"
	staysDifferent    = "the server's reply still differs from desired"
	notAsReplace      = "the outcome is not that of a replace"
)

// compareWithServer sends the merged object and a plain replace as dry runs. Its error is a conflict.
func (o oracle) compareWithServer(t *testing.T, live, desired client.Object) (verdict, error) {
	merged := clone(live)
	o.merge(merged, desired)
	ours := o.validate(live, merged)
	reconciled, refusal := o.dryRun(t.Context(), merged)

	replacement := withKeptFields(live, desired)
	replacement.SetResourceVersion(live.GetResourceVersion())
	replaced, replaceRefusal := o.dryRun(t.Context(), replacement)

	for _, err := range []error{refusal, replaceRefusal} {
		if apierrors.IsConflict(err) {
			return verdict{}, err
		}
	}
	v := verdict{refused: !accepted(t, nil, refusal)}
	switch {
	case len(ours) > 0 && !v.refused:
		v.fault = fmt.Sprintf("%s: %v", onlyWeRefuse, ours)
	case len(ours) == 0 && v.refused:
		v.fault = fmt.Sprintf("%s: %.400v", onlyServerRefuses, refusal)
	case v.refused == accepted(t, nil, replaceRefusal):
		v.fault = fmt.Sprintf("%s: got %.400v, not %.400v", notAsReplace, refusal, replaceRefusal)
	case v.refused: // by all three
	case !o.equal(reconciled, desired):
		v.fault = fmt.Sprintf("%s: %q", staysDifferent, o.diff(reconciled, desired))
	default:
		if lines := differences("", content(t, reconciled), content(t, replaced)); len(lines) > 0 {
			v.fault = notAsReplace + ": " + strings.Join(lines, "; ")
		}
	}
	return v, nil
}

func (o oracle) dryRun(ctx context.Context, obj client.Object) (client.Object, error) {
	reply := clone(obj)
	return reply, o.server.Client.Update(ctx, reply, client.DryRunAll)
}

// accepted reports whether err is nil. It ends the test on an error that is not the server's verdict.
func accepted(t *testing.T, edits cases.Edits, err error) bool {
	t.Helper()
	if err != nil && !apierrors.IsInvalid(err) && !apierrors.IsForbidden(err) && !apierrors.IsBadRequest(err) {
		t.Fatalf("%v: %v", edits, err)
	}
	return err == nil
}

// content returns an object without the server's bookkeeping.
func content(t *testing.T, obj client.Object) map[string]cases.Value {
	if pod, ok := obj.(*corev1.Pod); ok { // where the kept tolerations stand among the others is left open
		kept := func(t corev1.Toleration) int { return strings.Count(t.Key, "node.kubernetes.io/") }
		slices.SortStableFunc(pod.Spec.Tolerations, func(a, b corev1.Toleration) int { return kept(a) - kept(b) })
	}
	bookkeeping := cases.Edits{
		"/apiVersion": nil, "/kind": nil, "/status": nil, "/metadata/managedFields": nil, "/metadata/generation": nil,
	}
	return must(bookkeeping.Apply(must(cases.DocumentOf(obj))(t)))(t)
}
