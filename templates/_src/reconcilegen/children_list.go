package reconcilegen

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/selection"
	utilrand "k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
)

// WithChildIndex lets Prune find an owner's children in a cache without looking at all objects of their kinds. It
// takes the manager's GetFieldIndexer(), and the kinds that the client does not read from that cache.
func WithChildIndex(indexer client.FieldIndexer, uncached ...client.Object) EnsurerOption {
	return func(e *Ensurer) {
		field := "reconcile-gen.children." + utilrand.String(8) // several Ensurers may share the cache
		var mu sync.Mutex
		skipped := map[schema.GroupVersionKind]bool{}
		for _, obj := range uncached {
			gvk, _ := e.client.GroupVersionKindFor(obj) // Prune lists no kind that fails here
			skipped[gvk] = true
		}
		memory := childMemoryOf(e)
		memory.index = func(ctx context.Context, known *childKind, kind *Kind) (string, error) {
			mu.Lock()
			defer mu.Unlock()
			switch {
			case skipped[known.gvk]:
				return "", nil
			case known.indexed.Load():
				return field, nil
			}
			err := indexer.IndexField(ctx, kind.Shallow(nil), field, func(obj client.Object) (keys []string) {
				for key, value := range record.LabelsOf(obj) {
					known.tagged.Store(true)
					memory.notice(childID{known.gvk.GroupKind(), client.ObjectKeyFromObject(obj)}, record.Label{Key: key, Value: value})
					keys = append(keys, key)
				}
				return keys
			})
			known.indexed.Store(err == nil)
			return field, err
		}
	}
}

// findUnwanted returns the objects that may be children, and that this pass has not asked for.
func (c *Children) findUnwanted(ctx context.Context) (_ map[childID]*Kind, err error) {
	unwanted, complete, strangers := c.family.except(c.wanted), c.family.complete.Swap(true), false
	defer func() {
		if strangers || err != nil {
			c.family.complete.Store(false)
		}
	}()
	listed, last := make([]schema.GroupKind, 0, len(c.aliases)), c.owner.GetDeletionTimestamp() != nil
	for _, alias := range c.aliases {
		known, err := c.kindOf(alias.Kind)
		if runtime.IsNotRegisteredError(err) {
			continue
		} else if err != nil {
			return nil, err
		}
		kind := known.gvk.GroupKind()
		if !known.pruned || known.lacking() || slices.Contains(listed, kind) {
			continue
		}
		if known.indexed.Load() && (complete || !known.tagged.Load()) && !last { // the cache has no other child of this kind
			listed = append(listed, kind)
			continue
		}
		// No later pass finds what a cache lacks. But only the cache knows to which namespaces an operator is confined.
		list, err := c.listTagged(ctx, alias.Kind, known, last)
		if last && apierrors.IsForbidden(err) {
			list, err = c.listTagged(ctx, alias.Kind, known, false)
		}
		if isGone(err) {
			now := time.Now()
			known.unserved.Store(&now)
			continue
		}
		if listed = append(listed, kind); err == nil {
			err = meta.EachListItem(list, func(item runtime.Object) error {
				obj := item.(client.Object)
				child := childID{kind, client.ObjectKeyFromObject(obj)}
				if c.family.member(child).kind == nil && c.partingOf(c.callFor(alias.Kind, child.name), child, obj, c.owner).farewell() != pruneLeave {
					if strangers = true; !c.wanted[c.tagOf(child).Value] { // a dry run wants a child that the family lacks
						unwanted[child] = alias.Kind
					}
				}
				return nil
			})
		}
		if err != nil {
			return nil, fmt.Errorf("nothing is deleted, because listing %s failed: %w", alias.Kind.Name, err)
		}
	}
	return unwanted, nil
}

// isGone reports whether the cluster lacks an object, or its whole kind.
func isGone(err error) bool {
	return err != nil && (apierrors.IsNotFound(err) || meta.IsNoMatchError(err))
}

// listTagged returns the objects of one kind that have the key of the owner's tag. They may be a cache's own.
func (c *Children) listTagged(ctx context.Context, kind *Kind, known *childKind, uncached bool) (client.ObjectList, error) {
	e, listKind := c.ensurer, known.gvk.GroupVersion().WithKind(known.gvk.Kind+"List")
	var list client.ObjectList
	if uncached { // clients read unstructured objects from the server
		stored := &unstructured.UnstructuredList{}
		stored.SetGroupVersionKind(listKind)
		list = stored
	} else if typed, err := e.client.Scheme().New(listKind); err == nil {
		list = typed.(client.ObjectList)
	} else {
		return nil, err
	}

	shared := true
	options := &client.ListOptions{UnsafeDisableDeepCopy: &shared}
	read := func(ctx context.Context) error { return e.client.List(ctx, list, options) }
	// A kind gets its index only once it has been read: it may be unserved, or forbidden.
	if e.memory.filled.Load(kind) && c.memory.index != nil && !uncached {
		field, err := c.memory.index(ctx, known, kind)
		if err != nil {
			return nil, err
		}
		if field != "" {
			options.FieldSelector = fields.OneTermEqualSelector(field, c.tag.Key)
			if err = read(ctx); apierrors.IsBadRequest(err) {
				err = fmt.Errorf("if the client does not cache this kind, pass it to WithChildIndex: %w", err)
			}
			return list, err
		}
	}
	tagged, err := labels.NewRequirement(c.tag.Key, selection.Exists, nil)
	if err != nil {
		return nil, err
	}
	options.LabelSelector = labels.NewSelector().Add(*tagged)
	call := c.callFor(kind, client.ObjectKey{Namespace: c.owner.GetNamespace()})
	if uncached {
		return list, call.awaitCache(ctx, read)
	}
	return list, call.throughCache(ctx, read)
}

// callFor returns a call by which to read and write one object.
func (c *Children) callFor(kind *Kind, name client.ObjectKey) *call {
	call := &call{state: &c.ensurer.state, kind: kind, desired: kind.Shallow(nil)}
	call.desired.SetNamespace(name.Namespace)
	call.desired.SetName(name.Name)
	return call
}
