package controller

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/reconcilegen/reconcile-gen/examples/operator/api/v1alpha1"
)

// +kubebuilder:webhook:path=/validate-web-example-com-v1alpha1-site,mutating=false,failurePolicy=fail,sideEffects=None,groups=web.example.com,resources=sites,verbs=update,versions=v1alpha1,name=sites.web.example.com,admissionReviewVersions=v1

// validator refuses changes to the frozen fields of a Site.
type validator struct{}

func (validator) ValidateUpdate(_ context.Context, oldObj, newObj *v1alpha1.Site) (admission.Warnings, error) {
	if errs := newObj.ValidateUpdate(oldObj); len(errs) > 0 {
		return nil, apierrors.NewInvalid(v1alpha1.GroupVersion.WithKind("Site").GroupKind(), newObj.Name, errs)
	}
	return nil, nil
}

func (validator) ValidateCreate(context.Context, *v1alpha1.Site) (admission.Warnings, error) {
	return nil, nil
}

func (validator) ValidateDelete(context.Context, *v1alpha1.Site) (admission.Warnings, error) {
	return nil, nil
}
