package history

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

// pass is what one pass meets with, and what it sent.
type pass struct {
	holder
	network
	// stale lets the caches lag, and adopts passes WithAdoption.
	stale, adopts bool

	// view is the owner as the pass sees it. oldOwner and oldCache say that the server has moved on.
	view                             *ownerVersion
	oldOwner, oldCache               bool
	readOwner, ensureFailed, pruning bool
}

func (p *pass) holding() holding { return holding{p.identity, p.owner, p.view.GetUID()} }

// run makes one pass: it ensures what the owner wants as the cache shows it, and prunes whatever came of that.
func (f *family) run(p *pass) {
	advance := func(from, latest int) int {
		if p.stale {
			return from + f.random.IntN(1+(latest-from)/2)
		}
		return latest
	}
	p.state, p.seen[p.owner] = advance(p.state, len(f.states)-1), advance(p.seen[p.owner], len(p.versions)-1)
	f.pass, p.view = p, p.versions[p.seen[p.owner]]
	p.oldOwner, p.oldCache = p.onServer(p.view) != p.view, p.state != len(f.states)-1
	f.logf("%s sees version %d of %d (old owner %t, old cache %t, adopts %t)", p.holder, p.view.index, p.latest().index, p.oldOwner, p.oldCache, p.adopts)

	owner := p.view.DeepCopyObject().(client.Object)
	children := p.Children(owner)
	for _, m := range f.members {
		if p.view.wants[want{p.operator, m}] {
			f.ensure(children, owner, m)
		}
	}
	if now := p.onServer(p.view); now != nil && now != p.view && f.chance(2) {
		f.logf("  the reply to a status patch refreshes the owner")
		f.must(fill(owner, false, f.document(now.Object)))
	}
	p.pruning = true
	pruned, err := children.Prune(f.ctx)
	f.logf("  prunes: %d gone, error %v", len(pruned), err)
	f.judgePrune(err)
	if p.failed && p.crashes {
		f.restart(p.operator)
	}
	if p.onServer(p.view) == nil {
		f.collect(p.view.GetUID())
	}
	f.observe()
}

func (f *family) ensure(children *kinds.Children, owner client.Object, m *member) {
	p := f.pass
	var opts []kinds.EnsureOption
	if m.boss != p.owner {
		opts = append(opts, kinds.WithSharedOwner(owner))
	}
	if p.adopts {
		opts = append(opts, kinds.WithAdoption())
	}
	ensure, desired := untyped(children.Ensure), m.desired
	if m.private {
		configMap := desired.(*corev1.ConfigMap).DeepCopy()
		configMap.Data = map[string]string{"revision": fmt.Sprint(p.view.revision)}
		ensure, desired = untyped(children.EnsureConfigMap), configMap
	}
	before := p.requests
	result, err := ensure(f.ctx, desired, opts...)
	f.logf("  ensures %s: %s, %d requests, error %v", m.name(), result.Action, p.requests-before, err)
	f.judgeEnsure(m, result, p.requests-before, err)
	p.ensureFailed = p.ensureFailed || err != nil
}

// operatorClient reads from the cache of the pass's operator, and shows the model each write that the server takes.
func (f *family) operatorClient() client.Client {
	read := func(name string, request func() error) error {
		p := f.pass
		err := p.send(request)
		if name == p.view.GetName() && !p.pruning && !apierrors.IsServiceUnavailable(err) {
			f.check(ownerIsReadOnce, !p.readOwner, "it is read again")
			p.readOwner = true
		}
		return err
	}
	write := func(obj client.Object, dryRun bool, request func() error, judge func(*member, cases.Document)) error {
		if dryRun {
			return f.pass.send(request)
		}
		return f.pass.send(func() error {
			i := slices.IndexFunc(f.members, func(m *member) bool { return m.name() == obj.GetName() })
			f.check(onlyChildren, i >= 0, "wrote to %s", obj.GetName())
			before := f.recall(f.members[i].desired)
			err := request()
			if err == nil {
				judge(f.members[i], before)
			}
			return err
		})
	}
	return interceptor.NewClient(f.Client, interceptor.Funcs{
		Get: func(ctx context.Context, next client.WithWatch, key client.ObjectKey, obj client.Object, _ ...client.GetOption) error {
			if bypassesCache(obj) {
				return read(key.Name, func() error { return next.Get(ctx, key, obj) })
			}
			for _, doc := range f.states[f.pass.state] {
				if doc.Get("/metadata/name") == key.Name {
					return fill(obj, f.strips, doc)
				}
			}
			return fill(obj, f.strips, nil)
		},
		List: func(_ context.Context, next client.WithWatch, list client.ObjectList, _ ...client.ListOption) error {
			if bypassesCache(list) {
				return fillList(next, list, false, f.present()...)
			}
			return fillList(next, list, f.strips, f.states[f.pass.state]...)
		},
		SubResourceGet: func(ctx context.Context, next client.Client, name string, obj, into client.Object, _ ...client.SubResourceGetOption) error {
			return read(obj.GetName(), func() error { return next.SubResource(name).Get(ctx, obj, into) })
		},
		Create: func(ctx context.Context, next client.WithWatch, obj client.Object, opts ...client.CreateOption) error {
			return write(obj, isDryCreate(opts), func() error { return next.Create(ctx, obj, opts...) }, f.judgeCreate)
		},
		Patch: func(ctx context.Context, next client.WithWatch, obj client.Object, patch client.Patch, opts ...client.PatchOption) error {
			judge := f.judgeUpdate
			if f.pass.pruning {
				judge = f.judgeRelease
			}
			return write(obj, isDryRun(opts), func() error { return next.Patch(ctx, obj, patch, opts...) }, judge)
		},
		Delete: func(ctx context.Context, next client.WithWatch, obj client.Object, opts ...client.DeleteOption) error {
			return write(obj, false, func() error { return next.Delete(ctx, obj, opts...) }, f.judgeDelete)
		},
	})
}
