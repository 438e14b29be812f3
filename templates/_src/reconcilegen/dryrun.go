package reconcilegen

import (
	"context"
	"errors"
	"slices"
	"strings"

	utilrand "k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/decision"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/diff"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/request"
)

// dryRun makes the dry run that a decision asks for, and adds its outcome to the evidence.
func (r *review) dryRun(ctx context.Context, decided decision.Decision) (err error) {
	var reply *dryRunReply
	switch decided.DryRun {
	case decision.Create:
		r.created, err = r.dryCreate(ctx, r.call.desired)
		for i, change := range r.changes {
			r.evidence[i].OnCreate = r.created.outcome(change)
		}
		r.kept = nil // the reply has a say in what overwrites an edit
	case decision.Update:
		asked := func(i int) bool { return decided.Differences[i].Awaits == decision.Update }
		reply, err = r.dryUpdate(ctx, r.call.keeping(r.draft, func(i int) bool { return r.kept[i] && !asked(i) }))
		for i, change := range r.changes {
			if asked(i) {
				r.evidence[i].OnUpdate = reply.outcome(change)
			}
		}
	case decision.SwitchOff:
		err = r.trySwitchOff(ctx, decided)
	default:
		err = r.askServer(ctx)
	}
	return err
}

// trySwitchOff finds the mutations that desired's changes end, as dropping an injector's label does. That a dry run shows no
// mutation proves nothing, since the webhook may be down or skip dry runs. So a control without the changes must show it,
// between two dry runs with them that do not.
func (r *review) trySwitchOff(ctx context.Context, decided decision.Decision) error {
	var open []int
	for i, d := range decided.Differences {
		if d.Awaits == decision.SwitchOff {
			open, r.evidence[i].WithChange = append(open, i), decision.NoAnswer
		}
	}
	stays := func(i int) bool { return r.kept[i] && decided.Differences[i].Awaits != decision.SwitchOff }
	changed := r.withoutAddedKeys(r.call.keeping(r.draft, stays), nil)
	control := r.withoutAddedKeys(r.call.keeping(r.draft, func(i int) bool {
		return stays(i) || decided.Differences[i].Cause == decision.DesiredChanged
	}), nil)
	// Most webhooks act on a creation, so that comes first.
	for _, send := range []func(context.Context, client.Object) (*dryRunReply, error){r.dryCreateLikeLive, r.dryUpdate} {
		ended := slices.Clone(open)
		for _, obj := range []client.Object{changed, control, changed} {
			if len(ended) == 0 {
				break
			}
			reply, err := send(ctx, obj)
			if err != nil {
				return err
			}
			shows := func(i int) bool { return reply != nil && reply.outcome(r.changes[i]) != decision.AsSent }
			ended = slices.DeleteFunc(ended, func(i int) bool { return reply == nil || shows(i) != (obj == control) })
			open = slices.DeleteFunc(open, shows)
		}
		for _, i := range ended {
			r.evidence[i].WithChange = decision.AsSent
		}
	}
	return nil
}

// askServer shows whether the server refuses what a built-in rule or an upstream tag does, or silently keeps the old value.
func (r *review) askServer(ctx context.Context) error {
	reply, err := r.send(ctx, r.next, true)
	switch r.facts.Server = decision.ServerRefuses; {
	case request.Denied(err), errors.Is(err, errNoResize):
		return nil
	case err != nil || reply.GetResourceVersion() == "":
		return err
	}
	answer := r.readReply(reply, r.call.desired)
	for i, change := range r.changes {
		if !r.kept[i] && r.evidence[i].Immutable && answer.outcome(change) == decision.AsLive {
			return nil
		}
	}
	r.facts.Server = decision.ServerAccepts
	return nil
}

// dryCreateLikeLive is dryCreate for an object that was made from the live one.
func (r *review) dryCreateLikeLive(ctx context.Context, obj client.Object) (*dryRunReply, error) {
	obj = clone(obj)
	r.call.kind.lifecycle.Untie(obj, r.live, r.call.desired)
	return r.dryCreate(ctx, obj)
}

// dryCreate shows what admission makes of a new object today. Under its own name, the server would give no object. The
// reply is nil if there is no answer to be had.
func (r *review) dryCreate(ctx context.Context, obj client.Object) (*dryRunReply, error) {
	if r.call.noCreate {
		return nil, nil
	}
	name := obj.GetName()
	alias := name + "-" + utilrand.String(5)
	if len(name) > 46 { // a CronJob's name has at most 52 characters
		alias = name[:len(name)-6] + utilrand.String(6)
	}
	obj = clone(obj)
	r.call.kind.lifecycle.FreeExclusive(obj, r.live)
	obj.SetName(alias)
	created, err := r.call.object().Create(ctx, r.call.stamped(obj, r.call.ensurer.manager.Empty(), nil), true)
	if err != nil || created.GetUID() == "" {
		return nil, unlessRefused(err)
	}
	return r.readReply(r.call.unmarshal([]byte(strings.ReplaceAll(r.call.marshal(created), alias, name))), obj), nil
}

// dryUpdate shows what admission makes of an update today. The reply is nil if there is no answer to be had.
func (r *review) dryUpdate(ctx context.Context, next client.Object) (*dryRunReply, error) {
	reply, err := r.send(ctx, next, true)
	if err != nil || reply.GetResourceVersion() == "" {
		return nil, unlessRefused(err)
	}
	return r.readReply(reply, next), nil
}

// unlessRefused returns an error only if it may pass.
func unlessRefused(err error) error {
	if request.Refused(err) {
		return nil
	}
	return err
}

// dryRunReply is the object that a dry run gave, and where it differs from what was sent.
type dryRunReply struct {
	view        *layout.View
	differences diff.Set
	// grown has the paths of the maps and lists with an entry that neither live nor desired has.
	grown map[string]bool
}

func (r *review) readReply(obj, sent client.Object) *dryRunReply {
	obj = r.call.bare(obj)
	obj, doc := r.call.withoutCopies(obj, r.call.encode(obj))
	reply := &dryRunReply{view: layout.NewView(doc), differences: r.call.differences(obj, doc, sent), grown: map[string]bool{}}
	live := layout.NewView(r.liveDoc)
	for _, change := range reply.differences.All {
		if change.Merged == jsondoc.Absent && change.Parent.Has(layout.Map|layout.List|layout.Set) && live.At(change.Path) == jsondoc.Absent {
			reply.grown[change.Parent.Text()] = true
		}
	}
	return reply
}

// outcome returns what the reply has at a change.
func (p *dryRunReply) outcome(change diff.Change) decision.Outcome {
	if p == nil {
		return decision.NoAnswer
	}
	value := p.view.At(change.Path)
	if change.Order {
		value = p.differences.ByKey[change.Key()].Live
	}
	switch {
	case value == change.Live:
		return decision.AsLive
	case p.differences.Touches(change), change.Merged == jsondoc.Absent && p.grown[change.Parent.Text()]: // admission may name its item anew
		return decision.AnotherValue
	}
	return decision.AsSent
}
