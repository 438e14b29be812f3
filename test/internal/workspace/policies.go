package workspace

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/reconcilegen/reconcile-gen/test/internal/policies"
	"github.com/reconcilegen/reconcile-gen/test/internal/project"
)

// resource is a custom resource with the rules of a selected type: the type itself, or a new one whose spec it is.
type resource struct {
	pkg          Package
	typ          Type
	kind, plural string
	wrapped      bool
}

// Policies is the outcome of CheckPolicies.
type Policies struct {
	policies.Tally
	// Checked counts the types, and Without has the generator's reason for each that can have no policy.
	Checked int
	Without map[string]string
}

// CheckPolicies gives each selected type of the packages a policy, and holds that against ValidateUpdate on so many random updates.
func (w *Workspace) CheckPolicies(t *testing.T, packages []Package, rounds int) (outcome Policies) {
	t.Helper()
	outcome.Without = map[string]string{}
	var p program
	p.use("policies", project.Module+"/test/internal/policies")
	p.use("schema", "k8s.io/apimachinery/pkg/runtime/schema")
	var compare program
	for i, pkg := range packages {
		group, name := fmt.Sprintf("p%d.example.test", i), fmt.Sprint("p", i)
		resources := w.addPolicies(t, pkg, group, outcome.Without)
		if len(resources) > 0 {
			p.use(name, pkg.Path)
			fmt.Fprintf(&p.body, "dirs = append(dirs, %q)\n", filepath.Join(pkg.Dir, "policy"))
		}
		for _, r := range resources {
			gvk := fmt.Sprintf(`schema.GroupVersionKind{Group: %q, Version: "v1", Kind: %q}`, group, r.kind)
			typ, validate := name+"."+r.kind, fmt.Sprintf("func(a, b *%s.%s) field.ErrorList { return b.ValidateUpdate(a) }", name, r.kind)
			fmt.Fprintf(&p.body, "server.Serve(t, %s, %q)\n", gvk, r.plural)
			compare.subtest(pkg, r.typ, fmt.Sprintf("tally.Add(policies.Subject[%s]{Server: server, Kind: %s, Validate: %s}.Compare(t, "+
				"laws.Options[%[1]s]{Rounds: %[4]d, Words: %#[5]v, Numbers: []int64{3}}))", typ, gvk, validate, rounds, wordsOf(t, pkg)))
		}
		outcome.Checked += len(resources)
	}
	p.use("field", "k8s.io/apimachinery/pkg/util/validation/field")
	setUp := p.body.String()
	p.body.Reset()
	fmt.Fprintf(&p.body, "server := policies.Start(t)\nvar dirs []string\nvar tally policies.Tally\n%sserver.Install(t, dirs...)\n%stally.Save(t, `tally.json`)\n", setUp, &compare.body)
	w.run(t, &p, Unoptimised)
	if err := json.Unmarshal([]byte(read(t, filepath.Join(w.Dir, "checks/tally.json"))), &outcome.Tally); err != nil {
		t.Fatal(err)
	}
	return outcome
}

var (
	packageName = regexp.MustCompile(`(?m)^package (\w+)`)
	complaint   = regexp.MustCompile(`(?m)^.*(?:policy of|also holds in) (\w+).*$`)
	word        = regexp.MustCompile(`[\[="]([\w./-]{1,30})[\]",]`)
)

// addPolicies generates them for a package, less those that the generator refuses.
func (w *Workspace) addPolicies(t *testing.T, pkg Package, group string, refused map[string]string) (resources []resource) {
	sources := map[string]string{}
	for _, path := range goFiles(t, pkg.Dir) {
		if !strings.HasPrefix(filepath.Base(path), "zz_generated.reconcile") {
			sources[path] = read(t, path)
		}
	}
	for _, typ := range pkg.Types {
		r := resource{pkg: pkg, typ: typ, kind: typ.Name + "Kind", plural: strings.ToLower(typ.Name) + "kinds", wrapped: true}
		for _, source := range sources {
			if !typ.Alias && objectDecl(typ.Name).MatchString(source) {
				r.kind, r.wrapped = typ.Name, false
			}
		}
		resources = append(resources, r)
	}
	for len(resources) > 0 {
		writeResources(t, pkg, group, sources, resources)
		out, err := w.Command(w.Generator, pkg.Dir, "policyDir="+filepath.Join(pkg.Dir, "policy")).CombinedOutput()
		if err == nil {
			return resources
		}
		count := len(resources)
		for _, match := range complaint.FindAllStringSubmatch(string(out), -1) {
			resources = slices.DeleteFunc(resources, func(r resource) bool {
				if r.kind == match[1] {
					refused[filepath.Base(pkg.Dir)+"."+r.typ.Name] = match[0]
				}
				return r.kind == match[1]
			})
		}
		if len(resources) == count {
			t.Errorf("%s: %s", pkg.Path, out)
			return nil
		}
	}
	return nil
}

func objectDecl(name string) *regexp.Regexp {
	return regexp.MustCompile(`(?m)^type ` + name + ` struct \{\n\s*metav1.TypeMeta .*\n\s*metav1.ObjectMeta `)
}

func writeResources(t *testing.T, pkg Package, group string, sources map[string]string, resources []resource) {
	var name, wrappers string
	write := func(path, source string) {
		if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	marks := func(r resource) string {
		return "// +reconcile:policy\n// +kubebuilder:resource:path=" + r.plural + "\n"
	}
	for path, source := range sources {
		if !strings.Contains(source, "//go:build") {
			name = packageName.FindStringSubmatch(source)[1]
		}
		for _, r := range resources {
			if !r.wrapped {
				source = objectDecl(r.kind).ReplaceAllString(source, marks(r)+"$0")
			}
		}
		write(path, source)
	}
	for _, r := range resources {
		if r.wrapped {
			wrappers += fmt.Sprintf("\n// +reconcile:generate(only: \"ValidateUpdate\")\n%s%s"+
				"type %s struct {\n\tpolicymeta.TypeMeta `json:\",inline\"`\n\tpolicymeta.ObjectMeta `json:\"metadata\"`\n\tSpec %s `json:\"spec\"`\n}\n",
				marks(r), map[bool]string{true: "// +reconcile:mutable\n"}[r.typ.Alias], r.kind, r.typ.Name)
		}
	}
	write(filepath.Join(pkg.Dir, "resources.go"), fmt.Sprintf("// +groupName=%s\n// +versionName=v1\npackage %s\n\n"+
		"import policymeta %s\n\nvar _ policymeta.Time\n%s", group, name, strconv.Quote("k8s.io/apimachinery/pkg/apis/meta/v1"), wrappers))
}

// wordsOf returns what a package's markers and functions name, so that random objects have it too.
func wordsOf(t *testing.T, pkg Package) (words []string) {
	for _, path := range goFiles(t, pkg.Dir) {
		for line := range strings.Lines(read(t, path)) {
			if name := filepath.Base(path); !strings.HasPrefix(name, "zz_") && (strings.Contains(line, "[") && strings.Contains(line, "+reconcile:") || strings.Contains(line, "return ")) {
				line = regexp.MustCompile(`(when|func|messagef?|error): "[^"]*"`).ReplaceAllString(line, "")
				words = append(words, submatches(word, line)...)
			}
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}
