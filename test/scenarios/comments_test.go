package scenarios

import (
	"regexp"
	"strings"
	"testing"

	"github.com/reconcilegen/reconcile-gen/test/internal/project"
)

func TestNoCommentStandsAboveAnotherField(t *testing.T) {
	checkout := project.Checkout(t)
	note := regexp.MustCompile(`(?m)^\t+// (\w+): .*\n(?:\t+//.*\n)*((?:.+\n){0,3})`)
	for _, name := range []string{"examples/api/v1/" + outputName, "test/conformance/overrides/" + supportName} {
		notes := note.FindAllStringSubmatch(checkout.Read(name), -1)
		if len(notes) == 0 {
			t.Errorf("%s has no comment on a field", name)
		}
		for _, match := range notes {
			field, code := match[1], match[2]
			alone := strings.Contains(match[0], ", so ")
			// The functions of built-in rules take the whole struct.
			if alone != (code == "") || !alone && !strings.Contains(code, field) && !strings.Contains(code, "(live, desired, ") {
				t.Errorf("%s: the comment on %s is out of place:\n%s", name, field, match[0])
			}
		}
	}
}
