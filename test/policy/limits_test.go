package policy

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/reconcilegen/reconcile-gen/test/internal/policies"
	"github.com/reconcilegen/reconcile-gen/test/internal/project"
	"github.com/reconcilegen/reconcile-gen/test/internal/workspace"
)

// TestWhatTheManualStates has controller-gen make the CRD.
func TestWhatTheManualStates(t *testing.T) {
	w := workspace.New(t)
	if err := os.CopyFS(w.Dir, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	w.Run(filepath.Join(project.Checkout(t).Dir, "bin/controller-gen"), "crd", "paths=./api/...", "output:crd:dir=crd")
	w.Run(w.Generator, "paths=./api/...", "policyDir=policy")
	s := policies.Start(t, filepath.Join(w.Dir, "crd"))
	s.Install(t, filepath.Join(w.Dir, "policy"))
	proxy := func(t *testing.T, spec string) object {
		return create(t, s, `{apiVersion: limits.example.test/v1, kind: Proxy, spec: {`+spec+`}}`)
	}

	t.Run("scale", func(t *testing.T) {
		o := proxy(t, `replicas: 2`)
		o.patch("scale", `{spec: {replicas: 3}}`, "")
		o.patch("scale", `{spec: {replicas: 2}}`, "spec.replicas: may only grow")
		o.patch("scale", `{spec: {replicas: 0}}`, "spec.replicas: may only grow")
	})
	t.Run("another version", func(t *testing.T) {
		create(t, s, `{apiVersion: limits.example.test/v2, kind: Proxy, spec: {replicas: 2}}`).patch("", `{spec: {replicas: 1}}`, "spec.replicas: may only grow")
	})
	t.Run("left to a webhook", func(t *testing.T) {
		if got := w.Run(w.Generator, "explain", "./api/v1", "Proxy", "--path", "spec.big"); !strings.Contains(got, "left out of the policy") {
			t.Errorf("explain prints\n%s", got)
		}
		for file, comment := range map[string]string{"api/v1/zz_generated.reconcile.go": "//\t%s\n", "policy/limits.example.test_v1_proxies.yaml": "#   %q\n"} {
			for _, path := range []string{"spec.big", "spec.notes[free]", "spec.keyed[*].free"} {
				if !strings.Contains(w.Read(file), fmt.Sprintf(comment, path)) {
					t.Errorf("%s does not name %s", file, path)
				}
			}
		}
		o := proxy(t, `big: 1, notes: {fixed: a}, keyed: [{name: a, free: a}]`)
		o.patch("", `{spec: {big: 2, notes: {free: a}, keyed: [{name: a, free: b}]}}`, "")
		o.patch("", `{spec: {notes: {free: b, fixed: b}}}`, "spec.notes: field is immutable")
	})
	t.Run("text", func(t *testing.T) {
		o := proxy(t, `byName: {"a\nb": {name: a}}`)
		o.patch("", `{spec: {x-worded: a}}`, `spec.x-worded: 100% "frozen": it's # {a} \n $x second line - é`)
		o.patch("", `{spec: {byName: {"a\nb": {name: b}}}}`, "spec.byName[a b].name: field is immutable")
	})
	t.Run("values", func(t *testing.T) {
		const copied = "kubectl.kubernetes.io/last-applied-configuration"
		o := proxy(t, `shown: {name: a, token: a, each: {a: a, `+copied+`: a}}`)
		for change, want := range map[string]string{
			`null`:            ": from <hidden> to <unset>",
			`{name: "b\"\n"}`: `.name: from "a" to "b\"\n"`,
			`{name: ` + strings.Repeat("b", 81) + `}`: `.name: from "a" to "` + strings.Repeat("b", 80) + `"...`,
			`{token: b}`:                    ".token: from <hidden> to <hidden>",
			`{pins: [a]}`:                   ".pins: from <unset> to <hidden>",
			`{labels: {c: a, b: b}}`:        `.labels: from <unset> to {"b":"b","c":"a"}`,
			`{labels: {` + copied + `: a}}`: ".labels: from <unset> to <hidden>",
			`{each: {a: b}}`:                `.each[a]: not "b"`,
			`{each: {` + copied + `: b}}`:   ".each[" + copied + "]: not <hidden>",
		} {
			o.patch("", "{spec: {shown: "+change+"}}", "spec.shown"+want)
		}
	})
	t.Run("null", func(t *testing.T) {
		o := proxy(t, `nullable: a`)
		o.Object["spec"] = map[string]any{"nullable": nil}
		if got, _ := policies.Refusal(s.Client.Update(t.Context(), o.Unstructured)); got != "spec.nullable: cannot be removed once set" {
			t.Errorf("got %q", got)
		}
	})
	t.Run("a long message", func(t *testing.T) {
		got := proxy(t, "keyed: "+items(400, 400, false)).try("", "{spec: {keyed: "+strings.ReplaceAll(items(400, 400, false), "size: ", "size: 1")+"}}")
		if !strings.HasPrefix(got, "spec.keyed[0].size: field is immutable; ") || !strings.HasSuffix(got, " ...") {
			t.Errorf("got %.200q", got)
		}
	})

	for _, c := range []struct {
		name, before, after string
		// mayFail says that the update is allowed, but beyond what the manual promises.
		mayFail bool
	}{
		{"5,000 in order", "keyed: " + items(5000, 5000, false), "keyed: " + items(5001, 5001, false), false},
		{"800 reordered", "keyed: " + items(800, 800, false), "keyed: " + items(800, 800, true), false},
		{"1,100 reordered", "keyed: " + items(1100, 1100, false), "keyed: " + items(1100, 1100, true), true},
		{"500 with two keys", "keyed: " + items(500, 2, false), "keyed: " + items(500, 2, true), false},
		{"500 nested", "groups: [{keyed: " + items(500, 500, false) + "}]", "groups: [{keyed: " + items(500, 500, true) + "}]", false},
		{"400 nested with two keys", "groups: [{keyed: " + items(400, 2, false) + "}]", "groups: [{keyed: " + items(400, 2, true) + "}]", false},
		{"5,000 in order in a table", "large: {keyed: " + items(5000, 5000, false) + "}", "large: {keyed: " + items(5001, 5001, false) + "}", false},
		{"500 in a table", "large: {keyed: " + items(500, 500, false) + "}", "large: {keyed: " + items(500, 500, true) + "}", false},
		{"400 with two keys in a table", "large: {keyed: " + items(400, 2, false) + "}", "large: {keyed: " + items(400, 2, true) + "}", false},
		{"15 without a normal form", "sets: " + sets(15, "a, b"), "sets: " + sets(15, "b, a"), false},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := proxy(t, c.before).try("", "{spec: {"+c.after+"}}"); got != "" && (!c.mayFail || !strings.Contains(got, "cost")) {
				t.Errorf("got %.300q", got)
			}
		})
	}
}

func sets(n int, tags string) string {
	list := make([]string, n)
	for i := range list {
		list[i] = fmt.Sprintf("{tags: [%s, t%d]}", tags, i)
	}
	return "[" + strings.Join(list, ", ") + "]"
}

// items writes a list of n items whose keys are long, and recur after so many.
func items(n, distinct int, shuffled bool) string {
	list := make([]string, n)
	for i := range list {
		list[i] = fmt.Sprintf("{name: %060d-a, size: %d}", i%distinct, i)
	}
	if shuffled { // those with one key keep their order
		order := rand.New(rand.NewPCG(1, 0)).Perm(distinct)
		slices.SortStableFunc(list, func(a, b string) int { return order[keyOf(a)] - order[keyOf(b)] })
	}
	return "[" + strings.Join(list, ", ") + "]"
}

func keyOf(item string) (key int) {
	_, _ = fmt.Sscanf(item, "{name: %d", &key)
	return key
}
