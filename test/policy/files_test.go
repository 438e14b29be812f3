package policy

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/reconcilegen/reconcile-gen/test/internal/workspace"
)

func kind(pkg, name, markers, fields string) string {
	return "package " + pkg + "\n\nimport corev1 \"k8s.io/api/core/v1\"\nimport metav1 \"k8s.io/apimachinery/pkg/apis/meta/v1\"\n\n// +reconcile:generate\n" + markers +
		"type " + name + " struct {\nmetav1.TypeMeta `json:\",inline\"`\nmetav1.ObjectMeta `json:\"metadata\"`\n" + fields + "\n}\n"
}

func TestTheFolder(t *testing.T) {
	const marked, zone = "// +reconcile:policy\n", "Zone string"
	w := workspace.New(t)
	for _, pkg := range []string{"v1", "beta"} {
		w.Write(pkg+"/doc.go", "// +groupName=example.test\npackage "+pkg+"\n")
	}
	w.Write("v1/policy.go", kind("v1", "NetworkPolicy", marked, zone))
	w.Write("v1/mouse.go", kind("v1", "Mouse", marked+"// +kubebuilder:resource:shortName={a,b},path=\"mouses\"\n", zone))
	w.Write("beta/index.go", "// +versionName=v1beta1\n"+kind("beta", "Index", marked, zone))
	w.Write("config/policy/own.yaml", "kind: Own\n")

	run := func(status int, says string, args ...string) {
		t.Helper()
		cmd := w.Command(w.Generator, append(args, "policyDir=config/policy")...)
		if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != status || !strings.Contains(string(out), says) || says == "" && len(out) > 0 {
			t.Fatalf("%q ends with %d and prints %q, want %d and %q", args, cmd.ProcessState.ExitCode(), out, status, says)
		}
	}
	has := func(policies ...string) {
		t.Helper()
		var names []string
		for _, policy := range policies {
			names = append(names, "example.test_"+policy+".yaml")
		}
		listed := strings.Count(w.Read("config/policy/kustomization.yaml"), "- example.test_")
		paths, err := filepath.Glob(filepath.Join(w.Dir, "config/policy/*"))
		for i := range paths {
			paths[i] = filepath.Base(paths[i])
		}
		if err != nil || listed != len(names) || !slices.Equal(paths, append(names, "kustomization.yaml", "name-reference.conf", "own.yaml")) {
			t.Errorf("the folder has %q and lists %d, want %q; %v", paths, listed, names, err)
		}
	}
	run(1, "kustomization.yaml: missing", "--verify", "./v1", "./beta")
	run(0, "", "./v1", "./beta")
	run(0, "", "--verify", "./v1", "./beta")
	has("v1_mouses", "v1_networkpolicies", "v1beta1_indices")

	// A run for one package leaves the other's policies in force.
	w.Write("v1/mouse.go", kind("v1", "Mouse", "", zone))
	run(1, "example.test_v1_mouses.yaml: orphaned", "--verify", "./v1")
	run(0, "", "./v1")
	has("v1_networkpolicies", "v1beta1_indices")

	// Two versions of a kind would have policies of one name.
	w.Write("beta/policy.go", kind("beta", "NetworkPolicy", marked, zone))
	run(1, "this kind has a policy from", "./v1", "./beta")
	run(1, "this kind has the policy example.test_v1_networkpolicies.yaml", "./beta")
	w.Write("beta/policy.go", "package beta\n")

	before := w.Read("config/policy/example.test_v1_networkpolicies.yaml")
	w.Write("config/policy/example.test_v1_networkpolicies.yaml", strings.ReplaceAll(before, "\n", "\r\n"))
	run(0, "", "--verify", "./v1")
	w.Write("v1/policy.go", kind("v1", "NetworkPolicy", marked, zone+"\nRack string"))
	run(1, "example.test_v1_networkpolicies.yaml: stale", "--verify", "./v1")
	w.Write("v1/policy.go", kind("v1", "NetworkPolicy", marked, zone+"\nNext *NetworkPolicy"))
	run(1, "recursive", "./v1")
	has("v1_networkpolicies", "v1beta1_indices")

	w.Write("v1/policy.go", kind("v1", "NetworkPolicy", marked, zone))
	if err := os.RemoveAll(filepath.Join(w.Dir, "beta")); err != nil {
		t.Fatal(err)
	}
	run(0, "", "./v1")
	has("v1_networkpolicies")

	w.Write("config/policy/kustomization.yaml", "resources: [own.yaml]\n")
	run(1, "so it is not replaced", "./v1")
}

func TestNotices(t *testing.T) {
	const scale = "// +reconcile:policy\n// +kubebuilder:subresource:scale:specpath=.Replicas,statuspath=.Ready\n"
	var manyFields string
	for i := range 1500 {
		manyFields += fmt.Sprintf("Field%d string\n", i)
	}
	for _, c := range []struct{ markers, fields, want string }{
		{scale, "// +reconcile:unordered\nTags []string", "more than 500 items"},
		{scale, "// +reconcile:unordered\n// +kubebuilder:validation:MaxItems=501\nTags []string", "more than 500 items"},
		{scale, "// +reconcile:unordered\n// +kubebuilder:validation:MaxItems=500\nTags []string", ""},
		{scale, "// +reconcile:unordered\n// +reconcile:mutable\nTags []string\nInOrder []string", ""},
		{scale, "Pod corev1.PodSpec", "a list within this library's type has more than 400 items"},
		{scale, manyFields, "pass that --server-side"},
		{scale, "// +reconcile:mutable\nReplicas int32", "the policy refuses nothing"},
		{scale, "// +reconcile:mutable(when: \"early\")\nReplicas int32", `does not guard "Replicas" against the scale subresource`},
	} {
		w := workspace.New(t)
		w.Write("v1/types.go", "// +groupName=example.test\n"+kind("v1", "K", c.markers, c.fields)+"func early(a, _ *K) bool { return a.Generation < 2 }\n")
		out, err := w.Command(w.Generator, "./v1", "policyDir=policy").CombinedOutput()
		if err != nil || !strings.Contains(string(out), c.want) || c.want == "" && len(out) > 0 {
			t.Errorf("%.200q gives %q and %v, want %q", c.fields, out, err, c.want)
		}
	}
}
