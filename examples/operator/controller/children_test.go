package controller

import (
	"maps"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func TestServiceOverride(t *testing.T) {
	site := &Site{}
	site.Name, site.Spec.Port = "blog", 8080
	site.Spec.Service = &ServiceSpec{Type: corev1.ServiceTypeNodePort, Ports: []corev1.ServicePort{{Port: 8080, NodePort: 30080}}}
	children, err := desiredChildren(site)
	if err != nil {
		t.Fatal(err)
	}
	got := children[slices.IndexFunc(children, func(child client.Object) bool { _, is := child.(*Service); return is })].(*Service).Spec
	if want := []corev1.ServicePort{{Name: "http", Port: 8080, NodePort: 30080}}; got.Type != corev1.ServiceTypeNodePort ||
		!slices.Equal(got.Ports, want) || !maps.Equal(got.Selector, labels(site)) {
		t.Errorf("the Service has %v", got)
	}

	site.Spec.Service.Selector = map[string]string{"web.example.com/site": "shop"}
	if _, err := desiredChildren(site); err == nil || err.Error() != "spec.service: selector: Forbidden: cannot be overridden" {
		t.Errorf("another selector gives %v", err)
	}
}
