package history

import (
	"context"
	"fmt"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/reconcilegen/reconcile-gen/test/ensure/api"
	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
)

// The rules of the status write.
const (
	noLostUpdate        = "a status is written only over the version that desired was read from"
	statusArrives       = "a status arrives, also where the cache is behind the last write"
	ownConditionGoes    = "a condition that only this manager set is removed"
	theirConditionStays = "a condition that another writer set stays"
	statusIsQuiet       = "an unchanged status is not written"
)

var statusRules = []string{noLostUpdate, statusArrives, ownConditionGoes, theirConditionStays, statusIsQuiet, errorHasACause}

var conditionTypes = []string{"Ready", "Synced", "Healthy"}

// statusHistory is one object whose status managers and another client write.
type statusHistory struct {
	*script
	versions []*api.Widget
	writers  []*statusWriter
	// setBy says for each condition who added it, and who last changed its message. The other client is nil.
	setBy  map[string][2]*statusWriter
	strips bool
	call   *statusCall
}

type statusWriter struct {
	*kinds.Ensurer
	name string
	// cached is the version that its cache shows, and wrote the last that this Ensurer knows that it made.
	cached, wrote int
}

type statusCall struct {
	network
	*statusWriter
	stored bool
}

func playStatus(s *script) {
	h := &statusHistory{script: s, setBy: map[string][2]*statusWriter{}, strips: s.chance(2)}
	widget := &api.Widget{ObjectMeta: metav1.ObjectMeta{Namespace: s.namespace, Name: fmt.Sprint("status-", s.seed)}}
	h.must(h.Client.Create(h.ctx, widget))
	h.versions = append(h.versions, widget)
	for _, name := range []string{"a", "b"}[:1+h.random.IntN(2)] {
		h.writers = append(h.writers, &statusWriter{name: name})
		h.restart(h.writers[len(h.writers)-1])
	}
	h.logf("the cache strips managedFields: %t", h.strips)
	for range turns {
		switch w, turn := pick(h.random, h.writers), h.random.IntN(12); {
		case turn < 1:
			h.restart(w)
		case turn < 4:
			h.writeAsTheOther()
		case turn < 5:
			h.ensure(&statusCall{statusWriter: w, network: network{failAt: 1, replyLost: h.chance(2)}})
		default:
			h.ensure(&statusCall{statusWriter: w})
		}
	}
}

func (h *statusHistory) latest() *api.Widget { return h.versions[len(h.versions)-1] }

func (h *statusHistory) restart(w *statusWriter) {
	h.logf("%s starts", w.name)
	w.Ensurer, w.wrote = kinds.NewEnsurer(h.operatorClient(), kinds.WithManager(w.name)), 0
}

func condition(typ, message string) metav1.Condition {
	return metav1.Condition{Type: typ, Status: metav1.ConditionTrue, Reason: "Seen", Message: message}
}

func messages(w *api.Widget) map[string]string {
	all := map[string]string{}
	for _, c := range w.Status.Conditions {
		all[c.Type] = c.Message
	}
	return all
}

// writeAsTheOther sets a field and a condition with a plain update.
func (h *statusHistory) writeAsTheOther() {
	next, theirs := h.latest().DeepCopy(), fmt.Sprint("theirs", len(h.versions))
	next.Status.Recent = theirs
	if h.chance(2) {
		meta.SetStatusCondition(&next.Status.Conditions, condition(pick(h.random, conditionTypes), theirs))
	}
	h.must(h.Client.Status().Update(h.ctx, next, client.FieldOwner("manager")))
	h.logf("another client writes version %d: %v", len(h.versions), messages(next))
	h.sawVersion(next, nil)
}

func (h *statusHistory) sawVersion(next *api.Widget, by *statusWriter) {
	before := messages(h.latest())
	for typ, message := range messages(next) {
		if was, existed := before[typ]; !existed {
			h.setBy[typ] = [2]*statusWriter{by, by}
		} else if was != message {
			h.setBy[typ] = [2]*statusWriter{h.setBy[typ][0], by}
		}
	}
	h.versions = append(h.versions, next)
}

