package children

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/selection"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/request"
)

// candidate is an object that may be a child, and that the pass has not asked for.
type candidate struct {
	kind *request.Kind
	// cached is the object as it was listed, if it was.
	cached client.Object
}

// search is one search for candidates.
type search struct {
	*Pass
	// last says that the owner is being deleted, so that no later pass finds what a cache lacks.
	last       bool
	candidates map[childID]candidate
	// incomplete says that the family lacks a child.
	incomplete bool
	// detached says that a child has lost its reference, and attached that one which is older than the deletion still has it.
	detached, attached bool
	// scanned counts the objects that the cache looked at. It is nil unless a scan is due.
	scanned *atomic.Int64
}

// search finds the candidates. With an error, it has still found those of the kinds that it could list.
func (p *Pass) search(ctx context.Context, last bool) (*search, error) {
	s, now := &search{Pass: p, last: last, candidates: p.family.except(p.wanted)}, time.Now().UnixNano()
	maps.DeleteFunc(s.candidates, func(id childID, _ candidate) bool { return p.keeps(id) })
	// The time is set first, so that a child which the cache gains during the search clears it again.
	since := p.family.listed.Load()
	outdated := last || now-since > int64(relistAge)
	if outdated {
		p.family.listed.Store(now)
	}
	if now >= p.tracker.nextScan.Load() {
		s.scanned = &atomic.Int64{}
	} else if !outdated {
		return s, nil
	}
	var errs []error
	listed := make([]schema.GroupKind, 0, len(p.aliases))
	for _, alias := range p.aliases {
		known, err := p.kindOf(alias.Kind)
		if err == nil && known.pruned && !known.lacking() && !slices.Contains(listed, known.gvk.GroupKind()) {
			if outdated || !known.indexed.Load() {
				err = s.listKind(ctx, alias.Kind, known)
			}
			if isGone(err) { // another version may be served
				since := time.Now()
				known.unserved.Store(&since)
				continue
			}
			listed = append(listed, known.gvk.GroupKind())
		}
		if err != nil && !runtime.IsNotRegisteredError(err) {
			errs = append(errs, fmt.Errorf("listing %s failed, so some of its children may be left: %w", alias.Kind.Name, err))
		}
	}
	if s.incomplete || errs != nil {
		p.family.listed.Store(0)
	}
	if s.scanned != nil && p.tracker.Index == nil {
		p.tracker.scanned(s.scanned.Load())
	}
	return s, errors.Join(errs...)
}

// isGone reports whether the cluster lacks an object, or its whole kind.
func isGone(err error) bool {
	return err != nil && (apierrors.IsNotFound(err) || meta.IsNoMatchError(err))
}

func (s *search) listKind(ctx context.Context, kind *request.Kind, known *kindInfo) error {
	keys := []string{s.label.Key}
	for _, former := range s.tracker.Manager.Former {
		keys = append(keys, record.ManagerPrefix(former)+s.label.Owner())
	}
	for _, key := range keys {
		list, err := s.list(ctx, kind, known, key, s.last)
		if s.last && apierrors.IsForbidden(err) { // only the cache knows to which namespaces an operator is confined
			list, err = s.list(ctx, kind, known, key, false)
		}
		if err == nil {
			err = meta.EachListItem(list, func(item runtime.Object) error {
				s.consider(kind, known, item.(client.Object))
				return nil
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// list returns the objects of one kind that have a label with the key.
func (s *search) list(ctx context.Context, kind *request.Kind, known *kindInfo, key string, fromServer bool) (client.ObjectList, error) {
	objects := s.object(kind, client.ObjectKey{Namespace: s.Owner.Seen.Namespace})
	// A kind gets its index only once it has been read: it may be unserved, or forbidden.
	if s.tracker.Index != nil && objects.CacheFilled() && !fromServer {
		field, err := s.tracker.indexField(ctx, kind, known)
		if err != nil {
			return nil, err
		}
		if field != "" {
			list, err := objects.List(ctx, known.gvk, &client.ListOptions{FieldSelector: fields.OneTermEqualSelector(field, key)}, false)
			if apierrors.IsBadRequest(err) {
				err = fmt.Errorf("if the client does not cache this kind, pass it to WithChildIndex: %w", err)
			}
			return list, err
		}
	}
	labelled, err := labels.NewRequirement(key, selection.Exists, nil)
	if err != nil {
		return nil, err
	}
	selector := labels.NewSelector().Add(*labelled)
	if s.scanned != nil {
		selector = scan{selector, s.tracker, s.scanned}
	}
	return objects.List(ctx, known.gvk, &client.ListOptions{LabelSelector: selector}, fromServer)
}

func (s *search) consider(kind *request.Kind, known *kindInfo, obj client.Object) {
	id := childID{known.gvk.GroupKind(), client.ObjectKeyFromObject(obj)}
	if s.family.member(id).kind != nil && !s.last {
		return
	}
	label, ties := s.labelOf(id), s.tiesOf(kind, known, id, obj)
	if deleted := s.Owner.Latest().GetDeletionTimestamp(); deleted != nil && ties.child {
		s.detached, s.attached = s.detached || ties.detached, s.attached || ties.referenced && obj.GetCreationTimestamp().Time.Before(deleted.Time)
	}
	if ties.action() == leave || s.tracker.spared.Load(label) == obj.GetResourceVersion() {
		s.family.leave(label.Value)
	} else if s.keeps(id) {
		s.family.add(id, member{kind, label.Value})
	} else if s.incomplete = true; !s.wanted[label.Value] { // a dry run wants a child that the family lacks
		s.candidates[id] = candidate{kind, obj}
	}
}

func (p *Pass) object(kind *request.Kind, name client.ObjectKey) request.Object {
	return request.Object{Client: p.tracker.Client, Kind: kind, Key: name}
}
