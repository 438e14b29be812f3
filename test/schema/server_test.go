// Package schema holds what reconcile-gen makes of schema tags against controller-gen and a real API server.
package schema

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/test/internal/apiserver"
	"github.com/reconcilegen/reconcile-gen/test/internal/project"
	"github.com/reconcilegen/reconcile-gen/test/schema/api"
)

// oracle is a server with the CRD that controller-gen makes of package api.
type oracle struct {
	*apiserver.Server
	namespace string
	objects   int
}

func TestTagsMeanWhatTheServerDoes(t *testing.T) {
	checkout, crds := project.Checkout(t), t.TempDir()
	checkout.Run(filepath.Join(checkout.Dir, "bin/controller-gen"), "crd", "paths=./test/schema/api", "output:crd:dir="+crds)
	o := &oracle{Server: apiserver.New(t, apiserver.Options{CRDPaths: []string{crds}})}
	o.namespace = o.Namespace(t)

	t.Run("defaults", o.defaults)
	t.Run("no defaults", o.noDefaults)
	t.Run("unsent values", o.unsentValues)
	t.Run("list types", o.listTypes)
	t.Run("self == oldSelf", o.transitionRules)
	t.Run("tags that the CRD lacks", o.lackingTags)
}

// send sends an object as a typed client would, and returns the reply.
func send(t *testing.T, obj *api.Sample, request func(client.Object) error) (*api.Sample, error) {
	t.Helper()
	obj.APIVersion, obj.Kind = "schema.example.test/v1", "Sample"
	doc, reply := &unstructured.Unstructured{}, &api.Sample{}
	must(t, json.Unmarshal([]byte(text(obj)), doc))
	if err := request(doc); err != nil {
		return nil, err
	}
	must(t, json.Unmarshal([]byte(text(doc)), reply))
	return reply, nil
}

func (o *oracle) create(t *testing.T, obj api.Sample) *api.Sample {
	t.Helper()
	o.objects++
	obj.Namespace, obj.Name = o.namespace, fmt.Sprint("sample-", o.objects)
	stored, err := send(t, &obj, func(doc client.Object) error { return o.Client.Create(t.Context(), doc) })
	must(t, err)
	return stored
}

// refuses reports whether the server refuses an update from one object to another, and whether ValidateUpdate does.
func (o *oracle) refuses(t *testing.T, from, to api.Sample) (server, ours bool) {
	t.Helper()
	stored := o.create(t, from)
	to.ObjectMeta = stored.ObjectMeta
	_, err := send(t, &to, func(doc client.Object) error { return o.Client.Update(t.Context(), doc) })
	if !apierrors.IsInvalid(err) {
		must(t, err)
	}
	return err != nil, len(api.SelectedValidateUpdate(stored, &to)) > 0
}

func text[T any](v T) string {
	data, err := json.Marshal(v)
	if err != nil {
		return err.Error()
	}
	return string(data)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
