package apiserver

import (
	"net/http"
	"sync/atomic"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Requests counts a client's HTTP requests, whether or not they succeed. It is safe for concurrent use.
type Requests struct {
	reads, writes, dryRuns atomic.Int64
}

// Reads is the number of GET requests so far.
func (r *Requests) Reads() int { return int(r.reads.Load()) }

// Writes is the number of other requests so far, dry runs included.
func (r *Requests) Writes() int { return int(r.writes.Load()) }

// Stores is the number of writes that were no dry runs.
func (r *Requests) Stores() int { return r.Writes() - int(r.dryRuns.Load()) }

// CountingConfig returns a config whose requests are counted, for a manager or a cache.
func (s *Server) CountingConfig() (*rest.Config, *Requests) {
	requests := &Requests{}
	config := rest.CopyConfig(s.Config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return countingTransport{next, requests}
	})
	return config, requests
}

// CountingClient returns an uncached client whose requests are counted. Discovery is not.
func (s *Server) CountingClient() (client.WithWatch, *Requests, error) {
	config, requests := s.CountingConfig()
	c, err := client.NewWithWatch(config, client.Options{Scheme: s.Scheme, Mapper: s.Client.RESTMapper()})
	return c, requests, err
}

type countingTransport struct {
	next     http.RoundTripper
	requests *Requests
}

func (t countingTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.Method == http.MethodGet {
		t.requests.reads.Add(1)
	} else {
		t.requests.writes.Add(1)
	}
	if req.URL.Query().Has("dryRun") {
		t.requests.dryRuns.Add(1)
	}
	return t.next.RoundTrip(req)
}
