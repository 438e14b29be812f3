package apiserver_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/test/internal/apiserver"
)

func TestAdmissionRunsAndRequestsAreCountedOnAServer(t *testing.T) {
	server := apiserver.New(t, apiserver.Options{})
	c, requests, err := server.CountingClient()
	if err != nil {
		t.Fatal(err)
	}
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: server.Namespace(t), Name: "web"},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "web:1"}}},
	}
	if err := c.Create(t.Context(), pod); err != nil {
		t.Fatal(err)
	}
	if err := c.Update(t.Context(), pod, client.DryRunAll); err != nil {
		t.Fatal(err)
	}
	if err := c.Get(t.Context(), client.ObjectKeyFromObject(pod), pod); err != nil {
		t.Fatal(err)
	}
	if len(pod.Spec.Volumes) != 1 {
		t.Errorf("volumes are %v, want the service account's token", pod.Spec.Volumes)
	}
	if requests.Reads() != 1 || requests.Writes() != 2 || requests.Stores() != 1 {
		t.Errorf("counted %d reads, %d writes and %d stores, want 1, 2 and 1", requests.Reads(), requests.Writes(), requests.Stores())
	}
}
