// Command demo runs the example operator against a local API server, and prints what it does.
package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/reconcilegen/reconcile-gen/examples/operator/api/v1alpha1"
	"github.com/reconcilegen/reconcile-gen/examples/operator/controller"
)

func main() {
	if err := run(ctrl.SetupSignalHandler(), os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, out io.Writer) (err error) {
	ctrl.SetLogger(logr.Discard())
	if err := v1alpha1.AddToScheme(clientgoscheme.Scheme); err != nil {
		return err
	}
	env, err := newEnvironment()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, env.Stop()) }()
	config, err := env.Start()
	if err != nil {
		return err
	}
	user, err := client.New(config, client.Options{})
	if err != nil {
		return err
	}

	if err := installPolicy(ctx, user, filepath.Join(env.CRDDirectoryPaths[0], "policy", "web.example.com_v1alpha1_sites.yaml")); err != nil {
		return err
	}

	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	s := &story{out: out, user: user}
	mgr, err := newManager(config, s)
	if err != nil {
		return err
	}
	stopped := make(chan error)
	go func() {
		err := mgr.Start(ctx)
		cancel()
		stopped <- err
	}()
	err = s.tell(ctx)
	cancel()
	return errors.Join(err, <-stopped)
}

// newEnvironment describes a kube-apiserver and etcd on loopback, with the operator's manifests.
func newEnvironment() (*envtest.Environment, error) {
	_, file, _, _ := runtime.Caller(0)
	operator := filepath.Dir(filepath.Dir(file))
	assets := os.Getenv("KUBEBUILDER_ASSETS")
	if assets == "" {
		fetch := exec.Command(filepath.Join(operator, "..", "..", "hack", "envtest-assets.sh"))
		fetch.Stderr = os.Stderr
		dir, err := fetch.Output()
		if err != nil {
			return nil, fmt.Errorf("fetching kube-apiserver and etcd: %w", err)
		}
		assets = strings.TrimSpace(string(dir))
	}
	manifests := filepath.Join(operator, "config")
	env := &envtest.Environment{
		BinaryAssetsDirectory:    assets,
		UseExistingCluster:       new(false),
		CRDDirectoryPaths:        []string{manifests},
		ErrorIfCRDPathMissing:    true,
		CRDInstallOptions:        envtest.CRDInstallOptions{MaxTime: time.Minute},
		ControlPlaneStartTimeout: 3 * time.Minute,
		ControlPlaneStopTimeout:  time.Minute,
	}
	env.ControlPlane.GetAPIServer().Configure().Set("advertise-address", "127.0.0.1").Set("endpoint-reconciler-type", "none")
	return env, nil
}

// installPolicy does what kubectl create -f would.
func installPolicy(ctx context.Context, c client.Client, path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	documents := yaml.NewYAMLToJSONDecoder(bytes.NewReader(text))
	for {
		obj := &unstructured.Unstructured{}
		if err := documents.Decode(obj); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := c.Create(ctx, obj); err != nil {
			return err
		}
	}
}

// newManager returns the operator, which reports its passes and its requests to the story.
func newManager(config *rest.Config, s *story) (ctrl.Manager, error) {
	config = rest.CopyConfig(config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return writeCounter{next, s} })
	mgr, err := ctrl.NewManager(config, ctrl.Options{Metrics: metricsserver.Options{BindAddress: "0"}})
	if err != nil {
		return nil, err
	}
	return mgr, (&controller.Reconciler{Report: s.report, Done: s.done}).Setup(mgr)
}

type writeCounter struct {
	next  http.RoundTripper
	story *story
}

func (c writeCounter) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.Method != http.MethodGet {
		c.story.writes.Add(1)
	}
	return c.next.RoundTrip(req)
}
