package main

import (
	"context"
	"maps"
	"reflect"

	"dario.cat/mergo"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

// Each method is used as a careful author would: see assign and foldStringData. Reflection stands in for
// the code that such an author writes once for each kind.

func createOrUpdate(c client.Client) cases.Reconcile {
	return func(ctx context.Context, desired client.Object) error {
		foldStringData(desired)
		live := emptyLike(desired)
		_, err := controllerutil.CreateOrUpdate(ctx, c, live, func() error {
			assign(live, desired)
			return nil
		})
		return err
	}
}

func deepDerivative(c client.Client) cases.Reconcile {
	return updateIf(c, func(live, desired client.Object) (bool, error) {
		same := equality.Semantic.DeepDerivative(desired.GetLabels(), live.GetLabels()) &&
			equality.Semantic.DeepDerivative(desired.GetAnnotations(), live.GetAnnotations())
		eachContentField(live, desired, func(live, desired reflect.Value) {
			same = same && equality.Semantic.DeepDerivative(desired.Interface(), live.Interface())
		})
		assign(live, desired)
		return !same, nil
	})
}

func mergeWithOverride(c client.Client) cases.Reconcile {
	return updateIf(c, func(live, desired client.Object) (bool, error) {
		desired.GetObjectKind().SetGroupVersionKind(live.GetObjectKind().GroupVersionKind())
		before := live.DeepCopyObject()
		err := mergo.Merge(live, desired, mergo.WithOverride, mergo.WithTransformers(wholeValues{}))
		return !equality.Semantic.DeepEqual(before, live), err
	})
}

// wholeValues stops mergo from merging the inside of a quantity or a time, and from overwriting one with zero.
type wholeValues struct{}

func (wholeValues) Transformer(t reflect.Type) func(dst, src reflect.Value) error {
	if t != reflect.TypeFor[resource.Quantity]() && t != reflect.TypeFor[metav1.Time]() {
		return nil
	}
	return func(dst, src reflect.Value) error {
		if dst.CanSet() && !src.IsZero() {
			dst.Set(src)
		}
		return nil
	}
}

func serverSideApply(c client.Client) cases.Reconcile {
	return func(ctx context.Context, desired client.Object) error {
		foldStringData(desired)
		doc, err := cases.DocumentOf(desired)
		if err != nil {
			return err
		}
		delete(doc, "status")
		maps.DeleteFunc(doc, func(_ string, value cases.Value) bool { return value == nil })
		config := client.ApplyConfigurationFromUnstructured(&unstructured.Unstructured{Object: doc})
		return c.Apply(ctx, config, client.FieldOwner("operator"), client.ForceOwnership)
	}
}

// updateIf creates the object, or lets change edit it and sends an update if that says so.
func updateIf(c client.Client, change func(live, desired client.Object) (bool, error)) cases.Reconcile {
	return func(ctx context.Context, desired client.Object) error {
		foldStringData(desired)
		live := emptyLike(desired)
		if err := c.Get(ctx, client.ObjectKeyFromObject(desired), live); apierrors.IsNotFound(err) {
			return c.Create(ctx, desired)
		} else if err != nil {
			return err
		}
		if changed, err := change(live, desired); err != nil || !changed {
			return err
		}
		return c.Update(ctx, live)
	}
}

// assign is the usual mutate function. It sets desired's labels and annotations among the others, and
// replaces the content, but for the fields that operators are known to carry over by hand.
func assign(live, desired client.Object) {
	desired = desired.DeepCopyObject().(client.Object)
	carryOver(live, desired)
	live.SetLabels(union(live.GetLabels(), desired.GetLabels()))
	live.SetAnnotations(union(live.GetAnnotations(), desired.GetAnnotations()))
	eachContentField(live, desired, reflect.Value.Set)
}

func carryOver(live, desired client.Object) {
	if live.GetResourceVersion() == "" {
		return
	}
	switch desired := desired.(type) {
	case *appsv1.Deployment:
		was := live.(*appsv1.Deployment).Spec
		if desired.Spec.Replicas == nil {
			desired.Spec.Replicas = was.Replicas
		}
		desired.Spec.Template.Annotations = union(was.Template.Annotations, desired.Spec.Template.Annotations)
	case *batchv1.Job:
		was := live.(*batchv1.Job).Spec
		desired.Spec.Selector, desired.Spec.Template.Labels = was.Selector, was.Template.Labels
	case *corev1.Service:
		was := live.(*corev1.Service).Spec
		desired.Spec.ClusterIP, desired.Spec.ClusterIPs = was.ClusterIP, was.ClusterIPs
	case *corev1.PersistentVolumeClaim:
		was := live.(*corev1.PersistentVolumeClaim).Spec
		desired.Spec.VolumeName, desired.Spec.StorageClassName = was.VolumeName, was.StorageClassName
	case *corev1.ServiceAccount:
		desired.Secrets = live.(*corev1.ServiceAccount).Secrets
	case *rbacv1.ClusterRole:
		if desired.AggregationRule != nil {
			desired.Rules = live.(*rbacv1.ClusterRole).Rules
		}
	}
}

// foldStringData writes a Secret as the server returns it.
func foldStringData(desired client.Object) {
	if secret, ok := desired.(*corev1.Secret); ok {
		data := map[string][]byte{}
		maps.Copy(data, secret.Data)
		for key, value := range secret.StringData {
			data[key] = []byte(value)
		}
		secret.Data, secret.StringData = data, nil
	}
}

func union(a, b map[string]string) map[string]string {
	all := map[string]string{}
	maps.Copy(all, a)
	maps.Copy(all, b)
	return all
}

func emptyLike(obj client.Object) client.Object {
	empty := reflect.New(reflect.TypeOf(obj).Elem()).Interface().(client.Object)
	empty.SetNamespace(obj.GetNamespace())
	empty.SetName(obj.GetName())
	return empty
}

// eachContentField visits spec, or the fields that a kind has in its place.
func eachContentField(live, desired client.Object, visit func(live, desired reflect.Value)) {
	a, b := reflect.ValueOf(live).Elem(), reflect.ValueOf(desired).Elem()
	for i := range a.NumField() {
		if field := a.Type().Field(i); !field.Anonymous && field.Name != "Status" {
			visit(a.Field(i), b.Field(i))
		}
	}
}
