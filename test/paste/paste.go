// Package paste takes what the generated code prints, pastes it into markers as a user would, and generates again.
package paste

import (
	"regexp"
	"strings"

	"github.com/reconcilegen/reconcile-gen/test/internal/laws"
)

var awkward = []string{"tls.crt", "a b", "*", "x=1", "a,b", "[0]", `back\slash`, "it's", "'a'", "`", "null", "ü", "#", strings.Repeat("long", 100)}

// Pair returns seeded random objects with awkward keys.
func Pair[T any](round int) (live, desired *T) {
	return laws.Pair(laws.Options[T]{Words: awkward}, round)
}

var (
	diffPath = regexp.MustCompile(`^((?:"(?:[^"\\]|\\.)*"|[^" ])*): `)
	// Only the maps called numbers have keys that look like indexes.
	index = regexp.MustCompile(`^(?:"(?:[^"\\]|\\.)*"|[^"])*\[\d+]`)
)

// Paths returns the paths in a diff that have no index, and no key that JSON cannot hold. It leaves out a pod's
// serviceAccount too, where a marker is accepted with a notice that it has no effect.
func Paths(diff []string) (paths []string) {
	for _, line := range diff {
		path := diffPath.FindStringSubmatch(line)[1]
		indexed := index.MatchString(path) && !strings.HasPrefix(path, "numbers")
		if !indexed && !strings.Contains(path, "\ufffd") && !strings.HasSuffix(path, ".serviceAccount") {
			paths = append(paths, path)
		}
	}
	return paths
}
