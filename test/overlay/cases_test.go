// Package overlay holds the generated overlays against strategic merge patch, and the table of unions against k8s.io/api.
package overlay

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/reconcilegen/reconcile-gen/test/internal/laws"
	"github.com/reconcilegen/reconcile-gen/test/overlay/kinds"
)

func decode[T any](t *testing.T, text string) *T {
	t.Helper()
	x := new(T)
	if err := yaml.UnmarshalStrict([]byte(text), x); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return x
}

// example has three YAML values that go into one frame. Where the override is denied, want is empty.
type example struct {
	name, base, override, want string
	denied                     []string
}

func try[T any](t *testing.T, overlay laws.Overlay[T], frame func(string) string, examples []example) {
	t.Helper()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			base, override, want := decode[T](t, frame(e.base)), decode[T](t, frame(e.override)), decode[T](t, frame(e.want))
			if e.denied != nil {
				want = laws.Clone(base)
			}
			if err := overlay.Verify(base, override); err != nil {
				t.Error(err)
			}
			var denied []string
			for _, err := range overlay(base, override) {
				denied = append(denied, err.Field)
			}
			if !slices.Equal(denied, e.denied) {
				t.Errorf("denied %q, want %q", denied, e.denied)
			}
			if diff := cmp.Diff(want, base); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func inSpec(fields string) string { return "spec: {" + fields + "}" }

func inContainer(fields string) string { return inSpec("containers: [{name: app, " + fields + "}]") }

func TestPodTemplate(t *testing.T) {
	try(t, kinds.PodTemplateOverlay, inSpec, []example{
		{name: "no containers", base: "containers: [{name: a}]", override: "hostname: h", want: "containers: [{name: a}], hostname: h"},
		{name: "empty stays", base: "nodeSelector: {a: b}, tolerations: [{key: a}], hostNetwork: true",
			override: "nodeSelector: {}, tolerations: [], hostNetwork: false", want: "nodeSelector: {a: b}, tolerations: [{key: a}], hostNetwork: true"},
		{name: "pointer to false", base: "enableServiceLinks: true", override: "enableServiceLinks: false", want: "enableServiceLinks: false"},
		{name: "new items first", base: "initContainers: [{name: a}, {name: b}]", override: "initContainers: [{name: c}]",
			want: "initContainers: [{name: c}, {name: a}, {name: b}]"},
		{name: "new item after a named one", base: "containers: [{name: a}, {name: b}]", override: "containers: [{name: b}, {name: c}]",
			want: "containers: [{name: a}, {name: b}, {name: c}]"},
		{name: "volume source", base: "volumes: [{name: v, emptyDir: {}}]", override: "volumes: [{name: v, persistentVolumeClaim: {claimName: c}}]",
			want: "volumes: [{name: v, persistentVolumeClaim: {claimName: c}}]"},
		{name: "spread constraint", base: "topologySpreadConstraints: [{topologyKey: z, maxSkew: 2, whenUnsatisfiable: ScheduleAnyway}]",
			override: "topologySpreadConstraints: [{topologyKey: z, whenUnsatisfiable: DoNotSchedule}]",
			want:     "topologySpreadConstraints: [{topologyKey: z, maxSkew: 2, whenUnsatisfiable: DoNotSchedule}]"},
	})
	try(t, kinds.PodTemplateOverlay, inContainer, []example{
		{name: "probe", base: "livenessProbe: {httpGet: {port: 80}, periodSeconds: 3}", override: "livenessProbe: {exec: {command: [a]}}",
			want: "livenessProbe: {exec: {command: [a]}, periodSeconds: 3}"},
		{name: "same handler", base: "livenessProbe: {httpGet: {port: 80}}", override: "livenessProbe: {httpGet: {path: /a}}",
			want: "livenessProbe: {httpGet: {port: 80, path: /a}}"},
		{name: "hook", base: "lifecycle: {preStop: {httpGet: {port: 80}}}", override: "lifecycle: {preStop: {exec: {}}}", want: "lifecycle: {preStop: {exec: {}}}"},
		{name: "variable", base: "env: [{name: A, value: a}]", override: "env: [{name: A, valueFrom: {fieldRef: {fieldPath: p}}}]",
			want: "env: [{name: A, valueFrom: {fieldRef: {fieldPath: p}}}]"},
		{name: "variable twice in the override", base: "env: [{name: A, value: a}]", override: "env: [{name: A, value: b}, {name: A, value: c}]",
			want: "env: [{name: A, value: c}]"},
		{name: "variable twice in both", base: "env: [{name: A, value: a}, {name: A, value: b}]", override: "env: [{name: A, value: c}, {name: A, value: d}]",
			want: "env: [{name: A, value: c}, {name: A, value: d}]"},
		{name: "selector", base: "securityContext: {seccompProfile: {type: Localhost, localhostProfile: p}}",
			override: "securityContext: {seccompProfile: {type: RuntimeDefault}}", want: "securityContext: {seccompProfile: {type: RuntimeDefault}}"},
		{name: "member without its selector", base: "securityContext: {seccompProfile: {type: Unconfined}}",
			override: "securityContext: {seccompProfile: {localhostProfile: p}}", want: "securityContext: {seccompProfile: {type: Localhost, localhostProfile: p}}"},
		{name: "port without protocol", base: "ports: [{name: dns, containerPort: 53, protocol: UDP}]", override: "ports: [{containerPort: 53, hostPort: 53}]",
			want: "ports: [{name: dns, containerPort: 53, protocol: UDP, hostPort: 53}]"},
		{name: "port on a second protocol", base: "ports: [{containerPort: 53}]", override: "ports: [{containerPort: 53, protocol: UDP}]",
			want: "ports: [{containerPort: 53, protocol: UDP}, {containerPort: 53}]"},
		{name: "port on both protocols", base: "ports: [{containerPort: 53, protocol: UDP}]",
			override: "ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}]", want: "ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}]"},
		{name: "named port changes protocol", base: "ports: [{name: dns, containerPort: 53}]", override: "ports: [{name: dns, containerPort: 53, protocol: UDP}]",
			want: "ports: [{name: dns, containerPort: 53, protocol: UDP}]"},
		{name: "one of two ports by name", base: "ports: [{name: t, containerPort: 53}, {name: u, containerPort: 53, protocol: UDP}]",
			override: "ports: [{name: u, containerPort: 53, hostPort: 1}]",
			want:     "ports: [{name: t, containerPort: 53}, {name: u, containerPort: 53, protocol: UDP, hostPort: 1}]"},
	})
}

func TestServiceAndStatefulSet(t *testing.T) {
	try(t, kinds.ServiceOverlay, inSpec, []example{
		{name: "target port stays", base: "ports: [{name: a, port: 80, targetPort: http}]", override: "ports: [{port: 80, nodePort: 30080}]",
			want: "ports: [{name: a, port: 80, targetPort: http, nodePort: 30080}]"},
		{name: "second protocol", base: "ports: [{name: t, port: 53}]", override: "ports: [{name: u, port: 53, protocol: UDP}]",
			want: "ports: [{name: u, port: 53, protocol: UDP}, {name: t, port: 53}]"},
		{name: "a port without a name cannot be a second", base: "ports: [{name: a, port: 53}]", override: "ports: [{port: 53, protocol: UDP}]",
			want: "ports: [{name: a, port: 53, protocol: UDP}]"},
	})
	try(t, kinds.StatefulSetOverlay, inSpec, []example{
		{name: "strategy", base: "updateStrategy: {rollingUpdate: {partition: 1}}", override: "updateStrategy: {type: OnDelete}", want: "updateStrategy: {type: OnDelete}"},
		{name: "no default", override: "updateStrategy: {rollingUpdate: {}}", want: "updateStrategy: {rollingUpdate: {}}"},
	})
}

func TestMarkers(t *testing.T) {
	const app = "spec.containers[name=app]."
	try(t, kinds.GuardedTemplateOverlay, inSpec, []example{
		{name: "append", base: "initContainers: [{name: a, env: [{name: A}, {name: B}]}]",
			override: "initContainers: [{name: b}, {name: a, env: [{name: C}, {name: B, value: b}, {name: A}]}]",
			want:     "initContainers: [{name: a, env: [{name: A}, {name: B, value: b}, {name: C}]}, {name: b}]"},
		{name: "append without keys", base: "tolerations: [{key: a}]", override: "tolerations: [{key: b}, {key: a}]", want: "tolerations: [{key: a}, {key: b}]"},
		{name: "replace", base: "nodeSelector: {a: b}", override: "nodeSelector: {c: d}", want: "nodeSelector: {c: d}"},
		{name: "replace with nothing", base: "nodeSelector: {a: b}", override: "nodeSelector: {}", want: "nodeSelector: {}"},
		{name: "nil replaces nothing", base: "nodeSelector: {a: b}", want: "nodeSelector: {a: b}"},
		{name: "the same value", base: "serviceAccountName: a", override: "serviceAccountName: a, hostname: h", want: "serviceAccountName: a, hostname: h"},
		{name: "all errors and no change", base: "serviceAccountName: a", override: "serviceAccountName: b, hostname: h, volumes: [{name: v, hostPath: {path: /}}]",
			denied: []string{"spec.volumes[name=v].hostPath", "spec.serviceAccountName"}},
		{name: "by the deprecated spelling", override: "serviceAccount: b", denied: []string{"spec.serviceAccount"}},
		{name: "in a new parent", override: "containers: [{name: b, securityContext: {privileged: true}}]",
			denied: []string{"spec.containers[name=b].securityContext.privileged"}},
		{name: "a new parent without it", override: "containers: [{name: b, image: i}]", want: "containers: [{name: b, image: i}]"},
		{name: "by a duplicate key", base: "containers: [{name: app, image: a}]", override: "containers: [{name: app, image: a}, {name: app, image: b}]",
			denied: []string{app + "image"}},
		{name: "by another member", base: "volumes: [{name: v, hostPath: {path: /}}]", override: "volumes: [{name: v, emptyDir: {}}]",
			denied: []string{"spec.volumes[name=v].hostPath"}},
		{name: "a whole item", override: "volumes: [{name: data}]", denied: []string{"spec.volumes[name=data]"}},
	})
	try(t, kinds.GuardedTemplateOverlay, inContainer, []example{
		{name: "by replacing a parent", base: "securityContext: {privileged: false}", override: "securityContext: {}",
			denied: []string{app + "securityContext.privileged"}},
		{name: "by replacing its list", base: "env: [{name: MODE, value: a}]", override: "env: []", denied: []string{app + "env[name=MODE].value"}},
		{name: "by a duplicate without it", base: "env: [{name: MODE, value: a}]", override: "env: [{name: MODE, value: a}, {name: MODE, valueFrom: {}}]",
			denied: []string{app + "env[name=MODE].value"}},
		{name: "a replacement that keeps it", base: "env: [{name: MODE, value: a}, {name: B}]", override: "env: [{name: MODE, value: a}]", want: "env: [{name: MODE, value: a}]"},
	})
	try(t, kinds.GuardedTemplateOverlay, func(labels string) string { return "metadata: {labels: {" + labels + "}}" }, []example{
		{name: "an empty value", override: `app: ""`, denied: []string{"metadata.labels[app]"}},
		{name: "another key", base: "app: a", override: "b: c", want: "app: a, b: c"},
	})
}

func TestNilOverride(t *testing.T) {
	base := decode[corev1.PodTemplateSpec](t, inSpec("hostname: h"))
	if errs := kinds.GuardedTemplateOverlay(base, nil); errs != nil || base.Spec.Hostname != "h" {
		t.Errorf("got %v and %v", errs, base)
	}
}

func TestLaws(t *testing.T) {
	laws.Overlay[corev1.PodTemplateSpec](kinds.GuardedTemplateOverlay).Check(t, laws.Options[corev1.PodTemplateSpec]{Words: []string{"app", "MODE", "data"}})
	laws.Overlay[corev1.Service](kinds.ServiceOverlay).Check(t, laws.Options[corev1.Service]{Words: []string{"UDP", "TCP"}})
	laws.Overlay[appsv1.StatefulSet](kinds.StatefulSetOverlay).Check(t, laws.Options[appsv1.StatefulSet]{})
}

// TestPortsSettle tries every short pair of lists of one number, where the pairing has the most to decide.
func TestPortsSettle(t *testing.T) {
	lists := [][]corev1.ServicePort{nil}
	var ports []corev1.ServicePort
	for _, name := range []string{"", "a", "b"} {
		for _, protocol := range []corev1.Protocol{"", corev1.ProtocolTCP, corev1.ProtocolUDP} {
			ports = append(ports, corev1.ServicePort{Name: name, Port: 53, Protocol: protocol})
		}
	}
	for _, first := range ports {
		lists = append(lists, []corev1.ServicePort{first})
		for _, second := range ports {
			second.NodePort = 30053
			lists = append(lists, []corev1.ServicePort{first, second})
		}
	}
	for _, base := range lists {
		for _, override := range lists {
			result, asked := &corev1.Service{Spec: corev1.ServiceSpec{Ports: base}}, &corev1.Service{Spec: corev1.ServiceSpec{Ports: override}}
			errs := kinds.ServiceOverlay(result, asked)
			once := result.Spec.Ports
			if errs = append(errs, kinds.ServiceOverlay(result, asked)...); errs != nil || !slices.Equal(once, result.Spec.Ports) {
				t.Fatalf("%v onto %v gives %v, then %v, and %v", override, base, once, result.Spec.Ports, errs)
			}
		}
	}
}
