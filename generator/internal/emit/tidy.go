package emit

import (
	"bytes"
	"go/format"
	"go/scanner"
	"go/token"
	"slices"
	"strings"
)

// maxWidth is the length in bytes beyond which a line is broken.
const maxWidth = 120

// tidy formats source, groups its imports and breaks its long lines.
func tidy(source []byte) ([]byte, error) {
	formatted, err := format.Source(source)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	for _, line := range groupImports(strings.SplitAfter(string(formatted), "\n")) {
		out.WriteString(wrap(line))
	}
	return format.Source(out.Bytes())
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

// wrap breaks a long line after a comma, operator or opening parenthesis: the last of the least nested ones that fit.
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
			if depth++; tok == token.LPAREN && line[end] != ')' {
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
		if cost >= 0 && end <= maxWidth && end > indent+8 && line[end] != '\n' && (at == 0 || cost <= least) {
			at, least = end, cost
		}
	}
	if at == 0 {
		return line
	}
	return line[:at] + "\n" + wrap(line[:indent]+"\t"+strings.TrimLeft(line[at:], " "))
}
