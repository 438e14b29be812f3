package history

import (
	"errors"
	"testing"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/reconcilegen/reconcile-gen/test/ensure/api"
	"github.com/reconcilegen/reconcile-gen/test/ensure/harness"
	"github.com/reconcilegen/reconcile-gen/test/internal/apiserver"
)

// cluster is what histories share.
type cluster struct {
	server               *apiserver.Server
	webhook              *harness.Server
	namespace, elsewhere string
	// controllers says that kube-controller-manager runs. Without it, the tests do its chores.
	controllers bool
}

var withWidgets = apiserver.Options{
	AddToScheme: []func(*runtime.Scheme) error{api.AddToScheme},
	CRDPaths:    []string{"../ensure/testdata/ensure.example.test_widgets.yaml"},
}

// newQuietCluster starts a server on which nothing happens but what a history does.
func newQuietCluster(t *testing.T) *cluster {
	server := apiserver.New(t, withWidgets)
	return &cluster{server: server, namespace: server.Namespace(t), elsewhere: server.Namespace(t)}
}

// newBusyCluster starts a server with a mutating webhook, kube-controller-manager and a StorageClass.
func newBusyCluster(t *testing.T) *cluster {
	server, err := harness.Start(t.Context(), withWidgets)
	if err != nil {
		t.Fatal(err)
	}
	stopWith(t, server.Stop)
	c := &cluster{server: server.Server, webhook: server, namespace: server.Namespace(t)}

	stop, err := server.StartControllers("garbage-collector-controller", "deployment-controller", "job-controller",
		"persistentvolume-binder-controller", "persistentvolumeclaim-protection-controller", "persistentvolume-protection-controller")
	switch {
	case errors.Is(err, apiserver.ErrNoControllerManager):
		t.Run("with controllers", func(t *testing.T) { t.Skipf("the histories are played without them: %v", err) })
	case err != nil:
		t.Fatal(err)
	default:
		c.controllers = true
		stopWith(t, stop)
	}
	class := &storagev1.StorageClass{
		ObjectMeta: metav1.ObjectMeta{Name: storageClass}, Provisioner: "kubernetes.io/no-provisioner",
		AllowVolumeExpansion: new(true), ReclaimPolicy: new(corev1.PersistentVolumeReclaimRetain),
	}
	if err := server.Client.Create(t.Context(), class); err != nil {
		t.Fatal(err)
	}
	return c
}

func stopWith(t *testing.T, stop func() error) {
	t.Cleanup(func() {
		if err := stop(); err != nil {
			t.Error(err)
		}
	})
}
