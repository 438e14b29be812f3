package policies

import (
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// The tests write each placeholder of a messagef as «{old}», so that a value can be told from the words round it.
var shownValue = regexp.MustCompile(`«(.*?)»`)

// sameWords reports whether a message has each error, and names no other path. It does not quote a key, and may be cut short.
func sameWords(errs field.ErrorList, message string) bool {
	if strings.HasSuffix(message, " ...") || slices.ContainsFunc(errs, func(err *field.Error) bool { return strings.Contains(err.Field, `"`) }) {
		return !strings.Contains(message, "resulted in error")
	}
	said := split(message)
	for _, err := range errs {
		want := err.Field + ": " + strings.Join(strings.FieldsFunc(err.Detail, func(r rune) bool { return r == '\r' || r == '\n' }), " ")
		if !strings.Contains("; "+message+"; ", "; "+want+"; ") && !slices.ContainsFunc(said, func(got string) bool { return sameError(want, got) }) {
			return false
		}
		message = strings.Trim(strings.ReplaceAll("; "+message+"; ", "; "+want+"; ", "; "), "; ")
	}
	for _, further := range split(message) { // ValidateUpdate gives one error for each path
		if further != "" && !slices.ContainsFunc(errs, func(err *field.Error) bool { return strings.HasPrefix(further, err.Field+": ") }) {
			return false
		}
	}
	return true
}

var oneError = regexp.MustCompile(`((?:«.*?»|.)*?); `)

func split(message string) (errs []string) {
	for _, match := range oneError.FindAllStringSubmatch(message+"; ", -1) {
		errs = append(errs, match[1])
	}
	return errs
}

func sameError(want, got string) bool {
	return shownValue.ReplaceAllString(want, "«»") == shownValue.ReplaceAllString(got, "«»") &&
		slices.EqualFunc(shownValue.FindAllStringSubmatch(want, -1), shownValue.FindAllStringSubmatch(got, -1),
			func(want, got []string) bool { return sameValue(want[1], got[1]) })
}

// sameValue allows for the differences that the manual lists, and for none in what is hidden or unset.
func sameValue(want, got string) bool {
	var a, b any
	switch {
	case want == got:
		return true
	case want == "<unset>" || got == "<unset>" || got == "<hidden>":
		return false
	case got == "{...}" || got == "[...]":
		return true
	case want == "<hidden>":
		return false
	case strings.Contains(want+got, "...") || strings.Contains(want, `\x`) || strings.Contains(want, `\U`):
		return true
	}
	return json.Unmarshal([]byte(want), &a) == nil && json.Unmarshal([]byte(got), &b) == nil && reflect.DeepEqual(canonical(a), canonical(b))
}

// canonical gives each quantity, duration and time in a JSON value one spelling.
func canonical(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for name := range value {
			value[name] = canonical(value[name])
		}
	case []any:
		for i := range value {
			value[i] = canonical(value[i])
		}
	case string:
		if at, err := time.Parse(time.RFC3339, value); err == nil {
			return at.UnixMicro()
		}
		if d, err := time.ParseDuration(value); err == nil && (strings.ContainsAny(value, "hs") || value == "0.5m") {
			return d
		}
		if q, err := resource.ParseQuantity(value); err == nil {
			return q.AsApproximateFloat64()
		}
	}
	return value
}
