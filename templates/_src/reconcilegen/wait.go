package reconcilegen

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

func (c *call) readCached(ctx context.Context) (client.Object, error) {
	live := c.kind.Shallow(nil)
	return live, c.throughCache(ctx, func(ctx context.Context) error { return c.client.Get(ctx, client.ObjectKeyFromObject(c.desired), live) })
}

// throughCache makes a read of the call's kind.
func (c *call) throughCache(ctx context.Context, read func(context.Context) error) error {
	if c.memory.filled.Load(c.kind) {
		return read(ctx)
	}
	err := c.awaitCache(ctx, read)
	if client.IgnoreNotFound(err) == nil {
		c.memory.filled.Put(c.kind, true)
	}
	return err
}

func (c *call) awaitCache(ctx context.Context, read func(context.Context) error) error {
	waiting, err := c.readWithin(ctx, patienceInNamespace, c.desired.GetNamespace(), read)
	if waiting {
		waiting, err = c.readWithin(ctx, patienceInCluster, "", read)
	}
	if waiting {
		err = read(ctx)
	}
	return err
}

// readWithin gives up on a read after some time, and reports whether waiting longer may help.
func (c *call) readWithin(ctx context.Context, patience time.Duration, namespace string, read func(context.Context) error) (waiting bool, err error) {
	short, cancel := context.WithCancel(ctx) // under a deadline, a rate limiter would fail the read ahead of time
	defer cancel()
	defer time.AfterFunc(patience, cancel).Stop()
	if err = read(short); err == nil || short.Err() == nil || ctx.Err() != nil {
		return false, err
	}
	if !apierrors.IsTimeout(err) { // it is the server that is slow, not a cache
		return true, nil
	}
	err = c.checkMayCache(ctx, namespace)
	return err == nil, err
}

// checkMayCache returns an error unless the server lets the client list and watch the call's kind.
func (c *call) checkMayCache(ctx context.Context, namespace string) error {
	gvk, err := c.client.GroupVersionKindFor(c.desired)
	if err != nil {
		return err
	}
	mapping, err := c.client.RESTMapper().RESTMapping(gvk.GroupKind(), gvk.Version)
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
		if err := c.client.Create(ctx, review); err != nil {
			return fmt.Errorf("the cache has not filled; check that it may list and watch %s: %w", resource, err)
		}
		if allowed, _, _ := unstructured.NestedBool(review.Object, "status", "allowed"); !allowed {
			return apierrors.NewForbidden(resource, "", fmt.Errorf("the cache has not filled, and cannot %s resource %q %s", verb, resource.Resource, where))
		}
	}
	return nil
}
