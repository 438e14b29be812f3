package marker

import (
	"encoding/json"
	"fmt"
	"iter"
	"strconv"
	"strings"
)

// A value is written as JSON or in kubebuilder's syntax, where {a, b} is a list, {a: 1} an object, and
// quotes are optional. Only the field's type can tell these apart, so this file just takes a value apart
// one level at a time.

// Items returns the comma-separated parts of a value in braces or brackets.
func Items(text string) (items []string, ok bool) {
	text = strings.TrimSpace(text)
	if len(text) < 2 {
		return nil, false
	}
	if ends := text[:1] + text[len(text)-1:]; ends != "{}" && ends != "[]" {
		return nil, false
	}
	items = splitOutside(text[1:len(text)-1], ',')
	if last := len(items) - 1; items[last] == "" {
		items = items[:last]
	}
	return items, true
}

// BareItems returns the parts of a list that is written without braces, as a;b or a,b.
func BareItems(text string) []string {
	if items := splitOutside(text, ';'); len(items) > 1 {
		return items
	}
	return splitOutside(text, ',')
}

// Entry splits one item of an object.
func Entry(item string) (key, value string, err error) {
	key, value, ok := cutOutside(item, ':')
	if !ok {
		return "", "", fmt.Errorf("%q is not of the form name: value", item)
	}
	key, _, err = Unquote(key)
	return key, strings.TrimSpace(value), err
}

// Unquote returns the text of a scalar, and whether it was in quotes.
func Unquote(text string) (content string, quoted bool, err error) {
	text = strings.TrimSpace(text)
	switch {
	case strings.HasPrefix(text, "“") || strings.HasPrefix(text, "‘"):
		return "", false, fmt.Errorf("%q has typographic quotes", text)
	case len(text) >= 2 && text[0] == '\'' && text[len(text)-1] == '\'':
		return text[1 : len(text)-1], true, nil
	case text == "" || (text[0] != '"' && text[0] != '`'):
		return text, false, nil
	}
	// Go and JSON each have escapes that the other lacks.
	if content, err := strconv.Unquote(text); err == nil {
		return content, true, nil
	}
	if json.Unmarshal([]byte(text), &content) != nil {
		return "", false, fmt.Errorf("%q is not a well-formed string", text)
	}
	return content, true, nil
}

// outside yields the offsets in text that are neither in quotes nor in brackets.
func outside(text string) iter.Seq[int] {
	return func(yield func(int) bool) {
		var quote byte
		depth := 0
		for i := 0; i < len(text); i++ {
			switch c := text[i]; {
			case quote == '"' && c == '\\':
				i++
			case quote != 0:
				if c == quote {
					quote = 0
				}
			case c == '"' || c == '`':
				quote = c
			case c == '(' || c == '[' || c == '{':
				depth++
			case c == ')' || c == ']' || c == '}':
				depth--
			case depth == 0 && !yield(i):
				return
			}
		}
	}
}

func cutOutside(text string, sep byte) (before, after string, found bool) {
	for i := range outside(text) {
		if text[i] == sep {
			return text[:i], text[i+1:], true
		}
	}
	return text, "", false
}

func splitOutside(text string, sep byte) []string {
	var parts []string
	for more := true; more; {
		var part string
		part, text, more = cutOutside(text, sep)
		parts = append(parts, strings.TrimSpace(part))
	}
	return parts
}
