package conformance

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

// removals returns an edit for each field, key and item of a document, which takes it out.
func removals(doc cases.Document) []cases.Edits {
	var edits []cases.Edits
	walkDocument(doc, func(pointer string, _ cases.Value) {
		edits = append(edits, cases.Edits{pointer: nil})
	})
	return edits
}

// alterations returns an edit for each leaf of a document, which gives it another value, and one for each
// longer list, which reverses it.
func alterations(doc cases.Document) []cases.Edits {
	var edits []cases.Edits
	walkDocument(doc, func(pointer string, value cases.Value) {
		switch v := value.(type) {
		case bool:
			edits = append(edits, cases.Edits{pointer: !v})
		case float64:
			edits = append(edits, cases.Edits{pointer: v + 1})
		case string:
			edits = append(edits, cases.Edits{pointer: anotherString(v)})
		case []cases.Value:
			if len(v) > 1 {
				reversed := slices.Clone(v)
				slices.Reverse(reversed)
				edits = append(edits, cases.Edits{pointer: reversed})
			}
		}
	})
	return edits
}

// otherWords has, for a word from a closed set, another from that set.
var otherWords = map[string]string{
	"UDP": "SCTP", "HTTPS": "HTTP", "Never": "Always", "OnFailure": "Never", "Default": "ClusterFirst",
	"FallbackToLogsOnError": "File", "RuntimeDefault": "Unconfined", "NoExecute": "NoSchedule",
	"In": "NotIn", "NotIn": "In", "Exists": "DoesNotExist", "DoNotSchedule": "ScheduleAnyway",
	"Directory": "File", "Block": "Filesystem", "ReadWriteOnce": "ReadWriteMany", "Parallel": "OrderedReady",
	"Delete": "Retain", "Retain": "Delete", "Forbid": "Replace", "Ignore": "Fail", "FailJob": "Count",
	"False": "True", "Failed": "TerminatingOrFailed", "Indexed": "NonIndexed", "NonIndexed": "Indexed",
	"Local": "Cluster", "ClientIP": "None", "LoadBalancer": "NodePort", "NodePort": "LoadBalancer",
	"SingleStack": "PreferDualStack", "RequireDualStack": "PreferDualStack", "NotTerminating": "Terminating",
	"Prefix": "Exact", "Exact": "Equivalent", "Namespaced": "Cluster", "CREATE": "UPDATE", "IfNeeded": "Never",
	"NoneOnDryRun": "None", "Deny": "Allow", "Min": "Max", "Disabled": "Max", "Pods": "Percent",
	"AlwaysAllow": "IfHealthyBudget", "WaitForFirstConsumer": "Immediate", "File": "None",
	"User": "Group", "Group": "User", "true": "false", "UTC": "Etc/GMT", "YQ==": "Yg==",
}

// anotherString returns a string of the same sort, which is often valid in the same place.
func anotherString(s string) string {
	if other, ok := otherWords[s]; ok {
		return other
	}
	if i := strings.LastIndexAny(s, "0123456789"); i >= 0 && s[i] != '9' {
		return s[:i] + string(s[i]+1) + s[i+1:]
	}
	return s + "x"
}

// walkDocument visits everything in a document but what identifies the object.
func walkDocument(doc cases.Document, visit func(pointer string, value cases.Value)) {
	escape := strings.NewReplacer("~", "~0", "/", "~1")
	var walk func(pointer string, value cases.Value)
	walk = func(pointer string, value cases.Value) {
		if !slices.Contains([]string{"", "/apiVersion", "/kind", "/metadata", "/metadata/name"}, pointer) {
			visit(pointer, value)
		}
		switch v := value.(type) {
		case map[string]cases.Value:
			for _, key := range slices.Sorted(maps.Keys(v)) {
				walk(pointer+"/"+escape.Replace(key), v[key])
			}
		case []cases.Value:
			for i, item := range v {
				walk(pointer+"/"+strconv.Itoa(i), item)
			}
		}
	}
	walk("", map[string]cases.Value(doc))
}

// variant returns the fixture's object after edits, or nil if its Go type cannot hold them.
func (s *stage) variant(t *testing.T, edits cases.Edits) client.Object {
	obj, err := must(edits.Apply(s.Object))(t).Object(s.server.Scheme)
	if err != nil {
		return nil
	}
	return s.place(t, obj)
}

// differences lists the places at which two JSON values differ.
func differences(pointer string, a, b cases.Value) []string {
	var lines []string
	mapA, isMapA := a.(map[string]cases.Value)
	mapB, isMapB := b.(map[string]cases.Value)
	listA, isListA := a.([]cases.Value)
	listB, isListB := b.([]cases.Value)
	switch {
	case isMapA && isMapB:
		keys := maps.Clone(mapA)
		maps.Copy(keys, mapB)
		for _, key := range slices.Sorted(maps.Keys(keys)) {
			lines = append(lines, differences(pointer+"/"+key, mapA[key], mapB[key])...)
		}
	case isListA && isListB && len(listA) == len(listB):
		for i := range listA {
			lines = append(lines, differences(pointer+"/"+strconv.Itoa(i), listA[i], listB[i])...)
		}
	case fmt.Sprintf("%#v", a) != fmt.Sprintf("%#v", b):
		lines = append(lines, fmt.Sprintf("%s: %v, not %v", pointer, a, b))
	}
	return lines
}
