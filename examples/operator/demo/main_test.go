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
   PriorityClass created
   Secret created
   ConfigMap created
   Deployment created
   Service created
   NetworkPolicy created
   Site status updated
     status.address: <unset> -> "blog.default.svc:8080"
2. Reconcile it five more times
   quiet: the operator sent 0 writes
   the generated password has 26 letters, and is still the first: true
3. Someone edits the Deployment's image, and an autoscaler sets 4 replicas
   Deployment updated
     spec.template.spec.containers[name=web].image: "debug:7" -> "web:1"
   it now runs web:1 with 4 replicas
4. Change the Site's domain, which is immutable
   refused: sites.web.example.com "blog" is forbidden: ValidatingAdmissionPolicy 'sites.web.example.com' with binding 'sites.web.example.com' denied request: spec.domain: field is immutable
5. A server comes up
   Site status updated
     status.conditions[type=Ready].status: "False" -> "True"
     status.conditions[type=Ready].reason: "NoServerIsUp" -> "Serving"
6. Stop isolating the Site
   NetworkPolicy pruned
   Site status updated
     status.conditions[type=Ready].observedGeneration: 1 -> 2
7. Delete the Site
   ConfigMap pruned
   Deployment pruned
   PriorityClass pruned
   Service pruned
`
	if out.String() != want {
		t.Errorf("got:\n%s\nwant:\n%s", &out, want)
	}
}
