package conformance

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/zz_generated_examples/builtin"
)

// TestPullPolicy compares the derived policy with the server's, on odd and on random image references.
func TestPullPolicy(t *testing.T) {
	hex := strings.Repeat("a1", 32)
	images := []string{
		"web", "web:1", "web:latest", "web:latest@sha256:" + hex, "web@sha256:" + hex, "web:1@sha256:" + hex,
		"web:latest@sha256:abc", "web:latest@sha512:" + hex + hex, "web:latest@md5:" + hex[:32],
		"web:latest@sha256:" + strings.ToUpper(hex), "h:5000/x", "h:5000/x:latest", "h:5000", "h:port/x",
		"X:latest", "Host/x", "host/X", "a.b/c__d-e--f.g", "a_b.c/d", "a___b", "[::1]:5000/x", "[::1]/x",
		"localhost/x", "$(IMG)", " web", "web ", "web:", "web:Latest", "/web", "web/", hex, hex + ":latest",
		hex[1:], strings.Repeat("a", 237), strings.Repeat("a", 256), "a.b/" + strings.Repeat("a", 256),
	}
	pieces := []string{
		"a", "a", "web", "b2", "7", "B", "localhost", "/", "/", ".", "-", "_", "__", ":", ":5000", ":latest",
		"[::1]", "@sha256:" + hex, "é",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var image strings.Builder
		for range 1 + random.IntN(6) {
			image.WriteString(pieces[random.IntN(len(pieces))])
		}
		images = append(images, image.String())
	}

	server := stockServer(t)
	labels := map[string]string{"app": "web"}
	desired := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: server.Namespace(t), Name: "web"}}
	desired.Spec.Selector = &metav1.LabelSelector{MatchLabels: labels}
	desired.Spec.Template.Labels = labels
	for i, image := range images {
		container := corev1.Container{Name: "c" + strconv.Itoa(i), Image: image}
		desired.Spec.Template.Spec.Containers = append(desired.Spec.Template.Spec.Containers, container)
	}
	live := desired.DeepCopy()
	check(t, server.Client.Create(t.Context(), live, client.DryRunAll))

	always := 0
	for i, stored := range live.Spec.Template.Spec.Containers {
		if stored.ImagePullPolicy == corev1.PullAlways {
			always++
		}
		var a, b appsv1.Deployment
		a.Spec.Template.Spec.Containers = []corev1.Container{stored}
		b.Spec.Template.Spec.Containers = desired.Spec.Template.Spec.Containers[i : i+1]
		if !builtin.DeploymentEqualSpec(&a, &b) {
			t.Errorf("the server gives %q the policy %s", stored.Image, stored.ImagePullPolicy)
		}
	}
	if always < 100 {
		t.Errorf("only %d references imply the tag latest", always)
	}
}
