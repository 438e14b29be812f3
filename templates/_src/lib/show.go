package lib

import (
	"encoding/json"
	"strconv"
	"strings"
	"unicode"
)

// zzShow returns a value as one short line: a string in quotes, anything else as JSON.
func zzShow[T any](v T) string {
	const limit = 80
	raw := zzMarshal(v)
	text, more := string(raw), ""
	isString := raw[0] == '"' && json.Unmarshal(raw, &text) == nil
	if runes := []rune(text); len(runes) > limit {
		text, more = string(runes[:limit]), "..."
	}
	if isString || strings.IndexFunc(text, zzUnprintable) >= 0 {
		text = strconv.Quote(text)
	}
	return text + more
}

func zzUnprintable(r rune) bool {
	return !unicode.IsPrint(r)
}

// zzWord returns a key as a path shows it: in quotes only if it could be misread.
func zzWord[T any](key T) string {
	text := zzText(key)
	if text == "" || len(text) > 320 || strings.ContainsAny(text, `[]", `) || strings.IndexFunc(text, zzUnprintable) >= 0 {
		return zzShow(text)
	}
	return text
}

// zzText returns a key as it is sent.
func zzText[T any](key T) string {
	if text, ok := any(key).(string); ok {
		return text
	}
	raw := zzMarshal(key)
	text := string(raw)
	_ = json.Unmarshal(raw, &text) // takes a string out of its quotes, and leaves a number as it is
	return text
}
