package released

import (
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reconcilegen/reconcile-gen/test/ensure/harness"
	"github.com/reconcilegen/reconcile-gen/test/internal/apiserver"
	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

// withChildren is the release that added Children and the status write.
var withChildren = release{
	commit: "4ae0f68",
	steps: []step{
		{"controller/controller.go", "NewEnsurer(c) }", `NewEnsurer(c, WithManager("shops"), WithFormerManager("")) }`},
		{"controller/controller.go", "children.Ensure(ctx, desired)", "children.Ensure(ctx, desired, WithAdoption())"},
		mark("Secret", "+reconcile:prune"),
		showConfigMaps,
	},
}

// cluster is a server for the release's operator. A webhook gives each new Deployment a sidecar and a mirror's image.
type cluster struct {
	*harness.Server
	kubeconfig string
}

func newCluster(t *testing.T) cluster {
	server, err := harness.Start(t.Context(), apiserver.Options{CRDPaths: []string{"testdata/4ae0f68/sites.yaml"}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := server.Stop(); err != nil {
			t.Error(err)
		}
	})
	kubeconfig, err := server.WriteKubeconfig("operator")
	if err != nil {
		t.Fatal(err)
	}
	return cluster{server, kubeconfig}
}

func (s cluster) operate(c checkout, command, namespace string) string {
	c.Env = append(c.Env, "KUBECONFIG="+s.kubeconfig)
	return c.goRun("operator", command, namespace)
}

// install lets an operator create its objects in a new namespace, and returns that.
func (s cluster) install(c checkout) string {
	namespace := s.Namespace(c.t)
	mutation := cases.Edits{
		"/spec/template/spec/containers/0/image": "mirror/web:1",
		"/spec/template/spec/containers/1":       map[string]cases.Value{"name": "proxy", "image": "proxy:1"},
	}
	for _, name := range []string{"blog-server", "shop-server"} {
		s.SetRule(&appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}, mutation.Rule(cases.AtCreation))
	}
	c.expect("install", s.operate(c, "install", namespace))
	return namespace
}

// TestAnOperatorTakesOverItsObjects has the release's own code write the objects, with their records, child labels and
// managedFields. The upgraded operator must then do with them exactly what the release would.
func TestAnOperatorTakesOverItsObjects(t *testing.T) {
	s, released := newCluster(t), withChildren.asReleased(t)
	released.expect("resume", s.operate(released, "resume", s.install(released)))
	withChildren.eachUpgrade(t, func(c checkout) {
		c.expect("resume", s.operate(c, "resume", s.install(released.in(c.t))))
		s.install(c)
	})

	t.Run("without the steps nothing is lost", func(t *testing.T) {
		c := withChildren.checkOut(t)
		c.generateAll()
		printed := s.operate(c, "resume", s.install(released.in(t)))
		for _, want := range []string{
			"writes: 0\n", "blog-news: pruned", "blog-server keeps its pods: true", "shop-server keeps its pods: true",
			"WithManager", "ConfigMap shop-news", "WithAdoption()", "ConfigMap blog-about map[] []",
		} {
			if !strings.Contains(printed, want) {
				t.Errorf("the operator does not print %q:\n%s", want, printed)
			}
		}
	})
}
