package marker

import (
	"regexp"
	"strings"
)

// Nearest returns the candidate that is the fewest edits away from word, or "" if none is near.
func Nearest(word string, candidates []string) string {
	best, least := "", max(3, len(word)/2)+1
	for _, c := range candidates {
		d := distance(strings.ToLower(word), strings.ToLower(c))
		if startsAlike := word != "" && strings.HasPrefix(c, word[:1]); d < least || d == least && best != "" && startsAlike && best[0] != word[0] {
			best, least = c, d
		}
	}
	return best
}

var negation = regexp.MustCompile(`^(?:not|non|no|un|im|in|dis|dont|never)[-_]?`)

// mayBeOpposite reports whether two names differ in a negation, or in more than a slip at their start.
func mayBeOpposite(a, b string) bool {
	stem := func(word string) (rest string, negated bool) {
		for rest = strings.ToLower(word); negation.MatchString(rest); negated = !negated {
			rest = negation.ReplaceAllString(rest, "")
		}
		return rest, negated
	}
	stemA, negatedA := stem(a)
	stemB, negatedB := stem(b)
	const start = 4
	if distance(strings.ToLower(a), strings.ToLower(b)) <= 1 {
		return false
	}
	return negatedA != negatedB && distance(stemA, stemB) <= 1 || distance(stemA[:min(start, len(stemA))], stemB[:min(start, len(stemB))]) > start/2
}

// distance is Levenshtein's.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
