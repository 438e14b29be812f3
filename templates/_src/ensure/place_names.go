package ensure

import (
	"strconv"
	"strings"
)

// itemKey returns the identity of an item of a keyed list, such as "containerPort=80,protocol=TCP".
func (s *zzPlace) itemKey(item zzDoc) string {
	if s.keys == nil {
		return zzPathValue(item)
	}
	text := ""
	for i, key := range s.keys {
		name, fallback, _ := strings.Cut(key, "=")
		value := zzKeyIn(item, name)
		if value.isZero() && fallback != "" {
			value = zzDoc(fallback)
		}
		switch value {
		case "null", "false", "0", `""`:
			value = zzAbsent
		}
		if i > 0 {
			text += ","
		}
		text += name + "=" + zzPathValue(value)
	}
	return text
}

// zzKeyIn looks up a key, which may lie in a nested object.
func zzKeyIn(item zzDoc, key string) zzDoc {
	value := item.member(key)
	for in := item.open(); value == zzAbsent && in.inObject && in.next(); {
		if rest, inside := strings.CutPrefix(key, in.name()+"."); inside {
			value = zzKeyIn(in.value, rest)
		}
	}
	return value
}

// itemIDs returns a different name for each item: its position, or its key and which duplicate it is.
func (s *zzPlace) itemIDs(items []zzDoc) []string {
	ids := make([]string, len(items))
	seen := map[string]int{}
	for i, item := range items {
		if !s.keyed() {
			ids[i] = strconv.Itoa(i)
			continue
		}
		key := s.itemKey(item)
		seen[key]++
		if ids[i] = key; seen[key] > 1 {
			ids[i] += "#" + strconv.Itoa(seen[key])
		}
	}
	return ids
}

func zzPathValue(value zzDoc) string {
	if text, ok := value.text(); ok {
		return zzPathWord(text)
	}
	return value.escaped()
}

// zzPathWord quotes text unless it is a plain name.
func zzPathWord(text string) string {
	plain := text != ""
	for _, c := range []byte(text) {
		plain = plain && ('a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '-' <= c && c <= ':' || c == '_') // -./ and digits
	}
	if plain {
		return text
	}
	return strconv.QuoteToASCII(text)
}
