package jsondoc

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"
)

// FuzzParts holds the opening and closing of documents against encoding/json.
func FuzzParts(f *testing.F) {
	seeds := []string{
		``, `null`, `{}`, `[]`, `"a,b"`, `[[],{},""]`, `{"a":1,"b":[1,{"c":"]}"}],"d":null}`, `{"a":1,"b":2}`, `{"b":2,"a":1,"":{}}`,
		`{"a\"":"\\","b":"\\\",:"}`, "{\"\\u003c\u2028é\":\"x\"}", "{ \"a\" : [ 1 , 2 ] }\n", `{"a":1,"b":23}`, `{"a`, `[1,`, `{"a":"\`, `}`,
		`{\\"`, `{,`, `[:]`, `{"a":"\\\\","b":[[1],[]]}`,
	}
	for _, a := range seeds {
		for _, b := range seeds {
			f.Add(a, b)
		}
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		from, to := Compact(a), Compact(b)
		pairs := Differing(from, to) // what is no JSON must do no harm either
		have, okFrom := checkParts(t, from)
		want, okTo := checkParts(t, to)
		var differing []MemberPair
		both := map[string]Doc{}
		maps.Copy(both, have)
		maps.Copy(both, want)
		for _, name := range slices.Sorted(maps.Keys(both)) {
			if have[name] != want[name] {
				differing = append(differing, MemberPair{name, have[name], want[name]})
			}
		}
		if okFrom && okTo && !slices.Equal(pairs, differing) {
			t.Errorf("%s and %s differ in %q, want %q", from, to, pairs, differing)
		}
	})
}

// checkParts returns the members of doc, and whether it is JSON in which no name comes twice.
func checkParts(t *testing.T, doc Doc) (map[string]Doc, bool) {
	t.Helper()
	members, items := doc.Members(), doc.Items()
	doc.Sorted() // it opens every level
	if !json.Valid([]byte(doc.String())) {
		return nil, false
	}
	var rawMembers map[string]json.RawMessage
	var rawItems []json.RawMessage
	isObject, isList := doc.Unmarshal(&rawMembers) == nil && rawMembers != nil, doc.Unmarshal(&rawItems) == nil && rawItems != nil
	same := func(part Doc, raw json.RawMessage) bool { return part == Parse(string(raw)) }
	if !maps.EqualFunc(members, rawMembers, same) || !slices.EqualFunc(items, rawItems, same) {
		t.Errorf("%s has the members %q and the items %q", doc, members, items)
	}
	if isObject && Object(members) != EncodeValue(rawMembers) || isList && List(items) != EncodeValue(rawItems) {
		t.Errorf("%s is closed as %s or %s", doc, Object(members), List(items))
	}
	if changed := doc.With("a", EmptyList); changed != Parse(changed.String()) || changed.Member("a") != EmptyList {
		t.Errorf("%s with an empty list for a is %s", doc, changed)
	}
	return members, !isObject || doc.Len() == len(members)
}
