package explain

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/reconcilegen/reconcile-gen/markers"
)

// Write is tested through the command, by the explain sections in test/scenarios.

var update = flag.Bool("update", false, "rewrite the reference in the manual")

func TestTheManualHasTheReference(t *testing.T) {
	const (
		page  = "../../../docs/markers.md"
		start = "<!-- The reference is generated: go test ./generator/internal/explain -update -->\n"
		end   = "<!-- End of the reference. -->\n"
	)
	have, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, _ := strings.Cut(string(have), start)
	_, after, found := strings.Cut(rest, end)
	if !found {
		t.Fatalf("%s lacks the comments around the reference", page)
	}
	want := before + start + "\n" + reference(t, true) + "\n" + end + after
	if *update {
		if err := os.WriteFile(page, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if string(have) != want {
		t.Errorf("%s is stale; run this test with -update", page)
	}
}

func TestTheTextHasEveryMarker(t *testing.T) {
	text := strings.Join(strings.Fields(reference(t, false)), " ")
	for _, def := range markers.All() {
		if !strings.Contains(text, markers.Prefix+def.Name) || !strings.Contains(text, strings.ReplaceAll(def.Help, "`", "")) {
			t.Errorf("%s or its help is missing", def.Name)
		}
	}
}

func reference(t *testing.T, markdown bool) string {
	t.Helper()
	var out strings.Builder
	if err := Markers(&out, markdown); err != nil {
		t.Fatal(err)
	}
	return out.String()
}
