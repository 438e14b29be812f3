package load

import (
	"fmt"
	"go/ast"
	"go/version"
	"runtime"
	"strings"
)

// builtWith is the version of Go whose parser this program has. Experiments follow it after a space.
var builtWith, _, _ = strings.Cut(runtime.Version(), " ")

// rebuildHint returns what to add to a syntax error in a file that may be written in a newer Go than the parser knows.
func rebuildHint(owner *source, file *ast.File) string {
	needed := "the Go that builds your project" // the standard library has no syntax errors of its own
	if owner.Module != nil {
		language := version.Lang("go" + owner.Module.GoVersion)
		if version.Compare(file.GoVersion, language) > 0 {
			language = file.GoVersion
		}
		if !version.IsValid(builtWith) || version.Compare(language, version.Lang(builtWith)) <= 0 {
			return ""
		}
		needed = language + " or later"
	}
	return fmt.Sprintf("; reconcile-gen was built with %s, so if this is newer syntax, rebuild it with %s", builtWith, needed)
}
