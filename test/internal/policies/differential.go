package policies

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/test/internal/laws"
)

// smallestListLimit is the length up to which the manual says that any list stays within the server's cost limit.
const smallestListLimit = 15

// Tally counts the verdicts that the server and ValidateUpdate agreed on, and the updates of longer lists that cost too much.
type Tally struct{ Allowed, Refused, TooCostly int }

// Add adds another's counts.
func (tally *Tally) Add(other Tally) {
	*tally = Tally{tally.Allowed + other.Allowed, tally.Refused + other.Refused, tally.TooCostly + other.TooCostly}
}

// Save writes the counts to a file, for the test that runs this program.
func (tally *Tally) Save(t *testing.T, path string) {
	data, err := json.Marshal(tally)
	must(t, errors.Join(err, os.WriteFile(path, data, 0o600)))
}

// Compare sends random updates of a kind, and checks that the policy refuses those that validate does, in the same words.
// An update that is not valid for the CRD is left out.
func Compare[T any](t *testing.T, s Server, gvk schema.GroupVersionKind, validate func(oldObj, newObj *T) field.ErrorList, opts laws.Options[T]) (tally Tally) {
	t.Helper()
	namespace, faults := s.Namespace(t), 0
	for round := 0; round < opts.Rounds && faults < 2; round++ {
		random := rand.New(rand.NewPCG(opts.Seed, uint64(round)))
		before, after := laws.Pair(opts, round)
		stored, okBefore := document(before, random)
		sent, okAfter := document(after, random)
		if !okBefore || !okAfter {
			continue
		}
		for _, obj := range []*unstructured.Unstructured{stored, sent} {
			obj.SetGroupVersionKind(gvk)
			obj.SetNamespace(namespace)
			obj.SetName(fmt.Sprint("r", round))
		}
		if err := s.create(t, stored); apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) {
			continue
		} else if err != nil {
			t.Fatal(err)
		}
		if s.withStatus[gvk.Kind] { // an update leaves that as it is
			delete(sent.Object, "status")
		}
		sent.SetResourceVersion(stored.GetResourceVersion())
		sent.SetUID(stored.GetUID())
		sent.SetCreationTimestamp(stored.GetCreationTimestamp())
		oldObj, okBefore := decode[T](stored)
		newObj, okAfter := decode[T](sent)
		if !okBefore || !okAfter {
			continue
		}
		err := s.Client.Update(t.Context(), sent.DeepCopy(), client.DryRunAll)
		message, refused := Refusal(err)
		if !refused && (apierrors.IsInvalid(err) || apierrors.IsBadRequest(err)) {
			continue
		} else if !refused {
			must(t, err)
		}

		errs := validate(oldObj, newObj)
		switch {
		case strings.Contains(message, "cost limit exceeded") && max(longestList(stored.Object), longestList(sent.Object)) > smallestListLimit:
			tally.TooCostly++
		case refused != (len(errs) > 0) || !sameWords(errs, message):
			faults++
			stored.SetManagedFields(nil)
			t.Errorf("round %d: the policy says %q\nValidateUpdate says %q\nold: %s\nnew: %s", round, message, errs, text(stored), text(sent))
		case refused:
			tally.Refused++
		default:
			tally.Allowed++
		}
	}
	return tally
}

func longestList(value any) (longest int) {
	switch value := value.(type) {
	case map[string]any:
		for _, member := range value {
			longest = max(longest, longestList(member))
		}
	case []any:
		for _, item := range value {
			longest = max(longest, len(value), longestList(item))
		}
	}
	return longest
}

// sameWords reports whether a message has each error, and names no other path. It does not quote a key, and may be cut short.
func sameWords(errs field.ErrorList, message string) bool {
	if strings.HasSuffix(message, " ...") || slices.ContainsFunc(errs, func(err *field.Error) bool { return strings.Contains(err.Field, `"`) }) {
		return !strings.Contains(message, "resulted in error")
	}
	rest := "; " + message + "; "
	for _, err := range errs {
		said := "; " + err.Field + ": " + strings.Join(strings.FieldsFunc(err.Detail, func(r rune) bool { return r == '\r' || r == '\n' }), " ") + "; "
		if !strings.Contains(rest, said) {
			return false
		}
		rest = strings.ReplaceAll(rest, said, "; ")
	}
	for further := range strings.SplitSeq(rest, "; ") { // ValidateUpdate gives one error for each path
		if further != "" && !slices.ContainsFunc(errs, func(err *field.Error) bool { return strings.HasPrefix(further, err.Field+": ") }) {
			return false
		}
	}
	return true
}

// decode reads an object as a webhook would.
func decode[T any](obj *unstructured.Unstructured) (*T, bool) {
	typed := new(T)
	return typed, utiljson.Unmarshal([]byte(text(obj)), typed) == nil
}

func text(obj *unstructured.Unstructured) string {
	data, err := json.Marshal(obj.Object)
	if err != nil {
		return err.Error()
	}
	return string(data)
}
