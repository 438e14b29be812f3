// Package protobuf tests the functions for protobuf messages against protobuf's own equality, and on a real API server.
package protobuf

import (
	"math/rand/v2"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/reconcilegen/reconcile-gen/test/internal/laws"
	"github.com/reconcilegen/reconcile-gen/test/protobuf/kinds"
)

const rounds = 1000

// eachPair checks the laws on seeded pairs of objects, of which most differ in one field or in none, and then visits them.
func eachPair[T any](t *testing.T, s laws.Subject[T], spec func(*T) proto.Message, visit func(live, desired *T, equal bool) bool) {
	t.Helper()
	equals := 0
	for round := range uint64(rounds) {
		random, live, desired := source{rand.New(rand.NewPCG(1, round))}, new(T), new(T)
		random.fill(spec(live).ProtoReflect(), 6)
		if round%10 == 0 {
			random.fill(spec(desired).ProtoReflect(), 6)
		} else {
			proto.Merge(spec(desired), spec(live))
			s.CheckAllocations(t, live, desired)
			random.mutate(spec(desired))
		}
		equal := proto.Equal(spec(live), spec(desired))
		if err := s.Verify(live, desired); err != nil || !visit(laws.Clone(live), desired, equal) {
			t.Fatalf("round %d: %v; protobuf finds them equal: %t\nlive:    %v\ndesired: %v", round, err, equal, spec(live), spec(desired))
		}
		if equal {
			equals++
		}
	}
	if equals < rounds/10 || equals > rounds*7/10 {
		t.Errorf("%d of %d pairs were equal", equals, rounds)
	}
}

func agrees[T any](t *testing.T, s laws.Subject[T], spec func(*T) proto.Message) {
	t.Helper()
	eachPair(t, s, spec, func(live, desired *T, equal bool) bool {
		return s.Equal(live, desired) == equal && s.Merge(live, desired) != equal && proto.Equal(spec(live), spec(desired))
	})
}

func serviceSpec(s *kinds.VirtualService) proto.Message { return &s.Spec }

func pluginSpec(p *kinds.WasmPlugin) proto.Message { return &p.Spec }

func telemetrySpec(t *kinds.Telemetry) proto.Message { return &t.Spec }

var (
	service = laws.Alias(kinds.VirtualServiceEqualSpec, kinds.VirtualServiceMergeInto, kinds.VirtualServiceDiffSpec, kinds.VirtualServiceValidateUpdate)
	canary  = laws.Alias(kinds.CanaryServiceEqualSpec, kinds.CanaryServiceMergeInto, kinds.CanaryServiceDiffSpec, kinds.CanaryServiceValidateUpdate)
	rule    = laws.Alias(kinds.DestinationRuleEqualSpec, kinds.DestinationRuleMergeInto, kinds.DestinationRuleDiffSpec, kinds.DestinationRuleValidateUpdate)
	plugin  = laws.Alias(kinds.WasmPluginEqualSpec, kinds.WasmPluginMergeInto, kinds.WasmPluginDiffSpec, kinds.WasmPluginValidateUpdate)
	marked  = laws.Alias(kinds.MarkedTelemetryEqualSpec, kinds.MarkedTelemetryMergeInto, kinds.MarkedTelemetryDiffSpec, kinds.MarkedTelemetryValidateUpdate)
)

func TestEqualityIsProtobufs(t *testing.T) {
	agrees(t, service, serviceSpec)
	agrees(t, rule, func(r *kinds.DestinationRule) proto.Message { return &r.Spec })
	agrees(t, plugin, pluginSpec)
	agrees(t, laws.Alias(kinds.TelemetryEqualSpec, kinds.TelemetryMergeInto, kinds.TelemetryDiffSpec, kinds.TelemetryValidateUpdate), telemetrySpec)
}

func TestEveryChangeOfAFrozenMessageIsRefused(t *testing.T) {
	s := laws.Alias(kinds.FrozenPluginEqualSpec, kinds.FrozenPluginMergeInto, kinds.FrozenPluginDiffSpec, kinds.FrozenPluginValidateUpdate)
	eachPair(t, s, pluginSpec, func(oldObj, newObj *kinds.WasmPlugin, equal bool) bool {
		return (s.Validate(oldObj, newObj) == nil) == equal
	})
}

func TestLawsHoldUnderMarkers(t *testing.T) {
	eachPair(t, canary, serviceSpec, func(live, desired *kinds.VirtualService, equal bool) bool {
		return !equal || canary.Equal(live, desired)
	})
	eachPair(t, marked, telemetrySpec, func(live, desired *kinds.Telemetry, equal bool) bool { return !equal || marked.Equal(live, desired) })
}
