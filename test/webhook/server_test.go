// Package webhook tests the examples' update rules through a real admission webhook.
package webhook

import (
	"context"
	"os"
	"testing"
	"time"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
	"sigs.k8s.io/yaml"

	infrav1 "github.com/reconcilegen/reconcile-gen/examples/api/v1"
	"github.com/reconcilegen/reconcile-gen/test/internal/apiserver"
)

// guarded is a type with generated update rules.
type guarded[P any] interface {
	client.Object
	ValidateUpdate(oldObj P) field.ErrorList
}

// validator is the whole webhook.
type validator[P guarded[P]] struct{ kind string }

func (v validator[P]) ValidateUpdate(_ context.Context, oldObj, newObj P) (admission.Warnings, error) {
	if errs := newObj.ValidateUpdate(oldObj); len(errs) > 0 {
		return nil, apierrors.NewInvalid(infrav1.GroupVersion.WithKind(v.kind).GroupKind(), newObj.GetName(), errs)
	}
	return nil, nil
}

func (validator[P]) ValidateCreate(context.Context, P) (admission.Warnings, error) { return nil, nil }

func (validator[P]) ValidateDelete(context.Context, P) (admission.Warnings, error) { return nil, nil }

func readCRD(t *testing.T, plural string) *apiextensionsv1.CustomResourceDefinition {
	t.Helper()
	document, err := os.ReadFile("../../examples/api/crd/infra.example.com_" + plural + ".yaml")
	must(t, err)
	crd := &apiextensionsv1.CustomResourceDefinition{}
	must(t, yaml.UnmarshalStrict(document, crd))
	return crd
}

// serve returns a server with a CRD and its webhook, which may not be in force yet.
func serve[P guarded[P]](t *testing.T, crd *apiextensionsv1.CustomResourceDefinition) *apiserver.Server {
	t.Helper()
	plural := crd.Spec.Names.Plural
	server := apiserver.New(t, apiserver.Options{
		AddToScheme: []func(*runtime.Scheme) error{infrav1.AddToScheme},
		CRDs:        []*apiextensionsv1.CustomResourceDefinition{crd},
		Validating: []*admissionregistrationv1.ValidatingWebhookConfiguration{{
			ObjectMeta: metav1.ObjectMeta{Name: plural},
			Webhooks: []admissionregistrationv1.ValidatingWebhook{{
				Name:                    crd.Name,
				AdmissionReviewVersions: []string{"v1"},
				SideEffects:             new(admissionregistrationv1.SideEffectClassNone),
				ClientConfig: admissionregistrationv1.WebhookClientConfig{
					Service: &admissionregistrationv1.ServiceReference{Path: new("/validate")},
				},
				Rules: []admissionregistrationv1.RuleWithOperations{{
					Operations: []admissionregistrationv1.OperationType{admissionregistrationv1.Update},
					Rule: admissionregistrationv1.Rule{
						APIGroups: []string{infrav1.GroupVersion.Group}, APIVersions: []string{"v1"}, Resources: []string{plural, plural + "/status"},
					},
				}},
			}},
		}},
	})
	stop, err := server.ServeWebhooks(admission.WithValidator[P](server.Scheme, validator[P]{crd.Spec.Names.Kind}))
	must(t, err)
	t.Cleanup(stop)
	return server
}

// start returns a server with a CRD for cloud clusters, once its webhook is in force.
func start(t *testing.T, crd *apiextensionsv1.CustomResourceDefinition) *apiserver.Server {
	t.Helper()
	server := serve[*infrav1.CloudCluster](t, crd)
	probe := create(t, server, "")
	probe.Spec.Region = "other"
	eventually(t, func() bool {
		return apierrors.IsInvalid(server.Client.Update(t.Context(), probe.DeepCopy(), client.DryRunAll))
	})
	return server
}

func eventually(t *testing.T, done func() bool) {
	t.Helper()
	must(t, wait.PollUntilContextTimeout(t.Context(), 50*time.Millisecond, 2*time.Minute, true,
		func(context.Context) (bool, error) { return done(), nil }))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
