package conformance

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/reconcilegen/reconcile-gen/test/internal/apiserver"
	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

// fixture is a valid object. Every kind has one named minimal and one named rich.
type fixture struct {
	Name   string         `json:"name"`
	Object cases.Document `json:"object"`
	With   cases.Edits    `json:"with"`
	// Given are objects that exist beforehand.
	Given []cases.Document `json:"given"`
	// Status is written once the object exists.
	Status cases.Edits `json:"status"`
	// Changes are valid edits to try, besides the removal and the change of each field.
	Changes []cases.Edits `json:"changes"`
	// Since is the first minor version of the server that stores all the fields.
	Since int `json:"since"`
	// Extended asks for extendedServer.
	Extended bool `json:"extended"`
	// CreateOnly marks a Pod that admission changes so much that no plain replace can stand beside it.
	CreateOnly bool `json:"createOnly"`

	alias string
}

func (f fixture) kindName() string { return f.alias }

func loadFixtures(t *testing.T) []fixture {
	var all []fixture
	scheme := must(apiserver.NewScheme())(t)
	for _, name := range must(filepath.Glob("testdata/objects/*.yaml"))(t) {
		var file struct {
			Bases    []cases.Value `json:"bases"` // a place for YAML anchors
			Fixtures []fixture     `json:"fixtures"`
		}
		decoder := json.NewDecoder(bytes.NewReader(must(yaml.YAMLToJSON(must(os.ReadFile(name))(t)))(t)))
		decoder.DisallowUnknownFields()
		check(t, decoder.Decode(&file))
		for _, f := range file.Fixtures {
			f.Object = must(f.With.Apply(f.Object))(t)
			f.alias = kindFor(must(f.Object.Object(scheme))(t)).alias
			all = append(all, f)
		}
	}
	return all
}

// eachFixture runs a subtest for each fixture that the server is new enough for, or for those with the given names.
func eachFixture(t *testing.T, test func(t *testing.T, s *stage), names ...string) {
	for _, f := range loadFixtures(t) {
		if names != nil && !slices.Contains(names, f.Name) {
			continue
		}
		t.Run(f.kindName()+"/"+f.Name, func(t *testing.T) {
			if minor := stockServer(t).Minor; minor < f.Since {
				t.Skipf("server 1.%d does not store these fields", minor)
			}
			test(t, newStage(t, f))
		})
	}
}

// stage is a fixture in a namespace of its own.
type stage struct {
	fixture
	kind
	server    *apiserver.Server
	namespace string
	names     int
}

func newStage(t *testing.T, f fixture) *stage {
	if f.Extended {
		return newStageOn(t, f, extendedServer(t))
	}
	return newStageOn(t, f, stockServer(t))
}

func newStageOn(t *testing.T, f fixture, server *apiserver.Server) *stage {
	s := &stage{fixture: f, server: server, namespace: server.Namespace(t)}
	for _, given := range f.Given {
		check(t, client.IgnoreAlreadyExists(s.server.Client.Create(t.Context(), s.object(t, given))))
	}
	s.kind = kindFor(s.object(t, f.Object))
	return s
}

// hasOwnName reports whether the name follows from the spec, so that only one such object can exist.
func (s *stage) hasOwnName() bool { return s.Object.Get("/metadata/name") != nil }

// object returns a document as a typed object, with a fresh name unless it has one.
func (s *stage) object(t *testing.T, doc cases.Document) client.Object {
	return s.place(t, must(doc.Object(s.server.Scheme))(t))
}

func (s *stage) place(t *testing.T, obj client.Object) client.Object {
	if obj.GetName() == "" {
		s.names++
		obj.SetName(fmt.Sprintf("%s-%d", s.namespace, s.names))
	}
	if must(s.server.Client.IsObjectNamespaced(obj))(t) {
		obj.SetNamespace(s.namespace)
	}
	return obj
}

// create stores desired with the fixture's status, and returns it as the server has it.
func (s *stage) create(t *testing.T, desired client.Object) client.Object {
	c, live := s.server.Client, clone(desired)
	eventually(t, func() error {
		err := c.Create(t.Context(), live)
		if len(s.Given) == 0 || !apierrors.IsForbidden(err) { // else admission has yet to see a given object
			check(t, err)
		}
		return err
	})
	if s.Status != nil {
		doc := must(s.Status.Apply(must(cases.DocumentOf(live))(t)))(t)
		live = s.newObject()
		check(t, json.Unmarshal(must(json.Marshal(doc))(t), live))
		check(t, c.Status().Update(t.Context(), live))
	}
	if crd, ok := live.(*apiextensionsv1.CustomResourceDefinition); ok {
		eventually(t, func() error { return established(t.Context(), c, crd) })
	}
	return live
}

func established(ctx context.Context, c client.Client, crd *apiextensionsv1.CustomResourceDefinition) error {
	if err := c.Get(ctx, client.ObjectKeyFromObject(crd), crd); err != nil {
		return err
	}
	for _, condition := range crd.Status.Conditions {
		if condition.Type == apiextensionsv1.Established && condition.Status == apiextensionsv1.ConditionTrue {
			return nil
		}
	}
	return fmt.Errorf("%s is not established", crd.Name)
}

// remove frees what an object holds: addresses, ports, and its name if it cannot have another.
func (s *stage) remove(t *testing.T, obj client.Object) {
	c := s.server.Client
	check(t, c.Delete(t.Context(), obj, client.PropagationPolicy(metav1.DeletePropagationBackground)))
	if s.hasOwnName() {
		eventually(t, func() error {
			if err := c.Get(t.Context(), client.ObjectKeyFromObject(obj), s.newObject()); err != nil {
				return client.IgnoreNotFound(err)
			}
			return fmt.Errorf("%s still exists", obj.GetName())
		})
	}
}

func eventually(t *testing.T, try func() error) {
	t.Helper()
	var last error
	err := wait.PollUntilContextTimeout(t.Context(), 10*time.Millisecond, time.Minute, true,
		func(context.Context) (bool, error) {
			last = try()
			return last == nil, nil
		})
	if err != nil {
		t.Fatal(last)
	}
}

func TestEveryKindHasFixtures(t *testing.T) {
	have := map[string]bool{}
	for _, f := range loadFixtures(t) {
		have[f.kindName()+"/"+f.Name] = true
	}
	for _, k := range kinds {
		for _, name := range []string{"minimal", "rich"} {
			if !have[k.alias+"/"+name] && !slices.Contains(unserved, k.alias) {
				t.Errorf("%s has no %s fixture", k.alias, name)
			}
		}
	}
}
