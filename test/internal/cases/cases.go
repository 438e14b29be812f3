// Package cases holds convergence cases, situations that operator authors report, each cut down to one
// object, and runs them against a real API server with any way of reconciling.
package cases

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"

	"sigs.k8s.io/yaml"
)

//go:embed testdata/*.yaml
var files embed.FS

// Case is an object and what happens to it. It is reconciled first, which creates it. After that and
// after every step, a second reconcile must send no write.
type Case struct {
	Name string `json:"name"`
	// Given are objects that exist beforehand.
	Given []Document `json:"given"`
	// Desired is the operator's object. The runner names it, unless it has a name.
	Desired Document `json:"desired"`
	// With edits Desired before the first reconcile.
	With Edits `json:"with"`
	// Admit is what a mutating webhook does to every write of the object, or to those that AdmitWhen names.
	Admit     Edits `json:"admit"`
	AdmitWhen When  `json:"admitWhen"`
	// NeedsEnsure marks a case that get, EqualSpec, MergeInto, ValidateUpdate and update cannot pass.
	NeedsEnsure bool `json:"needsEnsure"`
	// NotForEnsure marks a case that ends otherwise where there is a record of what desired once had.
	NotForEnsure bool   `json:"notForEnsure"`
	Steps        []Step `json:"steps"`
}

// Step is some edits, one reconcile and what must hold afterwards. Paths are JSON pointers.
type Step struct {
	// Change is the operator's edit of its desired object.
	Change Edits `json:"change"`
	// Outside is someone else's update of the live object, and Status one through its status subresource.
	Outside Edits `json:"outside"`
	Status  Edits `json:"status"`
	// Replace is someone else's edit of a copy, which they create in the object's place.
	Replace Edits `json:"replace"`
	// Restart gives the operator a new reconciler. After it and after Replace, a dry run counts as no write.
	Restart bool `json:"restart"`
	// EndAdmission removes the webhook.
	EndAdmission bool `json:"endAdmission"`
	// Want has values of the live object; null means absent.
	Want map[string]Value `json:"want"`
	// Keep has paths that are set before the reconcile and the same after it.
	Keep    []string `json:"keep"`
	NoWrite bool     `json:"noWrite"`
	// Refused is a field path: the reconcile sends no write, and returns an error that names it.
	Refused string `json:"refused"`
}

// Builtin returns the commonly reported cases.
func Builtin() ([]Case, error) {
	return load("testdata/builtin.yaml")
}

// All returns the cases of Builtin and the corner cases of each API group.
func All() ([]Case, error) {
	names, err := fs.Glob(files, "testdata/*.yaml")
	if err != nil {
		return nil, err
	}
	var all []Case
	for _, name := range names {
		some, err := load(name)
		if err != nil {
			return nil, err
		}
		all = append(all, some...)
	}
	return all, nil
}

func load(name string) ([]Case, error) {
	text, err := files.ReadFile(name)
	if err != nil {
		return nil, err
	}
	parsed, err := Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return parsed, nil
}

// Parse reads a file of cases. An unknown key is an error.
func Parse(text []byte) ([]Case, error) {
	data, err := yaml.YAMLToJSON(text)
	if err != nil {
		return nil, err
	}
	var file struct {
		Bases []Value `json:"bases"` // a place for YAML anchors
		Cases []Case  `json:"cases"`
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&file); err != nil {
		return nil, err
	}
	return file.Cases, nil
}
