package scenarios

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reconcilegen/reconcile-gen/test/internal/project"
)

// exampleAPI copies the sources of the example API into a folder of the module.
func (m *module) exampleAPI(t *testing.T, dir string) {
	t.Helper()
	if err := os.CopyFS(filepath.Join(m.Dir, dir), os.DirFS("../../examples/api/v1")); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{outputName, supportName, "zz_generated.deepcopy.go"} {
		if err := os.Remove(filepath.Join(m.Dir, dir, name)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestControllerGenRunsBeforeOrAfter(t *testing.T) {
	checkout, m := project.Checkout(t), newModule(t)
	checkout.Run("make", "bin/controller-gen")
	controllerGen := func(dir string) {
		m.Run(filepath.Join(checkout.Dir, "bin/controller-gen"), "object", "crd", "paths=./"+dir+"/v1", "output:crd:dir="+dir+"/crd")
	}
	m.exampleAPI(t, "before/v1")
	controllerGen("before")
	m.mustGenerate(t, "./before/v1")

	m.exampleAPI(t, "after/v1")
	m.mustGenerate(t, "./after/v1")
	controllerGen("after")

	for _, name := range []string{
		"v1/" + outputName, "v1/" + supportName, "v1/zz_generated.deepcopy.go", "crd/infra.example.com_backends.yaml",
		"crd/infra.example.com_clusters.yaml", "crd/infra.example.com_cloudclusters.yaml",
	} {
		for _, dir := range []string{"before", "after"} {
			if m.Read(dir+"/"+name) != checkout.Read("examples/api/"+name) {
				t.Errorf("with controller-gen %s us, %s differs from the one checked in", dir, name)
			}
		}
	}
}

func TestAFieldAddedLaterIsFrozen(t *testing.T) {
	m := newModule(t)
	if err := os.CopyFS(filepath.Join(m.Dir, "v1"), os.DirFS("../../examples/api/v1")); err != nil {
		t.Fatal(err)
	}
	m.Write("v1/cluster_types.go", strings.Replace(m.Read("v1/cluster_types.go"),
		"type Subnet struct {", "type Subnet struct {\n\tZone string `json:\"zone\"`", 1))
	m.Write("main.go", `package main

import (
	"fmt"

	v1 "example.test/v1"
)

func main() {
	oldObj := &v1.Cluster{Spec: v1.ClusterSpec{Subnets: []v1.Subnet{{Zone: "a"}}}}
	newObj := &v1.Cluster{Spec: v1.ClusterSpec{Subnets: []v1.Subnet{{Zone: "b"}}}}
	fmt.Print(newObj.EqualSpec(oldObj), newObj.ValidateUpdate(oldObj))
}
`)
	m.mustGenerate(t, "./v1")
	if got, want := m.Run("go", "run", "."), "false [spec.subnets[0].zone: Forbidden: field is immutable]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTheReviewedFileShowsAFieldThatALibraryGains(t *testing.T) {
	p := project.New(t)
	p.Env = []string{"GOWORK=off", "GOFLAGS=-mod=vendor"}
	p.Write("go.mod", "module example.test/app\n\ngo 1.24\n\nrequire example.test/lib v1.0.0\n")
	p.Write("vendor/modules.txt", "# example.test/lib v1.0.0\n## explicit; go 1.24\nexample.test/lib\n")
	p.Write("types.go", `package app

import "example.test/lib"

// +reconcile:generate
type Spec struct {
	Disks []lib.Disk
	// +reconcile:mutable
	Free lib.Free
}
`)
	reviewed := func(disk, tuning, free string) string {
		p.Write("vendor/example.test/lib/lib.go", "package lib\ntype Disk struct{ Tuning *Tuning; "+disk+" int }\n"+
			"type A struct{ B }\ntype B struct{ C []C }\ntype C struct{ D }\ntype D struct{ Disk Disk }\n"+
			"type Tuning struct{ "+tuning+" int }\ntype Free struct{ "+free+" int }\n")
		p.Run(project.Generator(t), ".")
		return p.Read(outputName)
	}
	before := reviewed("Size", "Reads", "A")
	if after := reviewed("Size", "Reads, Writes", "A"); after == before || after != strings.Replace(before, "Reads\n", "Reads, Writes\n", 1) {
		t.Errorf("a new immutable field changes\n%s\ninto\n%s", before, after)
	}
	if after := reviewed("Size", "Reads", "A, B"); after != before {
		t.Errorf("a new mutable field changes\n%s\ninto\n%s", before, after)
	}

	p.Write("types.go", strings.Replace(p.Read("types.go"), "lib.Disk", "lib.A", 1))
	before = reviewed("Size", "Reads", "A")
	grown, renamed := reviewed("Size", "Reads, Writes", "A"), reviewed("Size", "Writes", "A")
	if !strings.Contains(before, "5 fields in 6 types") || !strings.Contains(grown, "6 fields in 6 types") || renamed == before {
		t.Errorf("a large subtree gives\n%s\nand then\n%s\nand\n%s", before, grown, renamed)
	}
}
