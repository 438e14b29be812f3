package emit

import (
	"bytes"
	"go/format"
	"go/scanner"
	"go/token"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// maxWidth is the length in bytes beyond which a line is broken.
const maxWidth = 120

// boundary stands between declarations until they are formatted. No Go source holds a NUL.
const boundary = "\x00"

// tidy formats source, groups its imports and breaks its long lines. It goes by declaration, which bounds its memory.
func tidy(source string) ([]byte, error) {
	parts := strings.Split(source, boundary)
	parts[0] = strings.Join(groupImports(strings.SplitAfter(parts[0], "\n")), "")
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range parts {
		group.Go(func() (err error) {
			parts[i], err = tidyPart(parts[i])
			return err
		})
	}
	err := group.Wait()
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	return []byte(strings.Join(parts, "\n\n") + "\n"), err
}

func tidyPart(source string) (string, error) {
	formatted, err := format.Source([]byte(strings.TrimSpace(source)))
	if err != nil {
		return "", err
	}
	var wrapped bytes.Buffer
	for line := range strings.Lines(string(formatted)) {
		wrapped.WriteString(wrap(line))
	}
	if wrapped.Len() != len(formatted) {
		formatted, err = format.Source(wrapped.Bytes())
	}
	return strings.TrimSpace(string(formatted)), err
}

// groupImports puts the standard library first.
func groupImports(lines []string) []string {
	start := slices.Index(lines, "import (\n") + 1
	if start == 0 {
		return lines
	}
	end := start + slices.Index(lines[start:], ")\n")
	var first, second []string
	for _, line := range lines[start:end] {
		if standard(strings.Split(line, `"`)[1]) {
			first = append(first, line)
		} else {
			second = append(second, line)
		}
	}
	return slices.Concat(lines[:start], first, []string{"\n"}, second, lines[end:])
}

// wrap breaks a long line after a comma, operator or opening bracket: the last of the least nested ones that fit.
func wrap(line string) string {
	indent := len(line) - len(strings.TrimLeft(line, "\t"))
	if len(line) <= maxWidth+1 {
		return line
	}
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(line))
	s.Init(file, []byte(line), nil, 0)
	at, least, depth := 0, 0, 0
	for {
		pos, tok, _ := s.Scan()
		end := file.Offset(pos) + len(tok.String())
		if tok == token.EOF || file.Offset(pos) >= maxWidth {
			break
		}
		cost := -1
		switch tok {
		case token.LPAREN, token.LBRACK, token.LBRACE:
			if depth++; tok != token.LBRACK && strings.IndexAny(line[end:], ")}") != 0 {
				cost = 4*depth + 7
			}
		case token.RPAREN, token.RBRACK, token.RBRACE:
			depth--
		case token.LOR, token.LAND:
			cost = 4 * depth
		case token.EQL, token.NEQ:
			cost = 4*depth + 1
		case token.COMMA:
			cost = 4*depth + 2
		}
		if cost >= 0 && end <= maxWidth && end > indent+8 && end < len(line)-1 && (at == 0 || cost <= least) {
			at, least = end, cost
		}
	}
	if at == 0 {
		return line
	}
	return line[:at] + "\n" + wrap(line[:indent]+"\t"+strings.TrimLeft(line[at:], " "))
}
