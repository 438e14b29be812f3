package request

import (
	"context"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// A cache keeps the first read of a kind waiting until it has filled, which it never does without permission.
// These are the times after which the server is asked about that: in the object's namespace, and then in all.
const (
	patienceInNamespace = 2 * time.Second
	patienceInCluster   = 6 * time.Second
)

// CacheFilled reports whether a read of the kind has succeeded.
func (o Object) CacheFilled() bool { return o.Client.filled.Load(o.Kind) }

// throughCache makes a read of the object's kind.
func (o Object) throughCache(ctx context.Context, read func(context.Context) error) error {
	if o.CacheFilled() {
		return read(ctx)
	}
	err := o.awaitCache(ctx, read)
	if client.IgnoreNotFound(err) == nil {
		o.Client.filled.Put(o.Kind, true)
	}
	return err
}

func (o Object) awaitCache(ctx context.Context, read func(context.Context) error) error {
	waiting, err := o.readWithin(ctx, patienceInNamespace, o.Key.Namespace, read)
	if waiting {
		waiting, err = o.readWithin(ctx, patienceInCluster, "", read)
	}
	if waiting {
		err = read(ctx)
	}
	return err
}

// readWithin gives up on a read after some time, and reports whether waiting longer may help.
func (o Object) readWithin(ctx context.Context, patience time.Duration, namespace string, read func(context.Context) error) (waiting bool, err error) {
	short, cancel := context.WithCancel(ctx) // under a deadline, a rate limiter would fail the read ahead of time
	defer cancel()
	defer time.AfterFunc(patience, cancel).Stop()
	if err = read(short); err == nil || short.Err() == nil || ctx.Err() != nil {
		return false, err
	}
	if !apierrors.IsTimeout(err) { // it is the server that is slow, not a cache
		return true, nil
	}
	err = o.checkMayCache(ctx, namespace)
	return err == nil, err
}

// checkMayCache returns an error unless the server lets the client list and watch the object's kind.
func (o Object) checkMayCache(ctx context.Context, namespace string) error {
	gvk, err := o.GroupVersionKind()
	if err != nil {
		return err
	}
	mapping, err := o.Client.API.RESTMapper().RESTMapping(gvk.GroupKind(), gvk.Version)
	if err != nil {
		return err
	}
	resource, where := mapping.Resource.GroupResource(), "at the cluster scope"
	if namespace != "" {
		where = fmt.Sprintf("in the namespace %q", namespace)
	}
	for _, verb := range []string{"list", "watch"} {
		review := &unstructured.Unstructured{Object: map[string]any{
			"apiVersion": "authorization.k8s.io/v1", "kind": "SelfSubjectAccessReview",
			"spec": map[string]any{"resourceAttributes": map[string]any{
				"verb": verb, "group": resource.Group, "resource": resource.Resource, "namespace": namespace,
			}},
		}}
		if err := o.Client.API.Create(ctx, review, bypassCache(&client.CreateOptions{})); err != nil {
			return fmt.Errorf("the cache has not filled; check that it may list and watch %s: %w", resource, err)
		}
		if allowed, _, _ := unstructured.NestedBool(review.Object, "status", "allowed"); !allowed {
			return apierrors.NewForbidden(resource, "", fmt.Errorf("the cache has not filled, and cannot %s resource %q %s", verb, resource.Resource, where))
		}
	}
	return nil
}
