package ensure

import (
	"context"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilrand "k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// probe makes the dry run that a decision asks for, and adds its outcome to the evidence.
func (r *zzReview) probe(ctx context.Context, decision zzDecision) error {
	switch decision.ask {
	case zzAskCreate:
		return r.probeCreate(ctx)
	case zzAskUpdate:
		return r.probeUpdate(ctx, decision.fates)
	}
	return r.probeServer(ctx, decision.fates)
}

// zzDenied reports whether the server has looked at the content of a write, and refused it.
func zzDenied(err error) bool {
	return apierrors.IsInvalid(err) || err != nil && strings.Contains(err.Error(), "denied the request")
}

// zzIgnoreLasting returns an error only if it may pass. Any other blocks a dry run for good.
func zzIgnoreLasting(err error) error {
	if zzDenied(err) || apierrors.IsForbidden(err) || apierrors.IsBadRequest(err) || apierrors.IsAlreadyExists(err) {
		return nil
	}
	return err
}

// probeCreate shows what admission makes of desired today. Under its own name, the server would give no object.
func (r *zzReview) probeCreate(ctx context.Context) error {
	name := r.call.desired.GetName()
	alias := name + "-" + utilrand.String(5)
	if len(name) > 46 { // a CronJob's name has at most 52 characters
		alias = name[:len(name)-6] + utilrand.String(6)
	}
	sent := zzCloneObject(r.call.desired)
	r.call.kind.exclusive(sent, r.live)
	sent.SetName(alias)
	created, err := r.call.sendCreate(ctx, sent, zzRecord{}, []string{metav1.DryRunAll})
	if err := zzIgnoreLasting(err); err != nil {
		return err
	}
	var reply *zzReply
	if err == nil && created.GetUID() != "" {
		reply = r.readReply(r.call.decode(zzDoc(strings.ReplaceAll(string(r.call.encode(created)), alias, name))), sent)
	}
	for i, change := range r.changes {
		e := &r.evidence[i]
		sample, value := reply.sample(change)
		if r.created == nil {
			e.onCreate = sample
		} else if _, first := r.created.sample(change); e.onCreate == zzThirdValue {
			if e.onCreate = zzFixedValue; sample.remade() && value != first {
				e.onCreate = zzFreshValue
			}
		}
	}
	if r.created == nil {
		r.created = reply
	}
	return nil
}

// probeUpdate shows whether the server puts back the undecided values.
func (r *zzReview) probeUpdate(ctx context.Context, fates []zzFate) error {
	next := r.call.blend(r.zzDraft, func(i int) bool { return fates[i] == zzStands || fates[i] == zzUndecided && r.evidence[i].frozen })
	reply, err := r.dryUpdate(ctx, next)
	for i, change := range r.changes {
		if fates[i] == zzUndecided {
			r.evidence[i].onUpdate, _ = reply.sample(change)
		}
	}
	return zzIgnoreLasting(err)
}

// probeServer shows whether the server refuses what a built-in rule or an upstream tag does, or silently keeps the old value.
func (r *zzReview) probeServer(ctx context.Context, fates []zzFate) error {
	reply, err := r.dryUpdate(ctx, r.next)
	if err != nil && !zzDenied(err) {
		return err
	}
	r.facts.server = zzServerAccepts
	for i, change := range r.changes {
		if sample, _ := reply.sample(change); sample == zzBlocked || sample == zzAsLive && fates[i] == zzGoes && r.evidence[i].frozen {
			r.facts.server = zzServerRefuses
		}
	}
	return nil
}

func (r *zzReview) dryUpdate(ctx context.Context, next client.Object) (*zzReply, error) {
	reply, err := r.send(ctx, next, []string{metav1.DryRunAll})
	if err != nil || reply.GetResourceVersion() == "" {
		return nil, err
	}
	return r.readReply(reply, r.call.desired), nil
}

// zzReply is the object that a dry run gave, and where it differs from desired.
type zzReply struct {
	view        *zzView
	differences zzChangeSet
	// novel has, by the path of a map or list, an entry that neither live nor desired has.
	novel map[string]zzDoc
}

func (r *zzReview) readReply(obj, desired client.Object) *zzReply {
	obj = r.call.bare(obj)
	obj, doc := r.call.withoutCopies(obj, r.call.encode(obj))
	reply := &zzReply{view: zzNewView(doc), differences: r.call.differences(obj, doc, desired), novel: map[string]zzDoc{}}
	live := zzNewView(r.liveDoc)
	for _, change := range reply.differences.all {
		if change.merged == zzAbsent && change.parent.has(zzIsMap|zzIsList|zzIsSet) && live.at(change.zzPlace) == zzAbsent {
			reply.novel[change.parent.path] = zzQuote(change.name) + change.live
		}
	}
	return reply
}

// sample returns what the reply has at a change. A nil reply is that of a blocked dry run.
func (p *zzReply) sample(change zzChange) (zzSample, zzDoc) {
	if p == nil {
		return zzBlocked, zzAbsent
	}
	value := p.view.at(change.zzPlace)
	if change.order {
		value = p.differences.byKey[change.key()].live
	}
	switch {
	case value == change.live:
		return zzAsLive, value
	case p.differences.touches(change):
		return zzThirdValue, value
	case change.merged == zzAbsent && p.novel[change.parent.path] != zzAbsent: // admission names its item anew each time
		return zzThirdValue, p.novel[change.parent.path]
	}
	return zzAsSent, value
}
