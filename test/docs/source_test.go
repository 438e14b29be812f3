package docs

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// imports are the packages that a snippet may use without importing them.
var imports = map[string]string{
	"admission":               "sigs.k8s.io/controller-runtime/pkg/webhook/admission",
	"admissionregistrationv1": "k8s.io/api/admissionregistration/v1",
	"apierrors":               "k8s.io/apimachinery/pkg/api/errors",
	"apiextensionsv1":         "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1",
	"appsv1":                  "k8s.io/api/apps/v1",
	"autoscalingv2":           "k8s.io/api/autoscaling/v2",
	"batchv1":                 "k8s.io/api/batch/v1",
	"builder":                 "sigs.k8s.io/controller-runtime/pkg/builder",
	"client":                  "sigs.k8s.io/controller-runtime/pkg/client",
	"context":                 "context",
	"controllerutil":          "sigs.k8s.io/controller-runtime/pkg/controller/controllerutil",
	"corev1":                  "k8s.io/api/core/v1",
	"corev1listers":           "k8s.io/client-go/listers/core/v1",
	"ctrl":                    "sigs.k8s.io/controller-runtime",
	"equality":                "k8s.io/apimachinery/pkg/api/equality",
	"errors":                  "errors",
	"event":                   "sigs.k8s.io/controller-runtime/pkg/event",
	"events":                  "k8s.io/client-go/tools/events",
	"fake":                    "sigs.k8s.io/controller-runtime/pkg/client/fake",
	"field":                   "k8s.io/apimachinery/pkg/util/validation/field",
	"fmt":                     "fmt",
	"gatewayv1":               "sigs.k8s.io/gateway-api/apis/v1",
	"hex":                     "encoding/hex",
	"intstr":                  "k8s.io/apimachinery/pkg/util/intstr",
	"istionetworkingv1":       "istio.io/client-go/pkg/apis/networking/v1",
	"kubernetes":              "k8s.io/client-go/kubernetes",
	"log":                     "sigs.k8s.io/controller-runtime/pkg/log",
	"maps":                    "maps",
	"mergo":                   "dario.cat/mergo",
	"meta":                    "k8s.io/apimachinery/pkg/api/meta",
	"metav1":                  "k8s.io/apimachinery/pkg/apis/meta/v1",
	"metrics":                 "sigs.k8s.io/controller-runtime/pkg/metrics",
	"monitoringv1":            "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/v1",
	"networkingv1":            "k8s.io/api/networking/v1",
	"predicate":               "sigs.k8s.io/controller-runtime/pkg/predicate",
	"prometheus":              "github.com/prometheus/client_golang/prometheus",
	"ptr":                     "k8s.io/utils/ptr",
	"rand":                    "crypto/rand",
	"randfill":                "sigs.k8s.io/randfill",
	"rbacv1":                  "k8s.io/api/rbac/v1",
	"reconcile":               "sigs.k8s.io/controller-runtime/pkg/reconcile",
	"reflect":                 "reflect",
	"resource":                "k8s.io/apimachinery/pkg/api/resource",
	"runtime":                 "k8s.io/apimachinery/pkg/runtime",
	"schema":                  "k8s.io/apimachinery/pkg/runtime/schema",
	"sha256":                  "crypto/sha256",
	"slices":                  "slices",
	"strings":                 "strings",
	"testing":                 "testing",
	"time":                    "time",
}

const scratchModule = "example.test/snippets"

var (
	packageClause = regexp.MustCompile(`(?m)^\s*package \w+$`)
	qualifier     = regexp.MustCompile(`(?:^|[^.\w])(\w+)\.[A-Z]`)
)

// source makes a Go file of a block. The code keeps its line numbers, so that errors point into the page.
// It may refer to the earlier packages of the page by name.
func (b block) source(earlier []string) string {
	if packageClause.MatchString(b.code) {
		return strings.Repeat("\n", b.line-1) + packageClause.ReplaceAllString(b.code, "package snippets")
	}
	before, after := "", ""
	switch {
	case b.directive == "fields":
		before, after = fmt.Sprintf("\n// +reconcile:generate\ntype Fields%d struct {", b.line), "}"
	case b.directive != "":
		before, after = "var _ = "+b.directive+" {", "panic(0) }"
	case !parses("package p\n" + b.code):
		before, after = "func _() {", "}"
	}
	used := map[string]bool{}
	for _, m := range qualifier.FindAllStringSubmatch(before+"\n"+b.code, -1) {
		path := imports[m[1]]
		if m[1] != b.group && slices.Contains(earlier, m[1]) {
			path = scratchModule + "/" + m[1]
		}
		if path != "" && !strings.Contains(b.code, `"`+path+`"`) {
			used[fmt.Sprintf("import %s %q; ", m[1], path)] = true
		}
	}
	head := "package snippets; " + strings.Join(slices.Sorted(maps.Keys(used)), "") + before
	return head + strings.Repeat("\n", max(1, b.line-1-strings.Count(head, "\n"))) + b.code + after + "\n"
}

func parses(source string) bool {
	_, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	return err == nil
}

// deepCopies stands in for controller-gen: it declares, for each whole object in the sources, the methods
// that make it a client.Object. Snippets are compiled and never run, so these need no bodies to speak of.
func deepCopies(sources []string) string {
	var out strings.Builder
	out.WriteString("//go:build !ignore_autogenerated\n\npackage snippets\n\nimport \"k8s.io/apimachinery/pkg/runtime\"\n\n")
	for _, source := range sources {
		file, _ := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution) // the compiler reports errors
		for node := range ast.Preorder(file) {
			spec, ok := node.(*ast.TypeSpec)
			if ok && strings.Contains(source[spec.Pos()-file.FileStart:min(int(spec.End()-file.FileStart), len(source))], "metav1.ObjectMeta") {
				fmt.Fprintf(&out, "func (*%[1]s) DeepCopy() *%[1]s { panic(0) }\nfunc (*%[1]s) DeepCopyObject() runtime.Object { panic(0) }\n", spec.Name)
			}
		}
	}
	return out.String()
}
