package marker

import "strings"

// Tag returns the value of a tag such as +groupName=a, if the line is that tag.
func Tag(line, name string) (value string, ok bool) {
	if value, ok = strings.CutPrefix(line, "+"+name); !ok {
		return "", false
	}
	if value, ok = strings.CutPrefix(strings.TrimPrefix(value, ":"), "="); ok {
		value, _, _ = Unquote(strings.TrimSpace(value))
	}
	return value, ok
}

// TagArg returns an argument of a tag such as +kubebuilder:resource:path=a,scope=Cluster, if the line is that tag and has it.
func TagArg(line, name, arg string) (value string, ok bool) {
	args, ok := strings.CutPrefix(line, "+"+name+":")
	if !ok {
		return "", false
	}
	for _, given := range splitOutside(args, ',') {
		if value, ok := Tag("+"+strings.TrimSpace(given), arg); ok {
			return value, true
		}
	}
	return "", false
}
