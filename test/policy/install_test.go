package policy

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/reconcilegen/reconcile-gen/generator"
	"github.com/reconcilegen/reconcile-gen/test/internal/apiserver"
	"github.com/reconcilegen/reconcile-gen/test/internal/policies"
	"github.com/reconcilegen/reconcile-gen/test/internal/workspace"
)

// TestANewerVersionReplacesThePolicy applies both as a GitOps tool would, which must find nothing that it did not send.
func TestANewerVersionReplacesThePolicy(t *testing.T) {
	w, s := workspace.New(t), policies.Start(t)
	s.Serve(t, schema.GroupVersionKind{Group: "example.test", Version: "v1", Kind: "Cache"}, "caches", "v2")
	apply := func(marked string) {
		t.Helper()
		for version, zone := range map[string]string{"v1": "Zone string", "v2": "// +reconcile:mutable\nZone string"} {
			markers := map[string]string{marked: "// +reconcile:policy\n"}[version]
			w.Write(version+"/types.go", "// +groupName=example.test\n"+kind(version, "Cache", markers, zone+"\nRack string"))
		}
		w.Run(w.Generator, "./v1", "./v2", "policyDir=policy")
		stream := w.Read("policy/example.test_" + marked + "_caches.yaml")
		for document := range strings.SplitSeq(stream, "\n---\n") {
			sent := &unstructured.Unstructured{}
			if err := yaml.Unmarshal([]byte(document), sent); err != nil {
				t.Fatal(err)
			}
			stored := sent.DeepCopy()
			if err := s.Client.Apply(t.Context(), client.ApplyConfigurationFromUnstructured(stored), client.FieldOwner("gitops")); err != nil {
				t.Fatal(err)
			}
			if stored.GetUID() == "" || !equality.Semantic.DeepEqual(stored.Object["spec"], sent.Object["spec"]) {
				t.Errorf("the server has %v\nwe wrote %v", stored.Object["spec"], sent.Object["spec"])
			}
		}
		s.AwaitPolicies(t)
	}
	apply("v1")
	o := create(t, s, `{apiVersion: example.test/v1, kind: Cache, Zone: a}`)
	o.patch("", `{Zone: b}`, "Zone: field is immutable")
	apply("v2")
	o.patch("", `{Zone: b}`, "")
	o.patch("", `{Rack: b}`, "Rack: field is immutable")
}

// BenchmarkInstall has an idle server compile each policy of testdata/large, in a dry run.
func BenchmarkInstall(b *testing.B) {
	dir, err := os.MkdirTemp("testdata", "install") // within the module, whose dependencies the package needs
	if err != nil {
		b.Fatal(err)
	}
	defer os.RemoveAll(dir)
	if err := os.CopyFS(dir, os.DirFS("testdata/large")); err != nil {
		b.Fatal(err)
	}
	if err := generator.Generate(generator.Options{Dir: dir, Patterns: []string{"."}, PolicyDir: "policy"}); err != nil {
		b.Fatal(err)
	}
	s := apiserver.New(b, apiserver.Options{})
	for _, plural := range []string{"fleets", "batches"} {
		source, err := os.ReadFile(filepath.Join(dir, "policy/large.example.test_v1_"+plural+".yaml"))
		if err != nil {
			b.Fatal(err)
		}
		b.Run(plural, func(b *testing.B) {
			policy := readPolicy(b, string(source))
			for b.Loop() {
				if err := s.Client.Create(b.Context(), policy.DeepCopy(), client.DryRunAll); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(len(source))/1000, "kB")
		})
	}
}
