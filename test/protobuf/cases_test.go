package protobuf

import (
	"slices"
	"testing"

	networking "istio.io/api/networking/v1alpha3"
	"sigs.k8s.io/yaml"

	"github.com/reconcilegen/reconcile-gen/test/internal/laws"
	"github.com/reconcilegen/reconcile-gen/test/protobuf/kinds"
)

func decode[T any](t *testing.T, spec string) *T {
	t.Helper()
	obj := new(T)
	if err := yaml.Unmarshal([]byte("spec: {"+spec+"}"), obj); err != nil {
		t.Fatal(err)
	}
	return obj
}

func diffs[T any](t *testing.T, s laws.Subject[T], live, desired string, want ...string) {
	t.Helper()
	if got := s.Diff(decode[T](t, live), decode[T](t, desired)); !slices.Equal(got, want) {
		t.Errorf("from %s to %s:\n got %q\nwant %q", live, desired, got, want)
	}
}

func TestDiffsSpeakJSON(t *testing.T) {
	diffs(t, service, `http: [{match: [{uri: {exact: /a}}], timeout: 1s}]`, `http: [{match: [{uri: {prefix: ""}}], timeout: 90.5s}]`,
		`spec.http[0].match[0].uri.exact: "/a" -> <unset>`, `spec.http[0].match[0].uri.prefix: <unset> -> ""`, `spec.http[0].timeout: "1s" -> "90.5s"`)
	diffs(t, service, `http: [{retries: {}}]`, `http: [{retries: {retryRemoteLocalities: false}}, {corsPolicy: {maxAge: 1s}}]`,
		`spec.http[0].retries.retryRemoteLocalities: <unset> -> false`, `spec.http[1]: <unset> -> {"corsPolicy":{"maxAge":"1s"}}`)
	diffs(t, rule, `trafficPolicy: {loadBalancer: {simple: RANDOM}, tls: {}}`, `trafficPolicy: {loadBalancer: {simple: LEAST_REQUEST}, tls: {mode: MUTUAL}}`,
		`spec.trafficPolicy.loadBalancer.simple: "RANDOM" -> "LEAST_REQUEST"`, `spec.trafficPolicy.tls.mode: <unset> -> "MUTUAL"`)
	diffs(t, plugin, `pluginConfig: {a: [1, null]}`, `pluginConfig: {a: [1.0, null]}`)
	diffs(t, plugin, `pluginConfig: {a: 0}`, `pluginConfig: {a: false}`, `spec.pluginConfig: {"a":0} -> {"a":false}`)
}

func TestMarkersReachIntoMessages(t *testing.T) {
	diffs(t, canary, `hosts: [a, b], http: [{name: debug}, {name: a, route: [{destination: {host: a}, weight: 10}]}]`,
		`hosts: [b, a], http: [{name: a, route: [{destination: {host: a}, weight: 90}]}]`)
	diffs(t, canary, `http: [{name: a, timeout: 90s, retries: {attempts: 2, retryRemoteLocalities: false}, fault: {abort: {httpStatus: 503}, delay: {fixedDelay: 1s}}}]`,
		`http: [{name: a, fault: {delay: {}}}]`)
	diffs(t, canary, `http: [{name: a, headers: {request: {set: {authorization: a, b: a}}}}]`, `http: [{name: a, headers: {request: {set: {authorization: b, b: b}}}}]`,
		`spec.http[name=a].headers.request.set[authorization]: <hidden> -> <hidden>`, `spec.http[name=a].headers.request.set[b]: "a" -> "b"`)
	diffs(t, marked, `tracing: [{match: {mode: SERVER}}, {match: {mode: CLIENT}}], accessLogging: [{match: {mode: CLIENT}}]`, `accessLogging: [{match: {}}]`,
		`spec.tracing[match.mode=CLIENT]: {"match":{"mode":"CLIENT"}} -> <unset>`)

	var refused []string
	for _, err := range canary.Validate(decode[kinds.VirtualService](t, `hosts: [a, b], http: [{name: a, match: [{uri: {exact: /a}}]}]`),
		decode[kinds.VirtualService](t, `hosts: [a], http: [{name: a, match: [{uri: {prefix: /a}}]}]`)) {
		refused = append(refused, err.Field)
	}
	if want := []string{"spec.hosts", "spec.http[0].match[0].uri.exact"}; !slices.Equal(refused, want) {
		t.Errorf("refused %q, want %q", refused, want)
	}
}

func TestNilMessagesAreSentAsEmptyOnes(t *testing.T) {
	desired := &kinds.DestinationRule{Spec: networking.DestinationRule{
		Subsets: []*networking.Subset{nil},
		TrafficPolicy: &networking.TrafficPolicy{
			LoadBalancer: &networking.LoadBalancerSettings{LbPolicy: &networking.LoadBalancerSettings_ConsistentHash{}},
		},
	}}
	stored := decode[kinds.DestinationRule](t, `subsets: [{}], trafficPolicy: {loadBalancer: {consistentHash: {}}}`)
	if err := rule.Verify(stored, desired); err != nil || !rule.Equal(stored, desired) {
		t.Errorf("%v, and the diff %q", err, rule.Diff(stored, desired))
	}
}
