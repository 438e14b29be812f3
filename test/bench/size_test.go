package bench

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pmezard/go-difflib/difflib"

	"github.com/reconcilegen/reconcile-gen/test/internal/project"
)

const (
	reviewedFile = "zz_generated.reconcile.go"
	supportFile  = "zz_generated.reconcile_support.go"
)

func atMost(t *testing.T, what, text string, most int) {
	t.Helper()
	lines := strings.Count(text, "\n")
	if t.Logf("%s: %d lines", what, lines); lines > most {
		t.Errorf("%s has %d lines, want at most %d", what, lines, most)
	}
}

func TestDeploymentAndServiceStaySmall(t *testing.T) {
	const dir = "zz_generated_examples/workload/"
	checkout := project.Checkout(t)
	output := checkout.Read(dir+reviewedFile) + checkout.Read(dir+supportFile)
	atMost(t, "the output", output, 4250)
	for line := range strings.Lines(output) {
		if len(line) > 121 {
			t.Errorf("a line has %d bytes, want at most 120: %s", len(line)-1, line)
		}
	}
}

func TestAPackageWithOneConfigMapStaysSmall(t *testing.T) {
	reviewed, support := newScratch(t).generate(t, `package controller

import corev1 "k8s.io/api/core/v1"

// +reconcile:ensure
type ConfigMap = corev1.ConfigMap
`)
	atMost(t, "its own output", reviewed+support, 1500)
}

func TestTheReviewedFileIsShort(t *testing.T) {
	checkout := project.Checkout(t)
	atMost(t, "the Site's", checkout.Read("examples/operator/api/v1alpha1/"+reviewedFile), 200)
	atMost(t, "the controller's", checkout.Read("examples/operator/controller/"+reviewedFile), 500)

	const kinds = 19
	reviewed, _ := newScratch(t).generate(t, "// +reconcile:children\n"+checkout.Read("test/bench/testdata/kinds.go"))
	if ensured := strings.Count(reviewed, "\nfunc (e *Ensurer) Ensure"); ensured != kinds {
		t.Fatalf("%d kinds are ensured, want %d", ensured, kinds)
	}
	atMost(t, "that of 19 ensured kinds", reviewed, 1200)
}

const children = `package controller

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
)

// +reconcile:ensure
type Deployment = appsv1.Deployment

// +reconcile:ensure
type Service = corev1.Service
`

func TestOneMoreMarkerIsASmallDiff(t *testing.T) {
	checkout, s := project.Checkout(t), newScratch(t)
	// The comment stands for the file beside site.go that names the API.
	site := "// +groupName=web.example.com\n// +versionName=v1alpha1\n" + checkout.Read("examples/operator/api/v1alpha1/site.go")
	const wholeSpec = "\tSpec   SiteSpec"
	for _, c := range []struct{ source, above, marker, line string }{
		{site, "\tDomain string", "mutable", `spec.domain +mutable`},
		{site, "\tDomain string", "setOnce", `spec.domain +may be set once`},
		{site, "\tDomain string", "sensitive", `spec.domain +sensitive`},
		{site, "\tDomain string", "ignore", `spec.domain +ignored`},
		{site, "\tDomain string", "default=example.com", `spec.domain +default "example.com"`},
		{site, wholeSpec, "mutable", `spec +mutable`},
		{site, "\tPort int32", "growOnly", `spec.port +may only grow`},
		{site, "\tReplicas *int32", "preserve", `spec.replicas +preserved`},
		{site, "\tPages map", "noRemoveItem", `spec.pages +mutable; items cannot be removed`},
		{site, "type Site struct", `ignore("metadata.labels")`, `metadata.labels +ignored`},
		{children, "type Deployment =", `ignore("spec.template.spec.containers[*].resources")`, `resources +ignored`},
		{children, "type Deployment =", `preserve("spec.template.spec.containers")`, `containers +preserved`},
		{children, "type Deployment =", `preserve("spec.template.spec.containers[*].ports")`, `ports +preserved`},
		{children, "type Deployment =", `setOnce("spec.template.spec.containers")`, `containers +may be set once`},
		{children, "type Deployment =", `preserve("spec.replicas")=false`, `spec.replicas +not preserved`},
		{children, "type Deployment =", `immutable("spec.template.spec")`, `spec.template.spec +immutable`},
		{children, "type Deployment =", `unordered("spec.template.spec.tolerations")`, `tolerations +any order`},
		{children, "type Service =", `default("spec.type")=NodePort`, `spec.type +default "NodePort"`},
	} {
		t.Run(c.marker, func(t *testing.T) {
			before, _ := s.generate(t, c.source)
			after, _ := s.generate(t, strings.Replace(c.source, c.above, "// +reconcile:"+c.marker+"\n"+c.above, 1))
			changed, most := changedLines(before, after), 20
			if c.above == wholeSpec {
				most = 6 * 4 // a marker on a whole struct changes the code of each field, and this one has six
			}
			if t.Logf("%d lines", changed); changed > most {
				t.Errorf("%d lines changed, want at most %d", changed, most)
			}
			if !regexp.MustCompile(`(?m)^//\t.*` + c.line).MatchString(after) {
				t.Errorf("no doc comment says %q:\n%s", c.line, after)
			}
		})
	}
}

