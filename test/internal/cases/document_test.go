package cases

import (
	"encoding/json"
	"testing"
)

func TestEdits(t *testing.T) {
	const before = `{"list":[1,2],"map":{"a/b":1}}`
	for edits, want := range map[string]string{
		`{"/list/2":3}`:        `{"list":[1,2,3],"map":{"a/b":1}}`,
		`{"/list/0":null}`:     `{"list":[2],"map":{"a/b":1}}`,
		`{"/map/a~1b":null}`:   `{"list":[1,2],"map":{}}`,
		`{"/new/key":false}`:   `{"list":[1,2],"map":{"a/b":1},"new":{"key":false}}`,
		`{"/absent/key":null}`: before,
		`{"/list/3":3}`:        "error",
		`{"/list/0/key":3}`:    "error",
		`{"list":3}`:           "error",
	} {
		var doc Document
		var e Edits
		if json.Unmarshal([]byte(before), &doc) != nil || json.Unmarshal([]byte(edits), &e) != nil {
			t.Fatalf("%s is not JSON", edits)
		}
		got := "error"
		if edited, err := e.Apply(doc); err == nil {
			got = text(edited)
		}
		if got != want || text(doc) != before {
			t.Errorf("%s gives %s and leaves %s, want %s", edits, got, text(doc), want)
		}
	}
}
