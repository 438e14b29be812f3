package history

import (
	"encoding/json"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

// network carries the requests of one call or pass, and counts them.
type network struct {
	// failAt is the number of the request that fails, if any. With replyLost, the server has handled it. If the operator
	// crashes, all later requests fail too.
	failAt             int
	replyLost, crashes bool

	requests int
	failed   bool
}

func (n *network) send(request func() error) error {
	if n.requests++; n.requests != n.failAt && !(n.failed && n.crashes) {
		return request()
	}
	if !n.failed && n.replyLost {
		_ = request() // the reply is lost
	}
	n.failed = true
	return apierrors.NewServiceUnavailable("try later")
}

func isDryRun(opts []client.PatchOption) bool {
	return len(new(client.PatchOptions).ApplyOptions(opts).DryRun) > 0
}

func isDryCreate(opts []client.CreateOption) bool {
	return len(new(client.CreateOptions).ApplyOptions(opts).DryRun) > 0
}

// bypassesCache reports whether a manager's client would read this from the server.
func bypassesCache(obj runtime.Object) bool {
	_, is := obj.(runtime.Unstructured)
	return is
}

// fill answers a read from a cache that holds doc, or nothing.
func fill(obj client.Object, strips bool, doc cases.Document) error {
	if doc == nil {
		return apierrors.NewNotFound(schema.GroupResource{}, obj.GetName())
	}
	err := json.Unmarshal([]byte(text(doc)), obj)
	if strips {
		obj.SetManagedFields(nil)
	}
	return err
}

// fillList gives a list those of the objects that are of its kind. It applies no selector, so Prune has to tell.
func fillList(c client.Client, list client.ObjectList, strips bool, objects ...cases.Document) error {
	gvk, err := c.GroupVersionKindFor(list)
	if err != nil {
		return err
	}
	gvk.Kind = strings.TrimSuffix(gvk.Kind, "List")
	var items []runtime.Object
	for _, doc := range objects {
		if doc["kind"] != gvk.Kind {
			continue
		}
		var item runtime.Object = &unstructured.Unstructured{}
		if !bypassesCache(list) {
			if item, err = c.Scheme().New(gvk); err != nil {
				return err
			}
		}
		if err := fill(item.(client.Object), strips, doc); err != nil {
			return err
		}
		items = append(items, item)
	}
	return meta.SetList(list, items)
}

// raced reports whether a later call is meant to settle the error.
func raced(err error) bool {
	return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) || apierrors.IsNotFound(err)
}

// says reports whether there is an error, and its text has some words.
func says(err error, words string) bool { return err != nil && strings.Contains(err.Error(), words) }
