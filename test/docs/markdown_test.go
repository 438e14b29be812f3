package docs

import (
	"fmt"
	"regexp"
	"strings"
)

// block is a Go snippet of a page.
type block struct {
	line int // of the first line of code
	code string
	// directive is what the comment before the block says, if anything.
	directive string
	// group is the name in the last package directive before the block.
	group string
}

// element matches a directive with an optional body, or a fenced Go block.
var element = regexp.MustCompile("(?ms)^[ ]*<!-- go: ([^\n]*?)(?: -->|\n(.*?)-->)|^[ ]*```go\n(.*?)^[ ]*```")

func blocks(page string) ([]block, error) {
	var all []block
	next := block{group: "page"}
	for _, m := range element.FindAllStringSubmatchIndex(page, -1) {
		part := func(i int) string { return page[m[2*i]:m[2*i+1]] }
		line := strings.Count(page[:m[0]], "\n") + 1
		switch {
		case m[2] < 0:
			next.line, next.code = line+1, part(3)
			all = append(all, next)
			next.directive = ""
		case m[4] >= 0 && part(1) == "hidden":
			all = append(all, block{line: line + 1, code: part(2), group: next.group})
		case m[4] >= 0:
			return nil, fmt.Errorf("line %d: only the directive hidden may span lines", line)
		case strings.HasPrefix(part(1), "package "):
			next.group = strings.TrimPrefix(part(1), "package ")
		case part(1) == "fields" || strings.HasPrefix(part(1), "func") || strings.HasPrefix(part(1), "from "):
			next.directive = part(1)
		default:
			return nil, fmt.Errorf("line %d: unknown directive %q", line, part(1))
		}
	}
	return all, nil
}

// firstMissing returns the first line of an excerpt that the source lacks, white space aside.
// Lines must follow each other as they do in the source, except across a line "// ...".
func firstMissing(excerpt, source string) (string, bool) {
	rest := "\n" + strings.Join(squeezed(source), "\n") + "\n"
	run := "\n"
	for _, line := range squeezed(excerpt) {
		if line == "// ..." {
			rest, run = rest[strings.Index(rest, run)+len(run)-1:], "\n"
			continue
		}
		// A signature may be quoted without its body.
		if !strings.Contains(rest, run+line+"\n") && strings.Contains(rest, run+line+" {\n") {
			rest, run = rest[strings.Index(rest, run+line+" {\n")+len(run+line+" {"):], "\n"
			continue
		}
		if run += line + "\n"; !strings.Contains(rest, run) {
			return line, true
		}
	}
	return "", false
}

func squeezed(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return lines
}
