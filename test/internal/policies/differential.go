package policies

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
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

// Subject is a kind with a policy on a server.
type Subject[T any] struct {
	Server   Server
	Kind     schema.GroupVersionKind
	Validate func(oldObj, newObj *T) field.ErrorList
	// Prepare, if it is set, edits each random pair.
	Prepare func(oldObj, newObj *T)
}

// trial sends updates, and checks that the policy refuses those that Validate does, in the same words. An update that is
// not valid for the CRD is left out.
type trial[T any] struct {
	Subject[T]
	Tally
	t         *testing.T
	namespace string
	faults    int
}

// Compare tries random updates.
func (s Subject[T]) Compare(t *testing.T, opts laws.Options[T]) Tally {
	t.Helper()
	trial := &trial[T]{Subject: s, t: t, namespace: s.Server.Namespace(t)}
	for round := 0; round < opts.Rounds && trial.faults < 2; round++ {
		random := rand.New(rand.NewPCG(opts.Seed, uint64(round)))
		before, after := laws.Pair(opts, round)
		if s.Prepare != nil {
			s.Prepare(before, after)
		}
		if stored := trial.store(fmt.Sprint("r", round), before, random); stored != nil {
			trial.update(stored, after, random)
		}
	}
	return trial.Tally
}

// CompareEachField stores an object in which all is set, and changes or clears one in every so many of its parts.
func (s Subject[T]) CompareEachField(t *testing.T, every int) Tally {
	t.Helper()
	trial, filled, random := &trial[T]{Subject: s, t: t, namespace: s.Server.Namespace(t)}, laws.Filled[T](), rand.New(rand.NewPCG(1, 1))
	stored := trial.store("filled", filled, random)
	if stored == nil {
		t.Fatal("the server does not take the object")
	}
	for i, site := range laws.Sites(reflect.ValueOf(filled))[1:] {
		if i%every != 0 || trial.faults >= 2 || !site.IsCovered() {
			continue
		}
		edited := site.Cleared()
		if site.IsLeaf() && random.IntN(3) > 0 {
			edited = site.WithTarget(laws.Another(site.Target))
		}
		trial.update(stored, edited.Interface().(*T), random)
	}
	return trial.Tally
}

// store returns nil for an object that cannot be created.
func (c *trial[T]) store(name string, obj *T, random *rand.Rand) *unstructured.Unstructured {
	stored, ok := document(obj, random)
	if !ok {
		return nil
	}
	stored.SetGroupVersionKind(c.Kind)
	stored.SetNamespace(c.namespace)
	stored.SetName(name)
	err := c.Server.create(c.t, stored)
	if apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) {
		return nil
	}
	must(c.t, err)
	return stored
}

func (c *trial[T]) update(stored *unstructured.Unstructured, obj *T, random *rand.Rand) {
	c.t.Helper()
	sent, ok := document(obj, random)
	if !ok {
		return
	}
	if c.Server.withStatus[c.Kind.Kind] { // an update leaves that as it is
		delete(sent.Object, "status")
	}
	sent.SetGroupVersionKind(c.Kind)
	sent.SetNamespace(c.namespace)
	sent.SetName(stored.GetName())
	sent.SetResourceVersion(stored.GetResourceVersion())
	sent.SetUID(stored.GetUID())
	sent.SetCreationTimestamp(stored.GetCreationTimestamp())
	oldObj, okBefore := decode[T](stored)
	newObj, okAfter := decode[T](sent)
	if !okBefore || !okAfter {
		return
	}
	err := c.Server.Client.Update(c.t.Context(), sent.DeepCopy(), client.DryRunAll)
	message, refused := Refusal(err)
	if !refused && (apierrors.IsInvalid(err) || apierrors.IsBadRequest(err)) {
		return
	} else if !refused {
		must(c.t, err)
	}

	errs := c.Validate(oldObj, newObj)
	switch {
	case strings.Contains(message, "cost limit exceeded") && max(longestList(stored.Object), longestList(sent.Object)) > smallestListLimit:
		c.TooCostly++
	case refused != (len(errs) > 0) || !sameWords(errs, message):
		c.faults++
		stored.SetManagedFields(nil)
		c.t.Errorf("%s: the policy says %q\nValidateUpdate says %q\nold: %.4000s\nnew: %.4000s", stored.GetName(), message, errs, text(stored), text(sent))
	case refused:
		c.Refused++
	default:
		c.Allowed++
	}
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
