// Package apiserver starts a real kube-apiserver and etcd on loopback for tests. No controllers run
// unless a test starts them.
package apiserver

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/go-logr/logr"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/client-go/discovery"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	apiregistrationv1 "k8s.io/kube-aggregator/pkg/apis/apiregistration/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// Options say what a server has besides the built-in kinds and the default admission plugins.
type Options struct {
	// AddToScheme registers more types with the clients.
	AddToScheme []func(*runtime.Scheme) error
	// CRDPaths are files or directories of CustomResourceDefinitions to install.
	CRDPaths []string
	CRDs     []*apiextensionsv1.CustomResourceDefinition
	// Mutating and Validating are installed with each clientConfig.service.path turned into a loopback
	// URL, which ServeWebhooks answers.
	Mutating   []*admissionregistrationv1.MutatingWebhookConfiguration
	Validating []*admissionregistrationv1.ValidatingWebhookConfiguration
	// Flags are kube-apiserver flags, without their dashes.
	Flags map[string]string
}

// Server is a running API server.
type Server struct {
	// Config is an administrator's, with no rate limit and no printing of warnings.
	Config *rest.Config
	Scheme *runtime.Scheme
	// Client is uncached, and its writes are not counted.
	Client client.WithWatch
	// Minor is the 34 of version 1.34.
	Minor int
	// Webhooks has the address and the certificates at which the server expects webhooks.
	Webhooks *envtest.WebhookInstallOptions

	env *envtest.Environment
}

// New starts a server that stops with the test. Missing binaries fail the test.
func New(t testing.TB, opts Options) *Server {
	t.Helper()
	s, err := Start(opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Stop(); err != nil {
			t.Error(err)
		}
	})
	return s
}

// Start starts a server, which the caller must stop.
func Start(opts Options) (*Server, error) {
	log.SetLogger(logr.Discard()) // only the first call counts, so a caller's own logger stays
	assets, err := assetsDir()
	if err != nil {
		return nil, err
	}
	scheme, err := NewScheme(opts.AddToScheme...)
	if err != nil {
		return nil, err
	}
	env := &envtest.Environment{
		Scheme:                   scheme,
		BinaryAssetsDirectory:    assets,
		UseExistingCluster:       new(false),
		CRDDirectoryPaths:        opts.CRDPaths,
		CRDs:                     opts.CRDs,
		ErrorIfCRDPathMissing:    true,
		CRDInstallOptions:        envtest.CRDInstallOptions{MaxTime: time.Minute},
		ControlPlaneStartTimeout: 3 * time.Minute,
		ControlPlaneStopTimeout:  time.Minute,
		WebhookInstallOptions: envtest.WebhookInstallOptions{
			LocalServingHost:   "127.0.0.1",
			MutatingWebhooks:   opts.Mutating,
			ValidatingWebhooks: opts.Validating,
		},
	}
	flags := env.ControlPlane.GetAPIServer().Configure()
	flags.Disable("disable-admission-plugins") // envtest switches ServiceAccount off
	flags.Set("service-cluster-ip-range", "10.0.0.0/16")
	flags.Set("advertise-address", "127.0.0.1")
	flags.Set("endpoint-reconciler-type", "none") // the default refuses a loopback address
	for name, value := range opts.Flags {
		flags.Set(name, value)
	}

	s := &Server{Scheme: scheme, Webhooks: &env.WebhookInstallOptions, env: env}
	if err := s.start(); err != nil {
		return nil, errors.Join(fmt.Errorf("starting the API server from %s: %w", assets, err), env.Stop())
	}
	return s, nil
}

func (s *Server) start() error {
	config, err := s.env.Start()
	if err != nil {
		return err
	}
	s.Config = rest.CopyConfig(config)
	s.Config.QPS = -1
	s.Config.WarningHandlerWithContext = rest.NoWarnings{}
	if s.Client, err = client.NewWithWatch(s.Config, client.Options{Scheme: s.Scheme}); err != nil {
		return err
	}
	versions, err := discovery.NewDiscoveryClientForConfig(s.Config)
	if err != nil {
		return err
	}
	info, err := versions.ServerVersion()
	if err != nil {
		return err
	}
	parsed, err := version.ParseGeneric(info.GitVersion)
	if err != nil {
		return err
	}
	s.Minor = int(parsed.Minor())
	return nil
}

// Stop stops the server and removes its data.
func (s *Server) Stop() error {
	return s.env.Stop()
}

// WriteKubeconfig adds an administrator, and returns the path of a kubeconfig for another program. The file goes when
// the server stops.
func (s *Server) WriteKubeconfig(name string) (string, error) {
	user, err := s.env.AddUser(envtest.User{Name: name, Groups: []string{"system:masters"}}, nil)
	if err != nil {
		return "", err
	}
	kubeconfig, err := user.KubeConfig()
	if err != nil {
		return "", err
	}
	path := filepath.Join(s.env.ControlPlane.GetAPIServer().CertDir, name+".kubeconfig")
	return path, os.WriteFile(path, kubeconfig, 0o600)
}

// NewScheme returns a scheme of all built-in kinds, and of those that more adds.
func NewScheme(more ...func(*runtime.Scheme) error) (*runtime.Scheme, error) {
	builder := runtime.NewSchemeBuilder(
		clientgoscheme.AddToScheme, apiextensionsv1.AddToScheme, apiregistrationv1.AddToScheme)
	builder.Register(more...)
	scheme := runtime.NewScheme()
	return scheme, builder.AddToScheme(scheme)
}

// NewNamespace creates a namespace with the default ServiceAccount that a controller would give it.
func (s *Server) NewNamespace(ctx context.Context) (string, error) {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}
	if err := s.Client.Create(ctx, namespace); err != nil {
		return "", err
	}
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace.Name, Name: "default"}}
	return namespace.Name, s.Client.Create(ctx, account)
}

// Namespace is NewNamespace for a test.
func (s *Server) Namespace(t testing.TB) string {
	t.Helper()
	name, err := s.NewNamespace(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return name
}
