package marker

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestSpellingsAgree(t *testing.T) {
	for clean, others := range map[string][]string{
		`+reconcile:listKey=port,protocol`: {
			`+reconcile:listKey=port, protocol`, `+reconcile:listKey="port,protocol"`, `+reconcile:listKey="port", "protocol"`,
			`+reconcile:listKey = port;protocol`, `+reconcile:listKey={port, protocol}`, `+reconcile:listKey=port,protocol // both`,
		},
		`+reconcile:mutable(path: "spec.a[*].b", when: "f")`: {
			`+reconcile:mutable(path:"spec.a[*].b",when:"f")`, `+reconcile:mutable( when : "f" , path : "spec.a[*].b" )`,
			`+reconcile:mutable("spec.a[*].b", when: f)`, "+reconcile: mutable(path: `spec.a[*].b`,\u00a0when: \"f\") # why",
		},
		`+reconcile:preserve("spec.replicas")=false`: {`+reconcile:preserve(spec.replicas) = "false"`},
	} {
		want := meaning(t, clean)
		for _, other := range others {
			if got := meaning(t, other); got != want {
				t.Errorf("%s reads as %s, want %s", other, got, want)
			}
		}
	}
}

func meaning(t *testing.T, line string) string {
	t.Helper()
	m, err := Users.Parse(line)
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return fmt.Sprint(m.Name, m.Path, m.Args, m.Names, m.Off)
}

func TestFaultsAreNamed(t *testing.T) {
	for line, want := range map[string]string{
		`+reconcile:mutabel`:                   "did you mean +reconcile:mutable?",
		`+reconcile:listkey=a`:                 "did you mean +reconcile:listKey?",
		`+reconile:mutable`:                    "start it with +reconcile:",
		`reconcile:mutable`:                    "start it with +reconcile:",
		`+reconcile:mutable=true`:              "takes no value",
		`+reconcile:preserve=no`:               "true or false",
		`+reconcile:listKey=a,,b`:              "a name is missing",
		`+reconcile:ignore(“spec”)`:            "straight double quotes",
		`+reconcile:ignore("spec.a[0")`:        "not closed",
		`+reconcile:ignore("spec..a")`:         "empty step",
		`+reconcile:sensitive(when: "f")`:      `no argument "when"`,
		`+reconcile:mutable(when: "f()")`:      "not the name of a function",
		`+reconcile:default(func: "f")=1`:      "keep one",
		`+reconcile:custom(equal: "f")`:        "write one of generate, ",
		`+reconcile:mutable +reconcile:ignore`: "one marker a line",
	} {
		if _, err := Users.Parse(line); !Ours(line) || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: ours %v, error %v; want an error with %q", line, Ours(line), err, want)
		}
	}
}

func TestOtherCommentsAreNotOurs(t *testing.T) {
	for _, line := range []string{"reconcile: default values are filled in", "Reconcile.ensure", "+kubebuilder:default=1", "+optional"} {
		if Ours(line) {
			t.Errorf("%q was taken for a marker", line)
		}
	}
}

func TestUpstreamTags(t *testing.T) {
	const validation = "+kubebuilder:validation:XValidation:"
	for line, want := range map[string]string{
		`+kubebuilder:default:=3`:                                      "default  3",
		`+kubebuilder:default={from: Same}`:                            "default  {from: Same}",
		`+k8s:alpha(since: "1.37")=+k8s:update=NoUnset`:                "k8s:update  NoUnset",
		`+k8s:eachVal=+k8s:immutable`:                                  "k8s:immutable [*] ",
		validation + `message="a, b",rule="self == oldSelf"`:           "self == oldSelf  self == oldSelf",
		validation + `rule="self == oldSelf || oldSelf == ''"`:         "transition rule  self == oldSelf || oldSelf == ''",
		validation + `rule="self == oldSelf",optionalOldSelf=true`:     "transition rule  self == oldSelf",
		`+k8s:ifEnabled(Gate)=+k8s:immutable`:                          "",
		`+k8s:immutable), since it is prose that starts with the tag.`: "",
	} {
		got := ""
		if m := ParseUpstream(line); m != nil {
			got = fmt.Sprint(m.Name, " ", m.Path, " ", m.Value)
		}
		if got != want {
			t.Errorf("%s reads as %q, want %q", line, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, def := range Users {
		f.Add("+reconcile:" + def.Example)
	}
	f.Add(`+k8s:beta(since: "1.37")=+k8s:subfield(a)=+k8s:immutable`)
	f.Add(`+kubebuilder:validation:XValidation:rule="self == oldSelf",message="x"`)
	f.Fuzz(func(t *testing.T, line string) {
		ParseUpstream(line)
		if !Ours(line) {
			return
		}
		m, err := Users.Parse(line)
		if err != nil {
			if strings.ContainsAny(err.Error(), "\n\r") {
				t.Errorf("the error is more than one line: %q", err)
			}
			return
		}
		if _, known := Users.find(string(m.Name)); !known {
			t.Errorf("accepted the marker %q", m.Name)
		}
	})
}

func TestNoOppositeIsSuggested(t *testing.T) {
	for name, want := range map[string]string{
		"noSet": "", "shrinkOnly": "", "notMutable": "", "unset": "", "addItem": "", "insensitive": "", "noPreserve": "",
		"imutable": "immutable", "mutabel": "mutable", "growonly": "growOnly", "noUnsett": "noUnset", "preserved": "preserve", "listKeys": "listKey",
	} {
		_, err := Users.Parse("+reconcile:" + name)
		if _, got, _ := strings.Cut(strings.TrimSuffix(err.Error(), "?"), "did you mean +reconcile:"); got != want {
			t.Errorf("%s: %v; want %q", name, err, want)
		}
	}
}

func FuzzParsePath(f *testing.F) {
	f.Add("spec.containers[*].env[*][*]")
	f.Add("[*].name")
	f.Fuzz(func(t *testing.T, text string) {
		path, err := ParsePath(text)
		if err != nil {
			return
		}
		if again, err := ParsePath(path.String()); err != nil || len(path) == 0 || !slices.Equal(path, again) {
			t.Errorf("%q reads as %q, and that as %q, %v", text, path, again, err)
		}
	})
}