// desired is either an edited copy of a version that the cache has shown, or a status that is built from nothing.
func (h *statusHistory) desired(read int) *api.Widget {
	desired := h.versions[read].DeepCopy()
	if h.chance(3) {
		desired = &api.Widget{ObjectMeta: metav1.ObjectMeta{Namespace: desired.Namespace, Name: desired.Name}}
	}
	switch typ := pick(h.random, conditionTypes); h.random.IntN(4) {
	case 0:
		desired.Status.Phase = pick(h.random, []string{"Pending", "Running"})
	case 1:
		meta.SetStatusCondition(&desired.Status.Conditions, condition(typ, pick(h.random, []string{"one", "two"})))
	case 2:
		meta.RemoveStatusCondition(&desired.Status.Conditions, typ)
	}
	return desired
}

func (h *statusHistory) ensure(c *statusCall) {
	last := len(h.versions) - 1
	read := c.cached // the cache may move on between the controller's read and the call
	if c.cached += h.random.IntN(1 + (last-c.cached)/2); !h.chance(3) {
		c.cached = last
	}
	if !h.chance(4) {
		read = c.cached
	}
	before, desired := h.latest(), h.desired(read)
	h.call = c
	_, result, err := c.EnsureWidgetStatus(h.ctx, desired)
	h.logf("%s ensures %q %v (locked %t, read %d, cached %d, latest %d): %s, %d requests, error %v", c.name, desired.Status.Phase,
		messages(desired), desired.ResourceVersion != "", read, c.cached, last, result.Action, c.requests, err)
	after := before
	if c.stored {
		after = &api.Widget{}
		h.must(h.Client.Get(h.ctx, client.ObjectKeyFromObject(before), after))
	}
	h.judge(c, desired, before, after, err)
	if after.ResourceVersion != before.ResourceVersion {
		if h.sawVersion(after, c.statusWriter); err == nil {
			c.wrote = last + 1
		}
	}
}

func (h *statusHistory) judge(c *statusCall, desired, before, after *api.Widget, err error) {
	outdated := desired.ResourceVersion != "" && desired.ResourceVersion != before.ResourceVersion
	lagging := h.versions[c.cached] != before
	h.check(errorHasACause, err == nil || c.failed || apierrors.IsConflict(err) && (outdated || lagging), "%v", err)
	if outdated {
		h.check(noLostUpdate, !c.stored, "the status went from %s to %s", text(before.Status), text(after.Status))
	}
	// A cache that only lacks another writer's change may hide that there is work to do, until it catches up.
	mustArrive := err == nil && (!lagging || c.cached < c.wrote || c.stored)
	want, got := messages(desired), messages(after)
	for _, typ := range slices.Sorted(maps.Keys(messages(before))) {
		if _, wanted := want[typ]; wanted {
			continue
		}
		if h.setBy[typ] != [2]*statusWriter{c.statusWriter, c.statusWriter} {
			want[typ] = messages(before)[typ]
			h.check(theirConditionStays, got[typ] == want[typ], "%s is %q", typ, got[typ])
		} else if mustArrive {
			h.check(ownConditionGoes, got[typ] == "", "%s stays", typ)
		}
	}
	holds := func(w *api.Widget) bool {
		return w.Status.Phase == desired.Status.Phase && w.Status.Recent == desired.Status.Recent && maps.Equal(messages(w), want)
	}
	if mustArrive {
		h.check(statusArrives, holds(after), "it is %s", text(after.Status))
	}
	if !lagging && holds(before) {
		h.check(statusIsQuiet, !c.stored && (c.requests == 0 || h.strips), "stored %t, in %d requests", c.stored, c.requests)
	}
}

// operatorClient reads from the cache of the writer whose call is under way.
func (h *statusHistory) operatorClient() client.Client {
	return interceptor.NewClient(h.Client, interceptor.Funcs{
		Get: func(ctx context.Context, next client.WithWatch, key client.ObjectKey, obj client.Object, _ ...client.GetOption) error {
			if bypassesCache(obj) {
				return h.call.send(func() error { return next.Get(ctx, key, obj) })
			}
			return fill(obj, h.strips, h.document(h.versions[h.call.cached]))
		},
		SubResourceGet: func(ctx context.Context, next client.Client, name string, obj, into client.Object, _ ...client.SubResourceGetOption) error {
			return h.call.send(func() error { return next.SubResource(name).Get(ctx, obj, into) })
		},
		SubResourcePatch: func(ctx context.Context, next client.Client, name string, obj client.Object, patch client.Patch, opts ...client.SubResourcePatchOption) error {
			return h.call.send(func() error {
				err := next.SubResource(name).Patch(ctx, obj, patch, opts...)
				h.call.stored = h.call.stored || err == nil
				return err
			})
		},
	})
}
