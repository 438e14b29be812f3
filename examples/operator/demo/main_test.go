package main

import (
	"strings"
	"testing"
)

func TestOperator(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), &out); err != nil {
		t.Fatalf("%v, after:\n%s", err, &out)
	}
	const want = `1. Create a Site
   ConfigMap created
   Deployment created
   Service created
   NetworkPolicy created
2. Reconcile it five more times
   quiet: the operator sent 0 writes
3. Someone edits the Deployment's image, and an autoscaler sets 4 replicas
   Deployment updated
     spec.template.spec.containers[name=web].image: "debug:7" -> "web:1"
   it now runs web:1 with 4 replicas
4. Change the Site's domain, which is frozen
   refused: admission webhook "sites.web.example.com" denied the request: Site.web.example.com "blog" is invalid: spec.domain: Forbidden: `
	if !strings.HasPrefix(out.String(), want) {
		t.Errorf("got:\n%s\nwant it to start with:\n%s", &out, want)
	}
}
