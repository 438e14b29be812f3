package marker

import (
	"fmt"
	"strings"
)

// Each is the step into every item of a list or value of a map.
const Each = "[*]"

// Path is a list of JSON names and Each steps.
type Path []string

// ParsePath reads a path such as spec.containers[*].image.
func ParsePath(text string) (Path, error) {
	var path Path
	for i, part := range strings.Split(strings.TrimSpace(text), ".") {
		name, items := part, 0
		for strings.HasSuffix(name, Each) {
			name, items = strings.TrimSuffix(name, Each), items+1
		}
		switch {
		case strings.ContainsAny(name, "[]*"):
			return nil, fmt.Errorf("the path %q picks out items; the only step into a list or map is %s", text, Each)
		case name == "" && (i > 0 || items == 0):
			return nil, fmt.Errorf("the path %q has an empty step; write JSON names joined by dots, as in \"spec.replicas\"", text)
		case name != "":
			path = append(path, name)
		}
		for range items {
			path = append(path, Each)
		}
	}
	return path, nil
}

// String is the inverse of ParsePath.
func (p Path) String() string {
	var b strings.Builder
	for i, step := range p {
		if i > 0 && step != Each {
			b.WriteByte('.')
		}
		b.WriteString(step)
	}
	return b.String()
}
