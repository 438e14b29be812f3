//go:build slow

package install

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/test/internal/policies"
	"github.com/reconcilegen/reconcile-gen/test/internal/project"
)

// TestTutorial follows docs/tutorial.md and docs/policy.md in a new kubebuilder project, with their own commands and code.
func TestTutorial(t *testing.T) {
	checkout, p, bin := project.Checkout(t), project.New(t), t.TempDir()
	tutorial := checkout.Read("docs/tutorial.md")
	block := func(language string, n int) string {
		t.Helper()
		found := regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(tutorial, -1)
		if n >= len(found) {
			t.Fatalf("the tutorial has only %d %s blocks", len(found), language)
		}
		return found[n][1]
	}
	// edit replaces what matches pattern, and adds imports.
	edit := func(name, pattern, replacement string, imports ...string) {
		t.Helper()
		text, re := p.Read(name), regexp.MustCompile("(?ms)"+pattern)
		if !re.MatchString(text) {
			t.Fatalf("%s has nothing like %q", name, pattern)
		}
		text = strings.Replace(re.ReplaceAllLiteralString(text, replacement), "import (", "import (\n"+strings.Join(imports, "\n"), 1)
		p.Write(name, text)
	}

	p.Env = append(p.Env, "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	p.Run("env", "GOBIN="+bin, "go", "install", "sigs.k8s.io/kubebuilder/v4@v4.16.0")
	p.Run("sh", "-ec", block("sh", 0))
	checkout.Run("env", "GOBIN="+bin, "sh", "-ec", block("sh", 1))

	edit("Makefile", `^generate: .*?\n\n`, block("make", 0)+"\n"+block("make", 1)+"\n")
	status := "\ntype CacheStatus struct{}\n"
	edit("api/v1/cache_types.go", `^type CacheSpec .*^type Cache struct .*?^}\n`, block("go", 0)+status, `"k8s.io/apimachinery/pkg/api/resource"`)
	p.Run("make", "generate")
	if got := p.Run("sh", "-ec", block("sh", 2)); !strings.Contains(got, "memory") {
		t.Errorf("explain prints\n%s", got)
	}

	edit("internal/webhook/v1/cache_webhook.go", `^func \(v \*CacheValidator\) ValidateUpdate.*?^}\n`, block("go", 1),
		`apierrors "k8s.io/apimachinery/pkg/api/errors"`, `"k8s.io/apimachinery/pkg/runtime/schema"`)
	const controller = "internal/controller/cache_controller.go"
	edit(controller, `^// CacheReconciler reconciles.*`, block("go", 2))
	edit(controller, `^\tlogf "[^\n]*\n`, "",
		`appsv1 "k8s.io/api/apps/v1"`, `corev1 "k8s.io/api/core/v1"`, `metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"`)
	p.Run("go", "mod", "tidy")
	p.Run("make", "build")
	p.Run("make", "verify")

	if _, err := os.Stat(filepath.Join(p.Dir, "bin/manager")); err != nil {
		t.Error(err)
	}
	for _, name := range []string{"zz_generated.reconcile.go", "internal/reconcilegen/zz_generated.doc.go"} {
		if !strings.Contains(p.Read("internal/controller/"+name), "Licensed under the Apache License") {
			t.Errorf("%s lacks the project's licence header", name)
		}
	}

	// From here on it is docs/policy.md.
	edit("api/v1/cache_types.go", `^// \+reconcile:generate\n`, "// +reconcile:generate\n// +reconcile:policy\n")
	edit("Makefile", `^\treconcile-gen `, "\treconcile-gen policyDir=config/policy ")
	tutorial = checkout.Read("docs/policy.md")
	edit("config/default/kustomization.yaml", `^resources:\n`, "resources:\n"+block("yaml", 0))
	p.Run("make", "generate", "manifests", "kustomize", "verify")
	p.Run("env", "GOBIN="+bin, "go", "install", "sigs.k8s.io/kustomize/kustomize/v5@v5.4.2")
	refusal := strings.ReplaceAll(strings.TrimSpace(block("text", 0)), "demo-", filepath.Base(p.Dir)+"-") // the prefix is the folder's name
	for _, kustomize := range []string{filepath.Join(p.Dir, "bin/kustomize"), filepath.Join(bin, "kustomize")} {
		if err := updateZone(t, p.Run(kustomize, "build", "config/default")); err == nil || !strings.Contains(err.Error(), refusal) {
			t.Errorf("with %s, the update gives %v", kustomize, err)
		}
	}
	edit("config/default/kustomization.yaml", `^patches:\n`, block("yaml", 2))
	if err := updateZone(t, p.Run(filepath.Join(p.Dir, "bin/kustomize"), "build", "config/default")); err != nil {
		t.Errorf("in Warn mode, the update gives %v", err)
	}
}

// updateZone applies the CRD and the policy among some manifests to a new server, and changes an immutable field.
func updateZone(t *testing.T, manifests string) error {
	s := policies.Start(t)
	applied := 0
	for document := range strings.SplitSeq(manifests, "\n---\n") {
		if regexp.MustCompile(`(?m)^kind: (CustomResourceDefinition|ValidatingAdmissionPolicy(Binding)?)$`).MatchString(document) {
			s.Apply(t, document)
			applied++
		}
	}
	if applied != 3 {
		t.Fatalf("found %d objects in\n%s", applied, manifests)
	}
	s.AwaitPolicies(t)
	cache := &unstructured.Unstructured{}
	if err := cache.UnmarshalJSON([]byte(`{"apiVersion": "db.example.com/v1", "kind": "Cache", "metadata": {"name": "a", "namespace": "default"},
		"spec": {"zone": "a", "image": "a", "memory": "2Gi"}}`)); err != nil {
		t.Fatal(err)
	}
	s.Create(t, cache)
	return s.Client.Patch(t.Context(), cache, client.RawPatch(types.MergePatchType, []byte(`{"spec": {"zone": "b", "image": "b", "memory": "1Gi"}}`)))
}
