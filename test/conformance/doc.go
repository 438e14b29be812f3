// Package conformance proves the rules of the built-in kinds against a real API server.
package conformance
