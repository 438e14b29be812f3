package kinds

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/reconcilegen/reconcile-gen/test/ensure/api"
)

// TickingWidget has values that differ on every pass.
//
// +reconcile:ensure
// +reconcile:status
// +reconcile:volatile("metadata.annotations[checked]")
// +reconcile:volatile("spec.ports[*].note")
// +reconcile:volatile("spec.zone")
// +reconcile:volatile("status.conditions[*].message")
type TickingWidget = api.Widget

// +reconcile:ensure
// +reconcile:status
// +reconcile:prune=false
// +reconcile:volatile("status.conditions[*].lastHeartbeatTime")
type Node = corev1.Node

// CaselessWidget has values with several spellings.
//
// +reconcile:ensure
// +reconcile:normalize("spec.members[*].name", func: "lowerCase")
// +reconcile:normalize("spec.tags[*]", func: "lowerCase")
// +reconcile:normalize("spec.zone", func: "lowerCase")
// +reconcile:normalize("spec.rules", func: "byHost")
type CaselessWidget = api.Widget

// CaselessCounter has a status whose keys have several spellings.
//
// +reconcile:ensure
// +reconcile:status
// +reconcile:normalize("status.parents[*].name", func: "lowerCase")
type CaselessCounter = api.Counter

func lowerCase(text string) string { return strings.ToLower(text) }

func byHost(rules []api.Rule) []api.Rule {
	return slices.SortedStableFunc(slices.Values(rules), func(a, b api.Rule) int { return strings.Compare(a.Host, b.Host) })
}
