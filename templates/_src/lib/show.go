package lib

import (
	"encoding/json"
	"strconv"
	"strings"
	"unicode"
)

// zzShow returns JSON as one short line, and a string in Go's quotes. Of a long one it shows the
// part where it first differs from other.
func zzShow(raw, other []byte) string {
	const limit, lead = 80, 20
	from, before, after := 0, "", ""
	runes, isString := zzRunes(raw)
	if other != nil && (len(raw) > limit || len(other) > limit) {
		runes, _ = zzRunes([]byte(zzCanonicalJSON(raw))) // the order of keys is no difference
		others, _ := zzRunes([]byte(zzCanonicalJSON(other)))
		for from < len(runes) && from < len(others) && runes[from] == others[from] {
			from++
		}
	}
	if from >= limit {
		runes, before = runes[from-lead:], "..."
	}
	if len(runes) > limit {
		runes, after = runes[:limit], "..."
	}
	text := string(runes)
	if isString || strings.IndexFunc(text, zzUnprintable) >= 0 {
		text = strconv.Quote(text)
	}
	return before + text + after
}

func zzRunes(raw []byte) (runes []rune, isString bool) {
	text := string(raw)
	isString = raw[0] == '"' && json.Unmarshal(raw, &text) == nil
	return []rune(text), isString
}

func zzUnprintable(r rune) bool { return !unicode.IsPrint(r) }

// zzWord returns a key as a path shows it: in quotes only if it could be misread.
func zzWord[T any](key T) string {
	text := zzText(key)
	if len(text) > 4096 {
		return zzShow(zzMarshal(text), nil)
	}
	if text == "" || text == "*" || strings.IndexAny(text, "'`\u2018\u201c") == 0 ||
		strings.ContainsAny(text, "[]\", \ufffd") || strings.IndexFunc(text, zzUnprintable) >= 0 {
		return strconv.Quote(text)
	}
	return text
}

// zzWordOrValue is zzWord for a key that need not be a string, so that one which reads as
// a number or as null is quoted.
func zzWordOrValue[T any](key T) string {
	if text := zzText(key); zzMarshal(key)[0] == '"' && json.Valid([]byte(text)) {
		return strconv.Quote(text)
	}
	return zzWord(key)
}

// zzText returns a key as it is sent.
func zzText[T any](key T) string {
	if text, ok := any(key).(string); ok {
		return text
	}
	raw := zzMarshal(key)
	text := string(raw)
	if raw[0] == '"' && !strings.Contains(text, `\`) {
		return text[1 : len(text)-1]
	}
	_ = json.Unmarshal(raw, &text) // takes a string out of its quotes, and leaves a number as it is
	return text
}
