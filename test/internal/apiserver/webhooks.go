package apiserver

import (
	"crypto/tls"
	"net"
	"net/http"
	"path/filepath"
	"strconv"
	"time"
)

// ServeWebhooks serves handler where the webhooks of Options point, until stop is called. The port is
// open when it returns.
func (s *Server) ServeWebhooks(handler http.Handler) (stop func(), err error) {
	dir := s.Webhooks.LocalServingCertDir
	cert, err := tls.LoadX509KeyPair(filepath.Join(dir, "tls.crt"), filepath.Join(dir, "tls.key"))
	if err != nil {
		return nil, err
	}
	config := &tls.Config{Certificates: []tls.Certificate{cert}, MinVersion: tls.VersionTLS12}
	listener, err := tls.Listen("tcp", s.webhookAddress(), config)
	if err != nil {
		return nil, err
	}
	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }() // returns when the server is closed
	return func() { _ = server.Close() }, nil
}

// WebhookURL returns the URL of a path under ServeWebhooks, for a configuration that is created later.
// Its CA bundle is Webhooks.LocalServingCAData.
func (s *Server) WebhookURL(path string) string {
	return "https://" + s.webhookAddress() + path
}

func (s *Server) webhookAddress() string {
	return net.JoinHostPort(s.Webhooks.LocalServingHost, strconv.Itoa(s.Webhooks.LocalServingPort))
}
