package celsyntax

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// token is a word, an operator or a literal. The last one has no text.
type token struct {
	text string
	// literal is set for a number, a string or bytes.
	literal *Node
}

var (
	blank       = regexp.MustCompile(`^(?:[ \t\r\n\f]|//[^\n]*)*`)
	word        = regexp.MustCompile(`^[A-Za-z_]\w*`)
	float       = regexp.MustCompile(`^(?:\d*\.\d+(?:[eE][+-]?\d+)?|\d+[eE][+-]?\d+)`)
	integer     = regexp.MustCompile(`^(?:0x[\da-fA-F]+|\d+)[uU]?`)
	quote       = regexp.MustCompile(`^([bB]?)([rR]?)("""|'''|"|')`)
	operator    = regexp.MustCompile(`^(?:&&|\|\||[=!<>]=|[-+*/%!<>?:.,()\[\]{}])`)
	plainEscape = regexp.MustCompile("^\\\\[\"'`?]")
)

func scan(source string) (tokens []token, err error) {
	for {
		source = source[len(blank.FindString(source)):]
		var t token
		switch {
		case source == "":
			return append(tokens, t), nil
		case quote.MatchString(source):
			t, err = scanString(source)
		case word.MatchString(source):
			t.text = word.FindString(source)
		case float.MatchString(source):
			t = token{float.FindString(source), &Node{Kind: Number}}
			_, err = strconv.ParseFloat(t.text, 64)
		case integer.MatchString(source):
			t = token{integer.FindString(source), &Node{Kind: Number}}
			err = checkInteger(t.text, len(tokens) > 0 && tokens[len(tokens)-1].text == "-")
		case operator.MatchString(source):
			t.text = operator.FindString(source)
		case strings.HasPrefix(source, "”"):
			err = errors.New(`'”' is what gofmt makes of two single quotes above a type, so an empty string there must be \"\"`)
		default:
			r, _ := utf8.DecodeRuneInString(source)
			err = fmt.Errorf("%q has no meaning in CEL", r)
		}
		if errors.Is(err, strconv.ErrRange) {
			return nil, fmt.Errorf("the number %s is too large", t.text)
		} else if err != nil {
			return nil, err
		}
		tokens, source = append(tokens, t), source[len(t.text):]
	}
}

func checkInteger(text string, negative bool) (err error) {
	digits, isHex := strings.CutPrefix(strings.TrimRight(text, "uU"), "0x")
	base := map[bool]int{false: 10, true: 16}[isHex]
	switch {
	case strings.ContainsAny(text, "uU"):
		_, err = strconv.ParseUint(digits, base, 64)
	case negative:
		_, err = strconv.ParseInt("-"+digits, base, 64)
	default:
		_, err = strconv.ParseInt(digits, base, 64)
	}
	return err
}

// scanString takes no line break even between triple quotes, since the policy indents the lines of an expression.
func scanString(source string) (token, error) {
	start := quote.FindStringSubmatch(source)
	isBytes, raw, end := start[1] != "", start[2] != "", start[3]
	var value strings.Builder
	rest := source[len(start[0]):]
	for !strings.HasPrefix(rest, end) {
		switch {
		case rest == "" || rest[0] == '\n' || rest[0] == '\r':
			return token{}, errors.New("a string does not end on its line")
		case raw || rest[0] != '\\':
			value.WriteByte(rest[0])
			rest = rest[1:]
		case plainEscape.MatchString(rest):
			value.WriteByte(rest[1])
			rest = rest[2:]
		default:
			if strings.HasPrefix(rest, `\X`) {
				rest = `\x` + rest[2:]
			}
			r, _, tail, err := strconv.UnquoteChar(rest, 0)
			if err != nil || isBytes && strings.ContainsAny(rest[1:2], "uU") {
				return token{}, fmt.Errorf("a string has %#q, which is no escape", rest[:min(2, len(rest))])
			}
			value.WriteRune(r)
			rest = tail
		}
	}
	literal := &Node{Kind: String, Name: value.String()}
	if isBytes {
		literal.Kind = Bytes
	}
	return token{source[:len(source)-len(rest)+len(end)], literal}, nil
}
