package controller

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// A user may name the types of these functions.
var (
	_ func(client.FieldIndexer, ...client.Object) EnsurerOption                  = WithChildIndex
	_ func(*Ensurer, client.Object) *Children                                    = (*Ensurer).Children
	_ func(*Children, context.Context, ...EnsureOption) ([]client.Object, error) = (*Children).Prune
)

// Named and Unnamed are the two ways in which the release let an operator start.
func Named(c client.Client) *Ensurer { return NewEnsurer(c, WithManager("sites")) }

func Unnamed(c client.Client) *Ensurer { return NewEnsurer(c) }

// Reconcile makes one pass, and returns a line for each call that did something.
func Reconcile(ctx context.Context, e *Ensurer, site *Site) (done []string, err error) {
	note := func(name string, result EnsureResult) {
		if result.Action != EnsureUnchanged {
			done = append(done, fmt.Sprintf("%s: %s %q", name, result.Action, result.Diff))
		}
	}
	children := e.Children(site)
	for _, desired := range wanted(site) {
		_, result, err := children.Ensure(ctx, desired)
		if err != nil {
			return done, err
		}
		note(desired.GetName(), result)
	}
	theme := &ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: site.Namespace, Name: "theme"}}
	_, result, err := children.EnsureConfigMap(ctx, theme, WithSharedOwner(site))
	// These diffs would show a UID and a time.
	if note(theme.Name, EnsureResult{Action: result.Action}); err != nil {
		return done, err
	}
	pruned, err := children.Prune(ctx)
	if err != nil {
		return done, err
	}
	for _, child := range pruned {
		done = append(done, child.GetName()+": pruned")
	}

	desired := site.DeepCopyObject().(*Site)
	desired.Status.Address = site.Spec.Domain
	meta.SetStatusCondition(&desired.Status.Conditions, metav1.Condition{
		Type: "Ready", Status: metav1.ConditionTrue, Reason: "Served", Message: fmt.Sprint(len(site.Spec.Pages), " pages"),
	})
	_, result, err = e.EnsureSiteStatus(ctx, desired)
	note("status", EnsureResult{Action: result.Action})
	return done, err
}

func wanted(site *Site) (children []client.Object) {
	named := func(suffix string) metav1.ObjectMeta {
		return metav1.ObjectMeta{Namespace: site.Namespace, Name: site.Name + "-" + suffix}
	}
	labels := map[string]string{"site": site.Name}
	server := &Deployment{ObjectMeta: named("server")}
	server.Labels, server.Spec.Template.Labels, server.Spec.Selector = labels, labels, &metav1.LabelSelector{MatchLabels: labels}
	server.Spec.Template.Spec.Containers = []corev1.Container{{Name: "web", Image: "web:1"}}
	children = append(children, server)
	for _, page := range slices.Sorted(maps.Keys(site.Spec.Pages)) {
		children = append(children, &ConfigMap{ObjectMeta: named(page), Data: map[string]string{"html": site.Spec.Pages[page]}})
	}
	if site.Spec.Pages["admin"] != "" {
		children = append(children,
			&Secret{ObjectMeta: named("login"), Data: map[string][]byte{"password": []byte(rand.Text())}},
			&ServiceAccount{ObjectMeta: named("account")})
	}
	return children
}
