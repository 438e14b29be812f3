package history

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

// The model looks at each object after every step. Most steps write nothing, so the script remembers what it read of
// an object until its client writes to that name.

func (s *script) forgetfulClient() client.WithWatch {
	return interceptor.NewClient(s.server.Client, interceptor.Funcs{
		Create: func(ctx context.Context, next client.WithWatch, obj client.Object, opts ...client.CreateOption) error {
			delete(s.known, obj.GetName())
			return next.Create(ctx, obj, opts...)
		},
		Update: func(ctx context.Context, next client.WithWatch, obj client.Object, opts ...client.UpdateOption) error {
			delete(s.known, obj.GetName())
			return next.Update(ctx, obj, opts...)
		},
		Patch: func(ctx context.Context, next client.WithWatch, obj client.Object, patch client.Patch, opts ...client.PatchOption) error {
			if !isDryRun(opts) {
				delete(s.known, obj.GetName())
			}
			return next.Patch(ctx, obj, patch, opts...)
		},
		Delete: func(ctx context.Context, next client.WithWatch, obj client.Object, opts ...client.DeleteOption) error {
			delete(s.known, obj.GetName())
			return next.Delete(ctx, obj, opts...)
		},
	})
}

// recall returns an object that only this script writes to, or nil if there is none.
func (s *script) recall(obj client.Object) cases.Document {
	doc, known := s.known[obj.GetName()]
	if !known || s.controllers && terminating(doc) { // the garbage collector may be at work
		doc = s.fetch(obj)
		s.known[obj.GetName()] = doc
	}
	return doc
}

// fetch reads an object from the server, and returns nil if there is none.
func (s *script) fetch(obj client.Object) cases.Document {
	gvk, err := s.Client.GroupVersionKindFor(obj)
	s.must(err)
	live := object(cases.Document{})
	live.SetGroupVersionKind(gvk)
	err = s.Client.Get(s.ctx, client.ObjectKeyFromObject(obj), live)
	if s.must(client.IgnoreNotFound(err)); err != nil {
		return nil
	}
	return s.document(live)
}
