package load

import (
	"bytes"
	"regexp"
	"slices"
)

// wireMethods decide how a type is serialised. With DeepCopyInto, they are the only methods that are loaded.
var wireMethods = []string{"MarshalJSON", "MarshalText", "UnmarshalJSON", "UnmarshalText", "IsZero"}

const deepCopyInto = "DeepCopyInto"

// mayDeclareTypes reports whether a library's file may hold a type, a constant or a wire method. Most of the
// bytes of an API package are in generated files that hold none, and scanning is far cheaper than parsing.
func mayDeclareTypes(text []byte) bool {
	for line := range bytes.Lines(text) {
		line = bytes.TrimLeft(line, " \t")
		switch {
		case startsDecl(line, "type"):
			return true
		case startsDecl(line, "const") && !bytes.HasPrefix(line, []byte("const _ =")):
			return true
		case startsDecl(line, "func"):
			if slices.ContainsFunc(wireMethods, func(m string) bool { return bytes.Contains(line, []byte(m)) }) {
				return true
			}
		}
	}
	return false
}

func startsDecl(line []byte, keyword string) bool {
	rest, ok := bytes.CutPrefix(line, []byte(keyword))
	return ok && len(rest) > 0 && (rest[0] == ' ' || rest[0] == '\t' || rest[0] == '(')
}

var deepCopyDecl = regexp.MustCompile(`^func\s*\(\s*\w*\s*\*([\pL\w]+)\s*\)\s*DeepCopyInto\(\s*\w*\s*\*([\pL\w]+)\s*\)\s*\{`)

// scanCopiers adds each T for which text declares func (*T) DeepCopyInto(*T).
func scanCopiers(text []byte, copiers map[string]bool) {
	for line := range bytes.Lines(text) {
		if !startsDecl(line, "func") || !bytes.Contains(line, []byte(deepCopyInto)) {
			continue
		}
		if m := deepCopyDecl.FindSubmatch(line); m != nil && bytes.Equal(m[1], m[2]) {
			copiers[string(m[1])] = true
		}
	}
}

// hiddenByTag reports whether a file has the build constraint of the Kubernetes code generators.
func hiddenByTag(text []byte) bool {
	return bytes.Contains(text, []byte("build !"+BuildTag))
}

// mayHaveMarkers reports whether a file is worth parsing for markers.
func mayHaveMarkers(text []byte) bool {
	for line := range bytes.Lines(text) {
		if !bytes.ContainsAny(line, "+:") {
			continue
		}
		for _, opener := range []string{"//", "/*"} {
			if _, comment, ok := bytes.Cut(line, []byte(opener)); ok && looksLikeMarker(string(bytes.TrimSpace(comment))) {
				return true
			}
		}
		// The line may be within a block comment.
		if line = bytes.TrimLeft(line, " \t*"); len(line) > 0 && bytes.ContainsAny(line[:1], "+rR") && looksLikeMarker(string(line)) {
			return true
		}
	}
	return false
}
