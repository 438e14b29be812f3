package conformance

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// TestLaws runs the law checker on random objects, on the fixtures as written and as the server stores
// them, and on the fully filled objects that upstream ships.
func TestLaws(t *testing.T) {
	objects := lawFixtures(t)
	for _, k := range kinds {
		t.Run(k.alias, func(t *testing.T) { k.checkLaws(t, objects(t, k)) })
	}
}

func lawFixtures(t *testing.T) func(*testing.T, kind) []client.Object {
	fixtures := loadFixtures(t)
	api := filepath.Join(moduleDir(t, "k8s.io/api"), "testdata")
	apiextensions := filepath.Join(moduleDir(t, "k8s.io/apiextensions-apiserver"), "pkg", "apis", "testdata")
	return func(t *testing.T, k kind) []client.Object {
		var objects []client.Object
		for _, f := range fixtures {
			if f.kindName() == kindFor(k.newObject()).alias && f.Since <= stockServer(t).Minor {
				s := newStage(t, f)
				desired := s.object(t, f.Object)
				live := s.create(t, desired)
				s.remove(t, live)
				objects = append(objects, desired, live)
			}
		}
		switch k.goType.Name() {
		case "APIService": // kube-aggregator ships none
			return objects
		case "CustomResourceDefinition":
			return append(objects, upstreamFixtures(t, apiextensions, k)...)
		default:
			return append(objects, upstreamFixtures(t, api, k)...)
		}
	}
}

// upstreamFixtures returns a kind's object from each release in a module's testdata.
func upstreamFixtures(t *testing.T, dir string, k kind) []client.Object {
	gvk := must(stockServer(t).Client.GroupVersionKindFor(k.newObject()))(t)
	group := gvk.Group
	if group == "" {
		group = "core"
	}
	var objects []client.Object
	for _, name := range must(filepath.Glob(filepath.Join(dir, "*", group+"."+gvk.Version+"."+gvk.Kind+".json")))(t) {
		obj := k.newObject()
		check(t, json.Unmarshal(must(os.ReadFile(name))(t), obj))
		objects = append(objects, obj)
	}
	if len(objects) == 0 {
		t.Fatalf("%s has no %s", dir, gvk)
	}
	return objects
}

func moduleDir(t *testing.T, module string) string {
	return strings.TrimSpace(string(must(exec.Command("go", "list", "-m", "-f", "{{.Dir}}", module).Output())(t)))
}
