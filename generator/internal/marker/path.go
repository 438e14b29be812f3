package marker

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Each is the step into every item of a list or value of a map.
const Each = "[*]"

// Path is a list of steps: JSON names, Each, and named steps such as [tls.crt] or [name=proxy].
type Path []string

// Named reports whether a step picks out one key or item.
func Named(step string) bool { return step != Each && strings.HasPrefix(step, "[") }

// ParsePath reads a path such as spec.containers[*].image. Only the type can tell what a named step means,
// so those are left as they are written.
func ParsePath(text string) (path Path, err error) {
	rest := strings.TrimSpace(text)
	for more := true; more; rest, more = strings.CutPrefix(rest, ".") {
		end := strings.IndexAny(rest+".", ".[")
		if end > 0 {
			path, rest = append(path, rest[:end]), rest[end:]
		} else if path != nil || !strings.HasPrefix(rest, "[") {
			return nil, fmt.Errorf("the path %q has an empty step; write JSON names joined by dots, as in \"spec.replicas\"", text)
		}
		for strings.HasPrefix(rest, "[") {
			inside, after, closed := cutUnquoted(rest[1:], ']')
			if inside = strings.TrimSpace(inside); !closed || inside == "" {
				return nil, fmt.Errorf("the path %q has a step that is empty or not closed; write %s, [key] or [name=value]", text, Each)
			}
			path, rest = append(path, "["+inside+"]"), after
		}
		if rest != "" && rest[0] != '.' {
			return nil, fmt.Errorf("the path %q goes on after a ] without a dot; write the dot, or put the key in double quotes", text)
		}
	}
	return path, nil
}

// String is the inverse of ParsePath.
func (p Path) String() string {
	var b strings.Builder
	for i, step := range p {
		if i > 0 && !strings.HasPrefix(step, "[") {
			b.WriteByte('.')
		}
		b.WriteString(step)
	}
	return b.String()
}

// Key returns the map key that a named step gives.
func Key(step string) (string, error) {
	key, _, err := readWord(step[1 : len(step)-1])
	return key, err
}

// KeyField is one part of a step such as [port=53,protocol=UDP].
type KeyField struct {
	// Name is empty if the step has only a value.
	Name, Value string
	Quoted      bool
}

// KeyFields returns the parts of a named step into a list.
func KeyFields(step string) (fields []KeyField, err error) {
	for rest, more := step[1:len(step)-1], true; more; {
		var part string
		part, rest, more = cutUnquoted(rest, ',')
		name, value, found := cutUnquoted(part, '=')
		if !found {
			name, value = "", part
		}
		field := KeyField{Name: strings.TrimSpace(name)}
		if field.Value, field.Quoted, err = readWord(value); err != nil {
			return nil, err
		}
		fields = append(fields, field)
	}
	return fields, nil
}

// SameStep reports whether two named steps differ only in their quotes, spaces and order.
func SameStep(a, b string) bool {
	parts := func(step string) (parts []string) {
		fields, _ := KeyFields(step)
		for _, field := range fields {
			parts = append(parts, strings.TrimPrefix(field.Name+"="+field.Value, "="))
		}
		slices.Sort(parts)
		return parts
	}
	return Named(a) && Named(b) && slices.Equal(parts(a), parts(b))
}

const otherQuotes = "'`‘“"

// Word spells a key as DiffSpec does: in quotes only if it could be misread.
func Word(key string) string {
	awkward := func(r rune) bool {
		return !unicode.IsPrint(r) || r == utf8.RuneError || strings.ContainsRune(`[]", `, r)
	}
	if key == "" || key == "*" || strings.IndexAny(key, otherQuotes) == 0 || strings.ContainsFunc(key, awkward) {
		return strconv.Quote(key)
	}
	return key
}

func readWord(text string) (word string, quoted bool, err error) {
	switch text = strings.TrimSpace(text); {
	case strings.HasPrefix(text, `"`):
		return Unquote(text)
	case strings.IndexAny(text, otherQuotes) == 0:
		return "", false, fmt.Errorf("the key %q is not in straight double quotes; write it as %s", text, Word(strings.Trim(text, otherQuotes+"’”")))
	}
	return text, false, nil
}

// cutUnquoted cuts text at the first sep that is not in double quotes.
func cutUnquoted(text string, sep byte) (before, after string, found bool) {
	quoted := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case !quoted && c == sep:
			return text[:i], text[i+1:], true
		}
	}
	return text, "", false
}
