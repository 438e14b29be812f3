package layout

import (
	"strconv"
	"strings"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
)

// ItemKey returns the identity of an item of a keyed list, such as "containerPort=80,protocol=TCP".
func (s *Path) ItemKey(item jsondoc.Doc) string {
	if s.Keys == nil {
		return pathValue(s.normalKey("", item))
	}
	text := ""
	for i, key := range s.Keys {
		name, fallback, _ := strings.Cut(key, "=")
		value := keyIn(item, name)
		if value.IsZero() && fallback != "" {
			value = jsondoc.Parse(fallback)
		}
		switch value = s.normalKey(name, value); value.String() {
		case "null", "false", "0", `""`:
			value = jsondoc.Absent
		}
		if i > 0 {
			text += ","
		}
		text += name + "=" + pathValue(value)
	}
	return text
}

// KeyOf is ItemKey for a list that the table does not describe.
func KeyOf(keys []string, item jsondoc.Doc) string {
	return (&Path{Entry: &Entry{Keys: keys}, below: &plainStruct}).ItemKey(item)
}

// keyIn looks up a key, which may lie in a nested object.
func keyIn(item jsondoc.Doc, key string) jsondoc.Doc {
	value := item.Member(key)
	for in := item.Open(); value == jsondoc.Absent && in.InObject && in.Next(); {
		if rest, inside := strings.CutPrefix(key, in.Name()+"."); inside {
			value = keyIn(in.Value, rest)
		}
	}
	return value
}

// ItemIDs returns a different name for each item: its position, or its key and which duplicate it is.
func (s *Path) ItemIDs(items []jsondoc.Doc) []string {
	ids := make([]string, len(items))
	seen := map[string]int{}
	for i, item := range items {
		if !s.Keyed() {
			ids[i] = strconv.Itoa(i)
			continue
		}
		key := s.ItemKey(item)
		seen[key]++
		if ids[i] = key; seen[key] > 1 {
			ids[i] += "#" + strconv.Itoa(seen[key])
		}
	}
	return ids
}

func pathValue(value jsondoc.Doc) string {
	if text, ok := value.Text(); ok {
		return PathWord(text)
	}
	return value.Escaped()
}

// PathWord quotes text unless it is a plain name.
func PathWord(text string) string {
	plain := text != ""
	for _, c := range []byte(text) {
		plain = plain && ('a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '-' <= c && c <= ':' || c == '_') // -./ and digits
	}
	if plain {
		return text
	}
	return strconv.QuoteToASCII(text)
}