func TestNoHelperIsNumbered(t *testing.T) {
	checkout := project.Checkout(t)
	declaration := regexp.MustCompile(`(?m)^(?:func|var) (zz\w+)`)
	for _, dir := range []string{"zz_generated_examples/builtin/", "test/conformance/overrides/", "examples/api/v1/"} {
		declared := map[string]bool{}
		for _, match := range declaration.FindAllStringSubmatch(checkout.Read(dir+reviewedFile)+checkout.Read(dir+supportFile), -1) {
			declared[match[1]] = true
		}
		if len(declared) == 0 {
			t.Errorf("%s has no helpers", dir)
		}
		for name := range declared {
			if stem := strings.TrimRight(name, "0123456789_"); stem != name && declared[stem] {
				t.Errorf("%s: %s does not say how it differs from %s", dir, name, stem)
			}
		}
	}
}

// scratch generates for a file of its own, in a module with the requirements of the examples.
type scratch struct {
	*project.Project
	generator string
}

func newScratch(t *testing.T) scratch {
	t.Helper()
	checkout, s := project.Checkout(t), scratch{project.New(t), project.Generator(t)}
	s.Write("go.mod", checkout.Read("zz_generated_examples/go.mod"))
	s.Write("go.sum", checkout.Read("zz_generated_examples/go.sum"))
	return s
}

func (s scratch) generate(t *testing.T, source string) (reviewed, support string) {
	t.Helper()
	p := s.With(t)
	p.Write("types.go", source)
	p.Run(s.generator, "policyDir=policy")
	return p.Read(reviewedFile), p.Read(supportFile)
}

const growingTypes = `package api

// +reconcile:generate
type Root struct {
	Name  string
	Count *int32
	Own   Item
	// +reconcile:mutable
	Free *Item
	// +reconcile:listKey=ID
	Items []Item
}

type Item struct {
	ID string
	NEW
}
`

func TestOneMoreFieldIsASmallDiff(t *testing.T) {
	s := newScratch(t)
	generate := func(t *testing.T, field string) string {
		t.Helper()
		reviewed, support := s.generate(t, strings.Replace(growingTypes, "NEW", field, 1))
		return reviewed + support
	}
	declarations := regexp.MustCompile(`(?m)^func \w+`)
	before := generate(t, "")
	for _, field := range []string{"Extra string", "Extra bool", "Extra *int32"} {
		t.Run(field, func(t *testing.T) {
			after := generate(t, field)
			if changed := changedLines(before, after); changed == 0 || changed > 10 {
				t.Errorf("%d lines changed, want 1 to 10", changed)
			}
			if was, is := declarations.FindAllString(before, -1), declarations.FindAllString(after, -1); !slices.Equal(was, is) {
				t.Errorf("the functions changed from\n%v to\n%v", was, is)
			}
		})
	}
}

// changedLines counts the lines that a diff would remove or add, so one that moves counts too.
func changedLines(before, after string) (count int) {
	for _, op := range difflib.NewMatcherWithJunk(difflib.SplitLines(before), difflib.SplitLines(after), false, nil).GetOpCodes() {
		if op.Tag != 'e' {
			count += op.I2 - op.I1 + op.J2 - op.J1
		}
	}
	return count
}
