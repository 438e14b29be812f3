package protobuf

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/reconcilegen/reconcile-gen/test/protobuf/kinds"
)

func TestChangesAndHashesFollowProtobufsEquality(t *testing.T) {
	eachPair(t, rule, func(r *kinds.DestinationRule) proto.Message { return &r.Spec }, func(live, desired *kinds.DestinationRule, equal bool) bool {
		return (kinds.DestinationRuleChanges(live, desired).Fields == nil) == equal &&
			(kinds.DestinationRuleHashSpec(live) == kinds.DestinationRuleHashSpec(desired)) == equal
	})
	eachPair(t, plugin, pluginSpec, func(live, desired *kinds.WasmPlugin, equal bool) bool {
		return (kinds.WasmPluginChanges(live, desired).Fields == nil) == equal && (kinds.WasmPluginHashSpec(live) == kinds.WasmPluginHashSpec(desired)) == equal
	})
}

func TestAClassInsideAOneof(t *testing.T) {
	live := decode[kinds.DestinationRule](t, "trafficPolicy: {loadBalancer: {simple: RANDOM}}")
	desired := decode[kinds.DestinationRule](t, "trafficPolicy: {loadBalancer: {consistentHash: {httpCookie: {ttl: 1.5s}}}}")
	changes := kinds.DestinationRuleChanges(live, desired)
	if got := fmt.Sprint(changes.Cookie, changes.Select, changes.Other, changes.Mask()); got !=
		"true false true [spec.trafficPolicy.loadBalancer.consistentHash spec.trafficPolicy.loadBalancer.simple]" {
		t.Errorf("the changes are %s", got)
	}
	for encoding, got := range map[string]string{
		"d4:specd13:trafficPolicyd12:loadBalancerd6:simplei2eeeee": kinds.DestinationRuleHashSpec(live),
		"de": kinds.DestinationRuleHashCookie(live),
		"d4:specd13:trafficPolicyd12:loadBalancerd14:consistentHashd10:httpCookied3:ttlli1ei500000000eeeeeeee": kinds.DestinationRuleHashCookie(desired),
	} {
		if sum := sha256.Sum256([]byte(encoding)); got != hex.EncodeToString(sum[:16]) {
			t.Errorf("%s is not the hash of %s", got, encoding)
		}
	}
}
