package reconcilegen

import (
	"context"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilrand "k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/decision"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/diff"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
)

// probe makes the dry run that a decision asks for, and adds its outcome to the evidence.
func (r *review) probe(ctx context.Context, decided decision.Decision) error {
	switch decided.Ask {
	case decision.AskCreate:
		return r.probeCreate(ctx)
	case decision.AskUpdate:
		return r.probeUpdate(ctx, decided.Resolutions)
	}
	return r.probeServer(ctx, decided.Resolutions)
}

// denied reports whether the server has looked at the content of a write, and refused it.
func denied(err error) bool {
	return apierrors.IsInvalid(err) || err != nil && strings.Contains(err.Error(), "denied the request")
}

// ignoreLasting returns an error only if it may pass. Any other blocks a dry run for good.
func ignoreLasting(err error) error {
	if denied(err) || apierrors.IsForbidden(err) || apierrors.IsBadRequest(err) || apierrors.IsAlreadyExists(err) {
		return nil
	}
	return err
}

// probeCreate shows what admission makes of desired today. Under its own name, the server would give no object.
func (r *review) probeCreate(ctx context.Context) error {
	name := r.call.desired.GetName()
	alias := name + "-" + utilrand.String(5)
	if len(name) > 46 { // a CronJob's name has at most 52 characters
		alias = name[:len(name)-6] + utilrand.String(6)
	}
	sent := cloneObject(r.call.desired)
	r.call.kind.Lifecycle.FreeExclusive(sent, r.live)
	sent.SetName(alias)
	created, err := r.call.sendCreate(ctx, sent, record.Record{}, []string{metav1.DryRunAll})
	if err := ignoreLasting(err); err != nil {
		return err
	}
	var reply *dryRunReply
	if err == nil && created.GetUID() != "" {
		reply = r.readReply(r.call.decode(jsondoc.Doc(strings.ReplaceAll(string(r.call.encode(created)), alias, name))), sent)
	}
	for i, change := range r.changes {
		e := &r.evidence[i]
		sample, value := reply.sample(change)
		if r.created == nil {
			e.OnCreate = sample
		} else if _, first := r.created.sample(change); e.OnCreate == decision.ThirdValue {
			if e.OnCreate = decision.FixedValue; sample.Remade() && value != first {
				e.OnCreate = decision.FreshValue
			}
		}
	}
	if r.created == nil {
		r.created = reply
	}
	return nil
}

// probeUpdate shows whether the server puts back the undecided values.
func (r *review) probeUpdate(ctx context.Context, fates []decision.Resolution) error {
	next := r.call.blend(r.draft, func(i int) bool {
		return fates[i] == decision.Keep || fates[i] == decision.Undecided && r.evidence[i].Immutable
	})
	reply, err := r.dryUpdate(ctx, next)
	for i, change := range r.changes {
		if fates[i] == decision.Undecided {
			r.evidence[i].OnUpdate, _ = reply.sample(change)
		}
	}
	return ignoreLasting(err)
}

// probeServer shows whether the server refuses what a built-in rule or an upstream tag does, or silently keeps the old value.
func (r *review) probeServer(ctx context.Context, fates []decision.Resolution) error {
	reply, err := r.dryUpdate(ctx, r.next)
	if err != nil && !denied(err) {
		return err
	}
	r.facts.Server = decision.ServerAccepts
	for i, change := range r.changes {
		if sample, _ := reply.sample(change); sample == decision.Blocked || sample == decision.AsLive && fates[i] == decision.Overwrite && r.evidence[i].Immutable {
			r.facts.Server = decision.ServerRefuses
		}
	}
	return nil
}

func (r *review) dryUpdate(ctx context.Context, next client.Object) (*dryRunReply, error) {
	reply, err := r.send(ctx, next, []string{metav1.DryRunAll})
	if err != nil || reply.GetResourceVersion() == "" {
		return nil, err
	}
	return r.readReply(reply, r.call.desired), nil
}

// dryRunReply is the object that a dry run gave, and where it differs from desired.
type dryRunReply struct {
	view        *layout.View
	differences diff.Set
	// novel has, by the path of a map or list, an entry that neither live nor desired has.
	novel map[string]jsondoc.Doc
}

func (r *review) readReply(obj, desired client.Object) *dryRunReply {
	obj = r.call.bare(obj)
	obj, doc := r.call.withoutCopies(obj, r.call.encode(obj))
	reply := &dryRunReply{view: layout.NewView(doc), differences: r.call.differences(obj, doc, desired), novel: map[string]jsondoc.Doc{}}
	live := layout.NewView(r.liveDoc)
	for _, change := range reply.differences.All {
		if change.Merged == jsondoc.Absent && change.Parent.Has(layout.Map|layout.List|layout.Set) && live.At(change.Path) == jsondoc.Absent {
			reply.novel[change.Parent.Text] = jsondoc.Quote(change.Name) + change.Live
		}
	}
	return reply
}

// sample returns what the reply has at a change. A nil reply is that of a blocked dry run.
func (p *dryRunReply) sample(change diff.Change) (decision.Sample, jsondoc.Doc) {
	if p == nil {
		return decision.Blocked, jsondoc.Absent
	}
	value := p.view.At(change.Path)
	if change.Order {
		value = p.differences.ByKey[change.Key()].Live
	}
	switch {
	case value == change.Live:
		return decision.AsLive, value
	case p.differences.Touches(change):
		return decision.ThirdValue, value
	case change.Merged == jsondoc.Absent && p.novel[change.Parent.Text] != jsondoc.Absent: // admission names its item anew each time
		return decision.ThirdValue, p.novel[change.Parent.Text]
	}
	return decision.AsSent, value
}
