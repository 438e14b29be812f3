package apiserver

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// ErrNoControllerManager says that the server's binaries came without one, as those of setup-envtest do.
// A test may then skip what needs it. In CI it may not, so there StartControllers returns a different error.
var ErrNoControllerManager = errors.New("kube-controller-manager is not beside kube-apiserver")

// StartControllers runs kube-controller-manager with the named controllers until stop is called. It serves no port.
func (s *Server) StartControllers(names ...string) (stop func() error, err error) {
	binary := filepath.Join(s.env.BinaryAssetsDirectory, "kube-controller-manager")
	if _, err := os.Stat(binary); err != nil && os.Getenv("CI") == "true" {
		return nil, fmt.Errorf("CI needs kube-controller-manager, which hack/envtest-assets.sh fetches with micromamba: %w", err)
	} else if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoControllerManager, err)
	}
	path, err := s.WriteKubeconfig("controllers")
	if err != nil {
		return nil, err
	}
	manager := exec.Command(binary, "--kubeconfig="+path, "--controllers="+strings.Join(names, ","), "--leader-elect=false",
		"--secure-port=0", "--kube-api-qps=500", "--kube-api-burst=500", "--pvclaimbinder-sync-period=1s",
		"--flex-volume-plugin-dir="+filepath.Join(filepath.Dir(path), "volume-plugins"))
	if err := manager.Start(); err != nil {
		return nil, err
	}
	return func() error {
		err := manager.Process.Kill()
		_ = manager.Wait() // it reports the kill
		return err
	}, nil
}
