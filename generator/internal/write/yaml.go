package write

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
)

var sourceLine = regexp.MustCompile(`(?m)^# Source: (".*")\r?$`)

// YAMLHeader returns what starts a generated YAML file. source is the folder of the package that it is made from,
// relative to the file, if there is one.
func YAMLHeader(source string) []byte {
	header := fmt.Appendf(nil, "# %s\n", signature)
	if source != "" {
		header = fmt.Appendf(header, "# Source: %q\n", filepath.ToSlash(source))
	}
	return header
}

// SourceOf returns the folder that the header of a generated YAML file names.
func SourceOf(path string) (dir string, ok bool) {
	text, _ := os.ReadFile(path) // what cannot be read is not ours to remove
	match := sourceLine.FindSubmatch(text)
	if match == nil || !isOurs(text) {
		return "", false
	}
	source, err := strconv.Unquote(string(match[1]))
	return filepath.Join(filepath.Dir(path), source), err == nil
}
