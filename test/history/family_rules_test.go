package history

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
)

// pass is what one pass meets with, and what it sent.
type pass struct {
	holder
	stale bool
	// failAt is the number of the request that fails, if any. If the operator crashes, so do all after it.
	failAt             int
	replyLost, crashes bool

	requests                      int
	failed, ensureFailed, pruning bool
}

func (p *pass) send(request func() error) error {
	if p.requests++; p.requests != p.failAt && !(p.failed && p.crashes) {
		return request()
	}
	if !p.failed && p.replyLost {
		_ = request() // the reply is lost
	}
	p.failed = true
	return apierrors.NewServiceUnavailable("try later")
}

// operatorClient reads from the cache of the pass's operator, and shows the model each write that the server takes.
func (f *family) operatorClient() client.Client {
	return interceptor.NewClient(f.Client, interceptor.Funcs{
		Get: func(_ context.Context, _ client.WithWatch, key client.ObjectKey, obj client.Object, _ ...client.GetOption) error {
			for _, doc := range f.states[f.pass.state] {
				if cached := object(doc); client.ObjectKeyFromObject(cached) == key {
					if f.strips {
						cached.SetManagedFields(nil)
					}
					return json.Unmarshal([]byte(text(cached.Object)), obj)
				}
			}
			return apierrors.NewNotFound(schema.GroupResource{}, key.Name)
		},
		List: func(_ context.Context, next client.WithWatch, list client.ObjectList, _ ...client.ListOption) error {
			return fillList(next, list, f.strips, f.states[f.pass.state]...)
		},
		SubResourceGet: func(ctx context.Context, next client.Client, name string, obj, into client.Object, _ ...client.SubResourceGetOption) error {
			return f.pass.send(func() error { return next.SubResource(name).Get(ctx, obj, into) })
		},
		Create: func(ctx context.Context, next client.WithWatch, obj client.Object, opts ...client.CreateOption) error {
			return f.pass.send(func() error { return f.sawWrite(obj, next.Create(ctx, obj, opts...)) })
		},
		Patch: func(ctx context.Context, next client.WithWatch, obj client.Object, patch client.Patch, opts ...client.PatchOption) error {
			return f.pass.send(func() error { return f.sawWrite(obj, next.Patch(ctx, obj, patch, opts...)) })
		},
		Delete: func(ctx context.Context, next client.WithWatch, obj client.Object, opts ...client.DeleteOption) error {
			return f.pass.send(func() error {
				wasTerminating := terminating(f.read(obj))
				err := next.Delete(ctx, obj, opts...)
				if err == nil {
					f.judgeDelete(f.memberNamed(obj), wasTerminating)
				}
				return err
			})
		},
	})
}

func (f *family) memberNamed(obj client.Object) *member {
	i := slices.IndexFunc(f.members, func(m *member) bool { return m.desired.GetName() == obj.GetName() })
	f.check(onlyChildren, i >= 0, "wrote to the copy %s", obj.GetName())
	return f.members[i]
}

func (f *family) sawWrite(obj client.Object, err error) error {
	m, p := f.memberNamed(obj), f.pass
	switch {
	case err != nil:
	case p.pruning:
		f.check(failureStops, !p.ensureFailed, "released %s", obj.GetName())
		f.check(wantedStays, !p.wants(m), "released %s", obj.GetName())
		delete(m.held, p.holder)
	default:
		m.held[p.holder], m.copied = true, false
		delete(m.abandoned, p.holder)
	}
	return err
}

func (f *family) sawEnsure(p *pass, m *member, result kinds.EnsureResult, err error) {
	_, owned := errors.AsType[*controllerutil.AlreadyOwnedError](err)
	f.check(errorHasACause, err == nil || p.failed || p.stale && (raced(err) || owned) || owned && m.theirs, "%v", err)
	if p.ensureFailed = p.ensureFailed || err != nil; err == nil && !p.stale && result.Action == kinds.EnsureUnchanged {
		f.check(familyIsThere, m.held[p.holder], "%s is unchanged, but not yet this holder's", m.desired.GetName())
	}
}

func (f *family) judgeDelete(m *member, wasTerminating bool) {
	p, name := f.pass, m.desired.GetName()
	f.check(failureStops, !p.ensureFailed, "deleted %s", name)
	f.check(onlyChildren, m.held[p.holder] && !m.exempt && !m.theirs && !m.copied && !wasTerminating, "deleted %s, which is %+v", name, *m)
	for _, h := range f.holders {
		f.check(wantedStays, !m.held[h] || h == p.holder && !h.wants(m), "deleted %s, which %s holds", name, h)
	}
	m.forget()
}

// sawCleanPrune checks that a pass without a fault has let go of all that it should.
func (f *family) sawCleanPrune(p *pass) {
	for _, m := range f.members {
		if !p.wants(m) && !m.exempt && !m.theirs && !m.copied && !terminating(f.read(m.desired)) {
			f.check(noLeak, !m.held[p.holder], "%s still holds %s", p.holder, m.desired.GetName())
		}
	}
}
