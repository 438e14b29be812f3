package bench

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
	"sigs.k8s.io/yaml"

	"github.com/reconcilegen/reconcile-gen/test/internal/apiserver"
)

// pair is an object as an operator writes it, and as the API server returns it.
type pair[T any] struct{ live, desired *T }

type objects struct {
	deployment  pair[appsv1.Deployment]
	statefulSet pair[appsv1.StatefulSet]
	service     pair[corev1.Service]
	route       pair[gatewayv1.HTTPRoute]
}

// createObjects has a real server fill in the defaults, and stops it before anything is timed.
func createObjects(tb testing.TB) objects {
	tb.Helper()
	dir, err := exec.CommandContext(tb.Context(), "go", "list", "-m", "-f", "{{.Dir}}", "sigs.k8s.io/gateway-api").Output()
	check(tb, err)
	crd := filepath.Join(strings.TrimSpace(string(dir)), "config/crd/standard/gateway.networking.k8s.io_httproutes.yaml")
	server, err := apiserver.Start(apiserver.Options{CRDPaths: []string{crd}, AddToScheme: []func(*runtime.Scheme) error{gatewayv1.Install}})
	check(tb, err)
	defer func() { check(tb, server.Stop()) }()

	deployment := read[appsv1.Deployment](tb, "deployment")
	statefulSet := &appsv1.StatefulSet{ObjectMeta: deployment.ObjectMeta, Spec: appsv1.StatefulSetSpec{
		ServiceName: "web", Selector: deployment.Spec.Selector, Template: deployment.Spec.Template,
		VolumeClaimTemplates: []corev1.PersistentVolumeClaim{{
			ObjectMeta: metav1.ObjectMeta{Name: "data"},
			Spec: corev1.PersistentVolumeClaimSpec{
				AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
				Resources:   corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}},
			},
		}},
	}}
	return objects{
		deployment:  create(tb, server.Client, deployment),
		statefulSet: create(tb, server.Client, statefulSet),
		service:     create(tb, server.Client, read[corev1.Service](tb, "service")),
		route:       create(tb, server.Client, read[gatewayv1.HTTPRoute](tb, "httproute")),
	}
}

// create leaves out managedFields, which only the alternatives would spend time on.
func create[T any, P interface {
	*T
	client.Object
}](tb testing.TB, c client.Client, desired P) pair[T] {
	tb.Helper()
	desired.SetNamespace("default")
	live := P(decodeAgain[T](tb, desired))
	check(tb, c.Create(tb.Context(), live))
	live.SetManagedFields(nil)
	return pair[T]{live: decodeAgain[T](tb, live), desired: decodeAgain[T](tb, desired)}
}

func read[T any](tb testing.TB, name string) *T {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name+".yaml"))
	check(tb, err)
	obj := new(T)
	check(tb, yaml.UnmarshalStrict(data, obj))
	return obj
}

// decodeAgain returns an equal object that shares not even its strings, so that no comparison can stop at a pointer.
func decodeAgain[T any](tb testing.TB, obj *T) *T {
	tb.Helper()
	data, err := json.Marshal(obj)
	check(tb, err)
	again := new(T)
	check(tb, json.Unmarshal(data, again))
	return again
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
