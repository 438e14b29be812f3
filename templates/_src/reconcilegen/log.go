package reconcilegen

import (
	"context"
	"fmt"
	"hash/maphash"
	"slices"
	"strconv"

	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/decision"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/ownership"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
)

// logDecision says why the object is written, recreated or refused. For a value that desired has not changed, it
// names the marker that would keep it.
func (r *review) logDecision(ctx context.Context, decided decision.Decision) {
	logger := log.FromContext(ctx)
	if decided.Resolution == decision.Keep || r.recalled && decided.Resolution == decision.Refuse || !logger.Enabled() {
		return
	}
	var lines []string
	for i, d := range decided.Differences {
		line := r.describe(i, d)
		if !d.Kept() && (d.Cause == decision.Drift || d.Cause == decision.Unknown) {
			line += "; " + r.changes[i].Marker() + " would keep the live value"
		}
		lines = append(lines, line)
	}
	logger.Info("The object differs from desired", "alias", r.call.kind.base.Name, "object", r.call.object().Name(),
		"resolution", decided.Resolution, "differences", slices.Compact(lines))
}

// logMutations names the differences that the server itself makes, unless they are those that were logged before. It returns
// a hash of their paths.
func (r *review) logMutations(ctx context.Context, decided decision.Decision, logged uint64) (sum uint64) {
	var mutated []int
	for i, d := range decided.Differences {
		if e := r.evidence[i]; d.Kept() && d.Awaits == decision.NoDryRun && !e.Provenance && !(e.Size && e.Larger) {
			mutated, sum = append(mutated, i), sum+maphash.String(r.call.ensurer.memory.seed, r.changes[i].Key())
		}
	}
	if mutated == nil || sum == logged {
		return sum
	}
	var lines, paths, markers []string
	for _, i := range mutated {
		lines = append(lines, r.describe(i, decided.Differences[i]))
		paths, markers = append(paths, r.changes[i].ShownPath()), append(markers, r.changes[i].Marker())
	}
	log.FromContext(ctx).Info("The API server changes these paths, so Ensure leaves them; markers on the alias settle them for good",
		"alias", r.call.kind.base.Name, "object", r.call.object().Name(), "differences", slices.Compact(lines),
		"paths", slices.Compact(paths), "markers", record.SortedSet(markers))
	return sum
}

// describe gives the cause of a difference, the other field manager if there is one, and the rule that decided. It shows no value.
func (r *review) describe(i int, d decision.Difference) string {
	cause := string(d.Cause)
	if claim := r.claims[i]; claim.Manager != "" && claim.Owner != ownership.Self && (d.Cause == decision.Drift || d.Cause == decision.Unknown) {
		cause += ", set by " + strconv.Quote(claim.Manager)
	}
	return fmt.Sprintf("%s: %s; %s, because %s", r.changes[i].ShownPath(), cause, d.Resolution, d.Rule)
}
