// Package controller runs a Site: it keeps the site's children as desired, and guards its updates.
package controller

import (
	"context"
	"errors"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/examples/operator/api/v1alpha1"
)

// Reconciler makes the children of each Site.
type Reconciler struct {
	// Report is told what each pass did to each child. It may be nil.
	Report func(site *v1alpha1.Site, outcomes []Outcome)

	client  client.Client
	ensurer *Ensurer
}

// Outcome is what a pass did to one child.
type Outcome struct {
	Kind string
	EnsureResult
	Err error
}

// Setup adds the controller and the webhook to a manager.
func (r *Reconciler) Setup(mgr ctrl.Manager) error {
	r.client = mgr.GetClient()
	r.ensurer = NewEnsurer(r.client, WithManager("site-operator"))
	return errors.Join(
		ctrl.NewControllerManagedBy(mgr).For(&v1alpha1.Site{}).
			Owns(&ConfigMap{}).Owns(&Deployment{}).Owns(&Service{}).Owns(&NetworkPolicy{}).
			Complete(r),
		ctrl.NewWebhookManagedBy(mgr, &v1alpha1.Site{}).WithValidator(validator{}).Complete(),
	)
}

// +kubebuilder:rbac:groups=web.example.com,resources=sites,verbs=get;list;watch
// +kubebuilder:rbac:groups=web.example.com,resources=sites/finalizers,verbs=update
// +kubebuilder:rbac:groups="",resources=configmaps;services,verbs=get;list;watch;create;patch
// +kubebuilder:rbac:groups=apps,resources=deployments,verbs=get;list;watch;create;patch
// +kubebuilder:rbac:groups=networking.k8s.io,resources=networkpolicies,verbs=get;list;watch;create;patch

// Reconcile ensures the four children. An error, such as a conflict, brings another pass.
func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	site := &v1alpha1.Site{}
	if err := r.client.Get(ctx, req.NamespacedName, site); err != nil || site.DeletionTimestamp != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}

	owner := WithOwner(site)
	outcomes := []Outcome{{Kind: "ConfigMap"}, {Kind: "Deployment"}, {Kind: "Service"}, {Kind: "NetworkPolicy"}}
	_, outcomes[0].EnsureResult, outcomes[0].Err = r.ensurer.EnsureConfigMap(ctx, configMap(site), owner)
	_, outcomes[1].EnsureResult, outcomes[1].Err = r.ensurer.EnsureDeployment(ctx, deployment(site), owner)
	_, outcomes[2].EnsureResult, outcomes[2].Err = r.ensurer.EnsureService(ctx, service(site), owner)
	_, outcomes[3].EnsureResult, outcomes[3].Err = r.ensurer.EnsureNetworkPolicy(ctx, networkPolicy(site), owner)

	var err error
	for _, outcome := range outcomes {
		if err = errors.Join(err, outcome.Err); outcome.Action != EnsureUnchanged {
			ctrl.LoggerFrom(ctx).Info("Ensured a child", "kind", outcome.Kind, "action", outcome.Action, "diff", outcome.Diff)
		}
	}
	if r.Report != nil {
		r.Report(site, outcomes)
	}
	return ctrl.Result{}, err
}
