package apiserver

import (
	"errors"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

func TestCIMayNotSkipTheControllers(t *testing.T) {
	s := &Server{env: &envtest.Environment{BinaryAssetsDirectory: t.TempDir()}}
	for ci, maySkip := range map[string]bool{"": true, "true": false} {
		t.Setenv("CI", ci)
		if _, err := s.StartControllers(); err == nil || errors.Is(err, ErrNoControllerManager) != maySkip {
			t.Errorf("with CI=%s, the error is %v", ci, err)
		}
	}
}
