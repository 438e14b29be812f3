package conformance

import (
	"fmt"
	"os"
	"sync"
	"testing"

	"github.com/reconcilegen/reconcile-gen/test/internal/apiserver"
)

// The servers start when a test first needs them, and stop after the last test.
var (
	started []*apiserver.Server

	startStock = sync.OnceValues(func() (*apiserver.Server, error) { return start(nil) })

	startExtended = sync.OnceValues(func() (*apiserver.Server, error) {
		stock, err := startStock()
		if err != nil {
			return nil, err
		}
		gates := "ImageVolume=true,MaxUnavailableStatefulSet=true"
		if stock.Minor >= 34 {
			gates += ",EnvFiles=true,DRADeviceTaints=true"
		}
		return start(map[string]string{"feature-gates": gates, "service-cluster-ip-range": "10.0.0.0/16,fd00::/112"})
	})
)

func start(flags map[string]string) (*apiserver.Server, error) {
	server, err := apiserver.Start(apiserver.Options{Flags: flags})
	if err == nil {
		started = append(started, server)
	}
	return server, err
}

func TestMain(m *testing.M) {
	status := m.Run()
	for _, server := range started {
		if err := server.Stop(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			status = 1
		}
	}
	os.Exit(status)
}

// stockServer has default feature gates and one IP family.
func stockServer(t *testing.T) *apiserver.Server {
	t.Helper()
	return must(startStock())(t)
}

// extendedServer is dual-stack, and has the feature gates switched on behind which a field is defaulted.
func extendedServer(t *testing.T) *apiserver.Server {
	t.Helper()
	return must(startExtended())(t)
}

// must turns a call's error into the end of a test: must(f())(t).
func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
