package marker

import (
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
