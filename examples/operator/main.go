// Command operator runs the example operator against the cluster of the current kubeconfig.
// The command in the demo folder runs it against a local API server instead.
package main

//go:generate ../../bin/controller-gen object crd rbac:roleName=site-operator paths=./... output:crd:dir=config output:rbac:dir=config

import (
	"flag"
	"os"

	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/reconcilegen/reconcile-gen/examples/operator/api/v1alpha1"
	"github.com/reconcilegen/reconcile-gen/examples/operator/controller"
)

func main() {
	flag.Parse()
	ctrl.SetLogger(klog.Background())
	if err := run(); err != nil {
		ctrl.Log.Error(err, "The operator stopped")
		os.Exit(1)
	}
}

func run() error {
	config, err := ctrl.GetConfig()
	if err != nil {
		return err
	}
	if err := v1alpha1.AddToScheme(clientgoscheme.Scheme); err != nil {
		return err
	}
	mgr, err := ctrl.NewManager(config, ctrl.Options{Metrics: metricsserver.Options{BindAddress: "0"}})
	if err != nil {
		return err
	}
	if err := new(controller.Reconciler).Setup(mgr); err != nil {
		return err
	}
	return mgr.Start(ctrl.SetupSignalHandler())
}
