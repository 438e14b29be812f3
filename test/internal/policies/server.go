// Package policies holds generated admission policies against ValidateUpdate, on a real API server.
package policies

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/reconcilegen/reconcile-gen/test/internal/apiserver"
)

// Server is an API server with policies, and without webhooks.
type Server struct {
	*apiserver.Server
	// withStatus has the kinds with a status subresource, of those that it started with.
	withStatus map[string]bool
}

// Start starts one with the CRDs in some folders.
func Start(t *testing.T, crdPaths ...string) Server {
	t.Helper()
	s := Server{apiserver.New(t, apiserver.Options{CRDPaths: crdPaths}), map[string]bool{}}
	var crds apiextensionsv1.CustomResourceDefinitionList
	must(t, s.Client.List(t.Context(), &crds))
	for _, crd := range crds.Items {
		subresources := crd.Spec.Versions[0].Subresources
		s.withStatus[crd.Spec.Names.Kind] = subresources != nil && subresources.Status != nil
	}
	return s
}

// Create creates an object.
func (s Server) Create(t *testing.T, obj client.Object) {
	t.Helper()
	must(t, s.create(t, obj))
}

// create waits for a new CRD to be served.
func (s Server) create(t *testing.T, obj client.Object) (err error) {
	await(t, func(ctx context.Context) bool {
		err = s.Client.Create(ctx, obj)
		return !meta.IsNoMatchError(err) && !apierrors.IsNotFound(err) && !apierrors.IsMethodNotSupported(err)
	})
	return err
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Install creates all that the kustomizations in the folders list, and waits until it is in force.
func (s Server) Install(t *testing.T, dirs ...string) {
	t.Helper()
	for _, dir := range dirs {
		var kustomization struct{ Resources []string }
		must(t, yaml.Unmarshal([]byte(read(t, filepath.Join(dir, "kustomization.yaml"))), &kustomization))
		for _, name := range kustomization.Resources {
			s.Apply(t, read(t, filepath.Join(dir, name)))
		}
	}
	s.AwaitPolicies(t)
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}

var source = regexp.MustCompile(`Invalid value: "(?:[^"\\]|\\.)*"`)

// Apply creates the objects in a YAML stream.
func (s Server) Apply(t *testing.T, stream string) {
	t.Helper()
	for document := range strings.SplitSeq(stream, "\n---\n") {
		obj := &unstructured.Unstructured{}
		must(t, yaml.Unmarshal([]byte(document), obj))
		if err := s.Client.Create(t.Context(), obj, client.FieldValidation("Strict")); err != nil {
			t.Errorf("%s is refused: %.2000s", obj.GetName(), source.ReplaceAllString(err.Error(), ""))
		}
	}
}

// AwaitPolicies adds one more policy, and waits for that. The server takes them up in order.
func (s Server) AwaitPolicies(t *testing.T) {
	t.Helper()
	name := "last-" + s.Namespace(t)
	s.Apply(t, strings.ReplaceAll(`
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: NAME}
spec:
  matchConstraints: {resourceRules: [{apiGroups: ["*"], apiVersions: [v1], operations: [CREATE], resources: [configmaps], resourceNames: [NAME]}]}
  validations: [{expression: "false"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: NAME}
spec: {policyName: NAME, validationActions: [Deny]}`, "NAME", name))
	probe := &unstructured.Unstructured{}
	probe.SetGroupVersionKind(schema.GroupVersionKind{Version: "v1", Kind: "ConfigMap"})
	probe.SetNamespace("default")
	probe.SetName(name)
	await(t, func(ctx context.Context) bool {
		_, refused := Refusal(s.Client.Create(ctx, probe.DeepCopy(), client.DryRunAll))
		return refused
	})
}

func await(t *testing.T, done func(context.Context) bool) {
	t.Helper()
	must(t, wait.PollUntilContextTimeout(t.Context(), 50*time.Millisecond, 5*time.Minute, true, func(ctx context.Context) (bool, error) { return done(ctx), nil }))
}

// Refusal returns the message of a policy that denied a request.
func Refusal(err error) (message string, refused bool) {
	if err == nil || !strings.Contains(err.Error(), "ValidatingAdmissionPolicy") {
		return "", false
	}
	_, message, refused = strings.Cut(err.Error(), "denied request: ")
	return message, refused
}

// Serve adds a kind whose CRD takes any JSON, so that the policy alone judges it.
func (s Server) Serve(t *testing.T, gvk schema.GroupVersionKind, plural string, laterVersions ...string) {
	t.Helper()
	anything := &apiextensionsv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)}
	var versions []apiextensionsv1.CustomResourceDefinitionVersion
	for i, name := range append([]string{gvk.Version}, laterVersions...) {
		versions = append(versions, apiextensionsv1.CustomResourceDefinitionVersion{
			Name: name, Served: true, Storage: i == 0, Schema: &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: anything},
		})
	}
	must(t, s.Client.Create(t.Context(), &apiextensionsv1.CustomResourceDefinition{
		ObjectMeta: metav1.ObjectMeta{Name: plural + "." + gvk.Group},
		Spec: apiextensionsv1.CustomResourceDefinitionSpec{
			Group: gvk.Group, Scope: apiextensionsv1.NamespaceScoped, Names: apiextensionsv1.CustomResourceDefinitionNames{Kind: gvk.Kind, Plural: plural},
			Versions: versions,
		},
	}))
}
