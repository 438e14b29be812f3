package jsondoc

import (
	"encoding/binary"
	"slices"
	"strings"
)

// A write opens its documents at every level. encoding/json would read all that lies below each time, which makes the write
// several times as slow. So the text is read once, and a document has the sizes of its parts.

// size says where a member or item lies. In `{"a":[7],"b":8}`, a has 5, 8 and 12. The size of its 7 follows, and then that of b.
type size struct {
	// start and end are those of the value, counted from the bracket or comma before the part.
	start, end int
	// inner is the length of the value's own sizes.
	inner int
}

// sizeLength is the number of bytes that one size takes.
const sizeLength = 12

// put writes over the start of sizes, and returns them.
func (s size) put(sizes []byte) []byte {
	binary.LittleEndian.PutUint32(sizes[8:], uint32(s.inner))
	binary.LittleEndian.PutUint32(sizes[4:], uint32(s.end))
	binary.LittleEndian.PutUint32(sizes, uint32(s.start))
	return sizes
}

func firstSize(sizes string) size {
	at := func(i int) int { return int(binary.LittleEndian.Uint32([]byte(sizes[i : i+4]))) }
	return size{at(0), at(4), at(8)}
}

// Parse returns compact JSON as a document. What is no JSON can be opened without harm.
func Parse(text string) Doc {
	_, sizes := measure(text, make([]byte, 0, 256*sizeLength))
	return Doc{text, string(sizes)}
}

// measure returns the length of the value with which text starts, and appends the sizes of its parts.
func measure(text string, sizes []byte) (int, []byte) {
	switch {
	case len(text) < 2:
		return len(text), sizes
	case text[0] == '"':
		return lengthOfString(text), sizes
	case text[0] != '{' && text[0] != '[':
		end := 1
		for end < len(text) && text[end] != ',' && !closes(text[end]) {
			end++
		}
		return end, sizes
	case closes(text[1]):
		return 2, sizes
	}
	at := 0
	for at < len(text) && !closes(text[at]) {
		part, own, start := text[at:], len(sizes), 1
		if text[0] == '{' {
			start = min(len(part), lengthOfString(part[1:])+len(",:"))
		}
		var length int
		length, sizes = measure(part[start:], slices.Grow(sizes, sizeLength)[:own+sizeLength])
		size{start, start + length, len(sizes) - own - sizeLength}.put(sizes[own:])
		at += start + length
	}
	return min(len(text), at+1), sizes
}

func closes(c byte) bool { return c == '}' || c == ']' }

// lengthOfString returns the length of the JSON string with which text starts, with its quotes.
func lengthOfString(text string) int {
	for end := 1; end < len(text); end++ {
		next := strings.IndexByte(text[end:], '"')
		if next < 0 {
			break
		}
		end += next
		escaped := false
		for i := end - 1; i > 0 && text[i] == '\\'; i-- {
			escaped = !escaped
		}
		if !escaped {
			return end + 1
		}
	}
	return len(text)
}
