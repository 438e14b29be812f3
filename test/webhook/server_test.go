// Package webhook tests the example cloud cluster's update rules through a real admission webhook.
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
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
	"sigs.k8s.io/yaml"

	infrav1 "github.com/reconcilegen/reconcile-gen/examples/api/v1"
	"github.com/reconcilegen/reconcile-gen/test/internal/apiserver"
)

// validator is the whole webhook.
type validator struct{}

func (validator) ValidateUpdate(_ context.Context, oldObj, newObj *infrav1.CloudCluster) (admission.Warnings, error) {
	if errs := newObj.ValidateUpdate(oldObj); len(errs) > 0 {
		return nil, apierrors.NewInvalid(infrav1.GroupVersion.WithKind("CloudCluster").GroupKind(), newObj.Name, errs)
	}
	return nil, nil
}

func (validator) ValidateCreate(context.Context, *infrav1.CloudCluster) (admission.Warnings, error) {
	return nil, nil
}

func (validator) ValidateDelete(context.Context, *infrav1.CloudCluster) (admission.Warnings, error) {
	return nil, nil
}

func readCRD(t *testing.T) *apiextensionsv1.CustomResourceDefinition {
	t.Helper()
	document, err := os.ReadFile("../../examples/api/crd/infra.example.com_cloudclusters.yaml")
	must(t, err)
	crd := &apiextensionsv1.CustomResourceDefinition{}
	must(t, yaml.UnmarshalStrict(document, crd))
	return crd
}

// start returns a server with the CRD, once its webhook is in force.
func start(t *testing.T, crd *apiextensionsv1.CustomResourceDefinition) *apiserver.Server {
	t.Helper()
	server := apiserver.New(t, apiserver.Options{
		AddToScheme: []func(*runtime.Scheme) error{infrav1.AddToScheme},
		CRDs:        []*apiextensionsv1.CustomResourceDefinition{crd},
		Validating: []*admissionregistrationv1.ValidatingWebhookConfiguration{{
			ObjectMeta: metav1.ObjectMeta{Name: "cloudclusters"},
			Webhooks: []admissionregistrationv1.ValidatingWebhook{{
				Name:                    "cloudclusters.infra.example.com",
				AdmissionReviewVersions: []string{"v1"},
				SideEffects:             new(admissionregistrationv1.SideEffectClassNone),
				ClientConfig: admissionregistrationv1.WebhookClientConfig{
					Service: &admissionregistrationv1.ServiceReference{Path: new("/validate")},
				},
				Rules: []admissionregistrationv1.RuleWithOperations{{
					Operations: []admissionregistrationv1.OperationType{admissionregistrationv1.Update},
					Rule: admissionregistrationv1.Rule{
						APIGroups: []string{infrav1.GroupVersion.Group}, APIVersions: []string{"v1"}, Resources: []string{"cloudclusters"},
					},
				}},
			}},
		}},
	})
	stop, err := server.ServeWebhooks(admission.WithValidator[*infrav1.CloudCluster](server.Scheme, validator{}))
	must(t, err)
	t.Cleanup(stop)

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
