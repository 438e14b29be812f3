package protobuf

import (
	"math/rand/v2"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/reconcilegen/reconcile-gen/test/internal/laws"
	"github.com/reconcilegen/reconcile-gen/test/protobuf/kinds"
)

func TestOverlayTreatsAOneofAsAUnion(t *testing.T) {
	balancer := func(fields string) *kinds.DestinationRule {
		return decode[kinds.DestinationRule](t, "trafficPolicy: {loadBalancer: {"+fields+"}}")
	}
	for _, c := range []struct{ base, override, want, denied string }{
		{base: "simple: RANDOM, warmupDurationSecs: 1s", override: "consistentHash: {httpHeaderName: a}", want: "consistentHash: {httpHeaderName: a}, warmupDurationSecs: 1s"},
		{base: "consistentHash: {httpHeaderName: a}", override: "consistentHash: {maglev: {}}", want: "consistentHash: {httpHeaderName: a, maglev: {}}"},
		{base: "consistentHash: {useSourceIp: true}", override: "simple: RANDOM", want: "consistentHash: {useSourceIp: true}",
			denied: "spec.trafficPolicy.loadBalancer.consistentHash.useSourceIp"},
	} {
		base, denied := balancer(c.base), ""
		for _, err := range kinds.DestinationRuleOverlay(base, balancer(c.override)) {
			denied += err.Field
		}
		if denied != c.denied || !proto.Equal(&base.Spec, &balancer(c.want).Spec) {
			t.Errorf("%s onto %s gives %v, and denies %q", c.override, c.base, &base.Spec, denied)
		}
	}
}

func TestOverlayLaws(t *testing.T) {
	for round := range uint64(200) {
		random, base, override := source{rand.New(rand.NewPCG(2, round))}, &kinds.DestinationRule{}, &kinds.DestinationRule{}
		random.fill(base.Spec.ProtoReflect(), 6)
		random.fill(override.Spec.ProtoReflect(), 6)
		if err := laws.Overlay[kinds.DestinationRule](kinds.DestinationRuleOverlay).Verify(base, override); err != nil {
			t.Fatalf("round %d: %v", round, err)
		}
	}
}
