package load

import (
	"bytes"
	"regexp"
	"slices"
)

// wireMethods decide how a type is serialised, and whether it may be assigned. With DeepCopyInto, they are the only
// methods that are loaded.
var wireMethods = []string{"MarshalJSON", "MarshalJSONPB", "MarshalText", "UnmarshalJSON", "UnmarshalText", "IsZero", "Lock", "Unlock"}

const deepCopyInto = "DeepCopyInto"

// The methods of client.Object that DeclaresMethod knows: one for each of its parts.
const (
	DeepCopyObject = "DeepCopyObject"
	GetName        = "GetName"
)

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

var (
	deepCopyDecl = regexp.MustCompile(`^func\s*\(\s*\w*\s*\*([\pL\w]+)\s*\)\s*DeepCopyInto\(\s*\w*\s*\*([\pL\w]+)\s*\)\s*\{`)
	objectDecl   = regexp.MustCompile(`^func\s*\((?:\s*\w+\s)?\s*\*?([\pL\w]+)(?:\[[^)]*)?\s*\)\s*(` + DeepCopyObject + "|" + GetName + `)\(`)
)

// scanMethods adds "T.Method" for each func (*T) DeepCopyInto(*T), DeepCopyObject and GetName that text declares.
func scanMethods(text []byte, methods map[string]bool) {
	for line := range bytes.Lines(text) {
		if !startsDecl(line, "func") {
			continue
		}
		if m := deepCopyDecl.FindSubmatch(line); m != nil && bytes.Equal(m[1], m[2]) {
			methods[string(m[1])+"."+deepCopyInto] = true
		} else if m := objectDecl.FindSubmatch(line); m != nil {
			methods[string(m[1])+"."+string(m[2])] = true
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
