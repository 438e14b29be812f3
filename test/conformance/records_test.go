package conformance

import (
	"context"
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/reconcilegen/reconcile-gen/test/internal/apiserver"
)

// The file has a hash of the record that commit 8d616cf wrote for each fixture. Digests that came out differently would
// make an upgraded operator take each desired object for changed.
const releasedRecords = "testdata/records.txt"

var captureRecords = flag.Bool("capture", false, "add the records of new fixtures to "+releasedRecords)

func TestRecordsStayAsReleased(t *testing.T) {
	released := string(must(os.ReadFile(releasedRecords))(t))
	scheme := must(apiserver.NewScheme())(t)
	c := fake.NewClientBuilder().WithScheme(scheme).WithInterceptorFuncs(interceptor.Funcs{
		Create: func(context.Context, client.WithWatch, client.Object, ...client.CreateOption) error { return nil },
	}).Build()
	for _, f := range loadFixtures(t) {
		desired := must(f.Object.Object(scheme))(t)
		desired.SetName("thing")
		created, _, err := ensure(t.Context(), c, desired)
		check(t, err)
		record := created.GetAnnotations()["reconcile-gen.reconcilegen.github.io/owned"]
		name, sum := f.alias+"/"+f.Name+" ", sha256.Sum256([]byte(record))
		switch line := fmt.Sprintf("%s%x\n", name, sum[:8]); {
		case record != "" && strings.Contains("\n"+released, "\n"+line):
		case *captureRecords && !strings.Contains("\n"+released, "\n"+name):
			released += line
			check(t, os.WriteFile(releasedRecords, []byte(released), 0o600))
		default:
			t.Errorf("%shas the record %q, which is not as in %s; for a new or edited fixture, remove its line and pass -capture", name, record, releasedRecords)
		}
	}
}
