// Package controller runs a Site: it keeps the site's children as desired. The policy in config/policy guards its updates.
//
// +reconcile:children
package controller

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// finalizer holds a site until the children that the garbage collector does not know are gone.
const finalizer = "web.example.com/children"

// Reconciler makes the children of each Site.
type Reconciler struct {
	// Report is told what a pass did to an object: an EnsureAction, "pruned" or "status updated". It may be nil.
	Report func(kind, action string, diff []string)
	// Done is told of each pass that has succeeded. It may be nil.
	Done func(site *Site)

	client  client.Client
	ensurer *Ensurer
}

// Setup adds the controller to a manager.
func (r *Reconciler) Setup(mgr ctrl.Manager) error {
	r.client = mgr.GetClient()
	r.ensurer = NewEnsurer(r.client, WithManager("site-operator"), WithChildIndex(mgr.GetFieldIndexer()))
	return ctrl.NewControllerManagedBy(mgr).For(&Site{}).
		Owns(&Secret{}).Owns(&ConfigMap{}).Owns(&Deployment{}).Owns(&Service{}).Owns(&NetworkPolicy{}).
		Complete(r)
}

// +kubebuilder:rbac:groups=web.example.com,resources=sites,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=web.example.com,resources=sites/status,verbs=patch
// +kubebuilder:rbac:groups=web.example.com,resources=sites/finalizers,verbs=update
// +kubebuilder:rbac:groups="",resources=configmaps;secrets;services,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=apps,resources=deployments,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=networking.k8s.io,resources=networkpolicies,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=scheduling.k8s.io,resources=priorityclasses,verbs=get;list;watch;create;patch;delete

// Reconcile ensures the children, prunes the rest and writes the status. An error, such as a conflict, brings another pass.
func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	site := &Site{}
	if err := r.client.Get(ctx, req.NamespacedName, site); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	children := r.ensurer.Children(site)
	if site.DeletionTimestamp != nil { // a pass that ensures nothing prunes everything
		if err := r.prune(ctx, children); err != nil {
			return ctrl.Result{}, err
		}
		return ctrl.Result{}, client.IgnoreNotFound(r.editFinalizer(ctx, site, controllerutil.RemoveFinalizer))
	}
	if err := r.editFinalizer(ctx, site, controllerutil.AddFinalizer); err != nil {
		return ctrl.Result{}, err
	}

	wanted, err := desiredChildren(site)
	if err != nil {
		return ctrl.Result{}, reconcile.TerminalError(err) // only an edit of the site can mend it
	}
	var live []client.Object
	for _, desired := range wanted {
		child, result, err := children.Ensure(ctx, desired)
		if err != nil {
			return ctrl.Result{}, err
		}
		live = append(live, child)
		r.report(ctx, child, "", result)
	}
	if err := r.prune(ctx, children); err != nil {
		return ctrl.Result{}, err
	}
	_, result, err := r.ensurer.EnsureSiteStatus(ctx, withStatus(site, live))
	if r.report(ctx, site, "status ", result); err == nil && r.Done != nil {
		r.Done(site)
	}
	return ctrl.Result{}, err
}

func (r *Reconciler) prune(ctx context.Context, children *Children) error {
	pruned, err := children.Prune(ctx)
	for _, child := range pruned {
		r.report(ctx, child, "", EnsureResult{Action: "pruned"})
	}
	return err
}

func (r *Reconciler) editFinalizer(ctx context.Context, site *Site, edit func(client.Object, string) bool) error {
	before := site.DeepCopy()
	if !edit(site, finalizer) {
		return nil
	}
	return r.client.Patch(ctx, site, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
}

func (r *Reconciler) report(ctx context.Context, obj client.Object, part string, result EnsureResult) {
	if result.Action == EnsureUnchanged {
		return
	}
	action := part + string(result.Action)
	gvk, _ := r.client.GroupVersionKindFor(obj) // the client has just written it
	ctrl.LoggerFrom(ctx).Info("Changed an object", "kind", gvk.Kind, "object", obj.GetName(), "action", action, "diff", result.Diff)
	if r.Report != nil {
		r.Report(gvk.Kind, action, result.Diff)
	}
}
