package marker

import "testing"

func TestCELStaysWithinItsBrackets(t *testing.T) {
	for source, whole := range map[string]bool{
		`self.a == ')' && self.b != "\")"`: true,
		`r'\' + """a"b)""" == b''' ) '''`:  true,
		"self.a // it's )\n|| [{}][0]":     true,
		"// nothing":                       false,
		"a) || (b":                         false,
		"[a)":                              false,
		"f(a":                              false,
		`a == 'b\'`:                        false,
		"a == '''b\nc'''":                  false,
	} {
		if err := checkCEL(source); (err == nil) != whole {
			t.Errorf("%q gives %v", source, err)
		}
	}
}
