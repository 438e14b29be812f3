package bench

import (
	"reflect"
	"testing"

	"dario.cat/mergo"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/reconcilegen/reconcile-gen/zz_generated_examples/builtin"
	"github.com/reconcilegen/reconcile-gen/zz_generated_examples/gateway"
)

func BenchmarkFunctions(b *testing.B) {
	o := createObjects(b)
	live := o.deployment.live

	b.Run("Equal", func(b *testing.B) {
		twin := decodeAgain(b, live)
		equalSpec := func() bool { return builtin.DeploymentEqualSpec(live, twin) }
		versus(b, "Semantic.DeepEqual", equalSpec, func() bool { return equality.Semantic.DeepEqual(live, twin) })
		versus(b, "reflect.DeepEqual", equalSpec, func() bool { return reflect.DeepEqual(live, twin) })
		timed(b, "MergeInto", func() bool { return !builtin.DeploymentMergeInto(live, twin) })
	})

	sparse(b, "Deployment", o.deployment, builtin.DeploymentEqualSpec)
	sparse(b, "StatefulSet", o.statefulSet, builtin.StatefulSetEqualSpec)
	sparse(b, "Service", o.service, builtin.ServiceEqualSpec)
	sparse(b, "HTTPRoute", o.route, gateway.HTTPRouteEqualSpec)

	versus(b, "OneImage/mergo", oneImage(b, o.deployment, builtin.DeploymentMergeInto),
		oneImage(b, o.deployment, func(live, desired *appsv1.Deployment) bool {
			return mergo.Merge(live, desired, mergo.WithOverride) == nil
		}))

	b.Run("AllowedUpdate", func(b *testing.B) {
		deployment, statefulSet := decodeAgain(b, live), decodeAgain(b, o.statefulSet.live)
		deployment.Spec.Template.Spec.Containers[0].Image = "example.test/web:1.5.0"
		statefulSet.Spec.Template.Spec.Containers[0].Image = "example.test/web:1.5.0"
		timed(b, "Deployment", func() bool { return builtin.DeploymentValidateUpdate(live, deployment) == nil })
		timed(b, "StatefulSet", func() bool { return builtin.StatefulSetValidateUpdate(o.statefulSet.live, statefulSet) == nil })
	})
}

// sparse compares what an operator wrote with what the server made of it. DeepDerivative stops at the first
// number that the server defaulted and answers no, so it is timed on a desired that has them filled in.
func sparse[T any](b *testing.B, name string, p pair[T], equalSpec func(live, desired *T) bool) {
	b.Helper()
	filled := decodeAgain(b, p.live)
	versus(b, "Sparse/"+name+"/DeepDerivative", func() bool { return equalSpec(p.live, p.desired) },
		func() bool { return equality.Semantic.DeepDerivative(filled, p.live) })
}

// oneImage merges two desired objects in turn, so that every call has an image to change.
func oneImage(b *testing.B, p pair[appsv1.Deployment], merge func(live, desired *appsv1.Deployment) bool) call {
	b.Helper()
	live, next, previous := decodeAgain(b, p.live), decodeAgain(b, p.desired), decodeAgain(b, p.desired)
	next.Spec.Template.Spec.Containers[1].Image = "example.test/proxy:2.0.2"
	return func() bool {
		ok := merge(live, next) && live.Spec.Template.Spec.Containers[1].Image == next.Spec.Template.Spec.Containers[1].Image
		next, previous = previous, next
		return ok
	}
}
