package celsyntax

import (
	"strings"
	"testing"
)

var faults = map[string]string{
	`self.a == ')' && self.b != "\")"`:               "",
	`r'\' + """a"b)""" == b''' ) \xff\377'''`:        "",
	"self.a // it's )\n|| [{}][0]":                   "",
	`self.?a[?'b'].orValue(-0x1F) in [1u, .5, 1e3,]`: "",
	`!!a ? {?'k': b, 1: [?c],} : d ? e : f`:          "",
	`self.namespace.size() > -9223372036854775808`:   "",
	"// nothing":             "it is empty",
	"this is && && not CEL":  `an operator is wanted after "this", not "is"`,
	"a && && b":              `a value is wanted after "&&", not "&&"`,
	"a) || (b":               `an operator is wanted after "a", not ")"`,
	"[a)":                    `"]" is wanted after "a", not ")"`,
	"f(a":                    `")" is missing after "a"`,
	"f(a,)":                  `a value is wanted after ",", not ")"`,
	"a ? b":                  `":" is missing after "b"`,
	"a.":                     `a field's name is missing after "."`,
	"a.in":                   `a field's name is wanted after ".", not "in"`,
	"a.?b()":                 `an operator is wanted after "b", not "("`,
	"if":                     `a value is wanted at the start, not "if"`,
	"a = b":                  `'=' has no meaning in CEL`,
	"a & b":                  `'&' has no meaning in CEL`,
	"9223372036854775808":    "the number 9223372036854775808 is too large",
	`'\d'`:                   "a string has `\\d`, which is no escape",
	`a == 'b\'`:              "a string does not end on its line",
	"a == '''b\nc'''":        "a string does not end on its line",
	strings.Repeat("(", 500): "it is nested too deeply",
}

func TestParse(t *testing.T) {
	for source, want := range faults {
		got := ""
		if _, err := Parse(source); err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%.50q gives %q, want %q", source, got, want)
		}
	}
}

// FuzzParse wants whatever parses to stay within the brackets that a policy puts round it.
func FuzzParse(f *testing.F) {
	for source := range faults {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if _, err := Parse(source); err != nil || len(source) > nestedAtMost-2 {
			return
		}
		if node, err := Parse("[(" + source + "\n)]"); err != nil || node.Kind != List || len(node.Args) != 1 {
			t.Errorf("%q gives %+v and %v", source, node, err)
		}
	})
}
