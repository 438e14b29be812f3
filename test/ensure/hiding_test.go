package ensure

import (
	"context"
	"regexp"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/reconcilegen/reconcile-gen/test/ensure/api"
	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
)

func TestStrictValidationShowsNoSecret(t *testing.T) {
	w := newWorld(t)
	w.Ensurer = kinds.NewEnsurer(client.WithFieldValidation(w.client, metav1.FieldValidationStrict))
	desired := w.unlocked("o")
	for _, token := range []string{"hunter2&swordfish", "hunter2\nswordfish", `hunter2"<swordfish>`} {
		desired.Status = api.WidgetStatus{Token: token, Recent: "the server lacks this field"}
		_, _, err := w.EnsureWidgetStatus(w.ctx, desired)
		if w.says(err, "unknown field"); strings.Contains(err.Error(), "hunter2") || strings.Contains(err.Error(), "swordfish") {
			t.Errorf("got %v", err)
		}
	}
}

func TestErrorsHideWhatDiffsHide(t *testing.T) {
	w := newWorld(t)
	desired := w.deployment()
	desired.Annotations = map[string]string{corev1.LastAppliedConfigAnnotation: `{"data":{"token":"opensesame"}}`}
	app := &desired.Spec.Template.Spec.Containers[0]
	app.Env, app.Args = []corev1.EnvVar{{Name: "DB_PASSWORD", Value: "hunter2"}, {Name: "NAME", Value: desired.Name}}, []string{"--key=swordfish", "a"}
	w.intercept(interceptor.Funcs{Create: func(_ context.Context, _ client.WithWatch, obj client.Object, _ ...client.CreateOption) error {
		return apierrors.NewBadRequest("a webhook dislikes " + text(obj))
	}})
	_, _, err := w.EnsureDeployment(w.ctx, desired)
	for _, shown := range []string{"a webhook dislikes", "DB_PASSWORD", `"name":"thing"`} {
		w.says(err, shown)
	}
	if regexp.MustCompile("hunter2|swordfish|opensesame").MatchString(err.Error()) {
		t.Errorf("got %v", err)
	}
}
