package conformance

import (
	"context"
	"encoding/json"
	"flag"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/reconcilegen/reconcile-gen/test/internal/apiserver"
)

// The file has the record that commit 4ae0f68 wrote for each fixture. Digests that came out differently would make an
// upgraded operator take each desired object for changed.
const releasedRecords = "testdata/records.txt"

var captureRecords = flag.Bool("capture", false, "add the records of new fixtures to "+releasedRecords)

// recordEntry is what the unnamed manager has in a record.
type recordEntry struct {
	Keys    map[string][]string
	Desired []byte
}

func entryOf(t *testing.T, text string) recordEntry {
	t.Helper()
	var record struct{ Managers map[string]recordEntry }
	check(t, json.Unmarshal([]byte(text), &record))
	return record.Managers[""]
}

// goesOnFrom reports whether an entry has the keys and the digests of an older one. It may have more digests, and say so
// in the last bit of those above them.
func (e recordEntry) goesOnFrom(older recordEntry) bool {
	const size = 9
	digests := map[string]bool{}
	for digest := range slices.Chunk(e.Desired, size) {
		digests[string(digest)], digests[string(digest[:size-1])+string([]byte{digest[size-1] &^ 1})] = true, true
	}
	for digest := range slices.Chunk(older.Desired, size) {
		if !digests[string(digest)] {
			return false
		}
	}
	return len(older.Desired) > 0 && maps.EqualFunc(e.Keys, older.Keys, slices.Equal)
}

func TestRecordsStayAsReleased(t *testing.T) {
	file, released := string(must(os.ReadFile(releasedRecords))(t)), map[string]string{}
	for line := range strings.Lines(file) {
		name, record, _ := strings.Cut(line, " {")
		released[name] = "{" + record
	}
	scheme := must(apiserver.NewScheme())(t)
	c := fake.NewClientBuilder().WithScheme(scheme).WithInterceptorFuncs(interceptor.Funcs{
		Create: func(context.Context, client.WithWatch, client.Object, ...client.CreateOption) error { return nil },
	}).Build()
	for _, f := range loadFixtures(t) {
		desired := must(f.Object.Object(scheme))(t)
		desired.SetName("thing")
		created, _, err := ensure(t.Context(), c, desired)
		check(t, err)
		switch name, record := f.alias+"/"+f.Name, created.GetAnnotations()["reconcile-gen.reconcilegen.github.io/owned"]; {
		case released[name] == "" && *captureRecords:
			file += name + " " + record + "\n"
			check(t, os.WriteFile(releasedRecords, []byte(file), 0o600))
		case released[name] == "" || !entryOf(t, record).goesOnFrom(entryOf(t, released[name])):
			t.Errorf("%s has the record %q, which is not as in %s; for a new or edited fixture, remove its line and pass -capture", name, record, releasedRecords)
		}
	}
}
