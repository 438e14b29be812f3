package released

import (
	"strings"
	"testing"
)

// first is the release with the four functions and Ensure.
var first = release{
	commit:    "6da5786",
	arguments: []string{"headerFile=hack/boilerplate.go.txt,year=2026"},
	steps: []step{
		{"controller/kinds.go", "func WithSharedOwner()", "func ourWithSharedOwner()"},
		showConfigMaps,
	},
}

func TestProgramsKeepWorking(t *testing.T) {
	useGeneratedCode := func(c checkout) {
		c.expect("functions", c.goRun("functions"))
		c.expect("ensure", c.goRun("ensure"))
	}
	useGeneratedCode(first.asReleased(t))
	first.eachUpgrade(t, useGeneratedCode)
}

func TestTheLibraryAndTheFlagsKeepWorking(t *testing.T) {
	c := first.checkOut(t)
	// The marker sensitive now also takes a value. It is still valid without one.
	const sensitive = `+reconcile:sensitive: "Comparing and merging" `
	c.expect("library", strings.Replace(c.goRun("library"), sensitive+`"BOOL"`, sensitive+`""`, 1))
	c.expect("flags", c.Run("bash", "hack/flags.sh"))
}
