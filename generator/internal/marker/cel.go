package marker

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

var celText = regexp.MustCompile(`//[^\n]*|\b[bB]?[rR][bB]?(?:""".*?"""|'''.*?'''|"[^"\n]*"|'[^'\n]*')|` +
	`"""(?:[^\\\n]|\\.)*?"""|'''(?:[^\\\n]|\\.)*?'''|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`)

// CELCode returns a CEL expression with a quote-less stand-in for each string, and without its comments.
func CELCode(source string) string {
	return celText.ReplaceAllStringFunc(source, func(text string) string {
		if strings.HasPrefix(text, "//") {
			return " "
		}
		return " 0 "
	})
}

// checkCEL makes sure that an expression cannot reach beyond the brackets in which it will stand. The server checks the rest.
func checkCEL(source string) error {
	code := CELCode(source)
	if strings.TrimSpace(code) == "" {
		return errors.New("it is empty")
	}
	var due []byte
	for _, c := range []byte(code) {
		switch i := strings.IndexByte("([{", c); {
		case c == '"' || c == '\'':
			return errors.New("a string does not end on its line")
		case i >= 0:
			due = append(due, ")]}"[i])
		case strings.IndexByte(")]}", c) < 0:
		case len(due) == 0 || due[len(due)-1] != c:
			return fmt.Errorf("%q closes nothing", c)
		default:
			due = due[:len(due)-1]
		}
	}
	if len(due) > 0 {
		return fmt.Errorf("%q is missing", due[len(due)-1])
	}
	return nil
}
