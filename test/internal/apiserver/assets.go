package apiserver

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// assetsDir returns the directory of the server's binaries: KUBEBUILDER_ASSETS, or else what the
// repository's script fetches.
func assetsDir() (string, error) {
	if dir := os.Getenv("KUBEBUILDER_ASSETS"); dir != "" {
		return dir, nil
	}
	script, err := findUpwards(filepath.Join("hack", "envtest-assets.sh"))
	if err != nil {
		return "", fmt.Errorf("KUBEBUILDER_ASSETS is not set, and %w", err)
	}
	fetch := exec.Command(script)
	fetch.Stderr = os.Stderr
	out, err := fetch.Output()
	if err != nil {
		return "", fmt.Errorf("KUBEBUILDER_ASSETS is not set, and %s failed: %w", script, err)
	}
	return strings.TrimSpace(string(out)), nil
}

func findUpwards(name string) (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for {
		path := filepath.Join(dir, name)
		if _, err := os.Stat(path); err == nil {
			return path, nil
		}
		if dir == filepath.Dir(dir) {
			return "", errors.New("no parent directory has " + name)
		}
		dir = filepath.Dir(dir)
	}
}
