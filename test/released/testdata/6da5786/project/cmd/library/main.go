// Command library uses every exported name of the release's Go packages.
package main

import (
	"embed"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator"
	"github.com/reconcilegen/reconcile-gen/markers"
	"github.com/reconcilegen/reconcile-gen/templates"
)

var (
	_ func(generator.Options) error                   = generator.Generate
	_ func(io.Writer, generator.Options) error        = generator.Verify
	_ func(io.Writer, generator.ExplainOptions) error = generator.Explain
	_ func(io.Writer, bool) error                     = generator.Markers
	_ func() []markers.Definition                     = markers.All
	_ *embed.FS                                       = &templates.Source
)

func main() {
	generate()
	vocabulary()
	files, err := templates.Source.ReadDir("_src")
	check(err)
	fmt.Println("templates:", len(files) > 0)
}

const types = `package queue

// +reconcile:generate
type Queue struct {
	Name string
	// +reconcile:growOnly
	Size int
}
`

func generate() {
	check(os.MkdirAll("scratch/queue", 0o777))
	defer os.RemoveAll("scratch")
	check(os.WriteFile("scratch/queue/types.go", []byte(types), 0o666))
	opts := generator.Options{
		Dir: "scratch", Patterns: []string{"./..."}, HeaderFile: "../hack/boilerplate.go.txt", Year: "2026", Notices: os.Stdout,
	}

	var diff strings.Builder
	fmt.Println("Verify fails before:", generator.Verify(&diff, opts) != nil, strings.Contains(diff.String(), "EqualSpec("))
	fmt.Println("Generate:", generator.Generate(opts))
	fmt.Println("Verify:", generator.Verify(os.Stdout, opts))
	output, err := os.ReadFile("scratch/queue/zz_generated.reconcile.go")
	check(err)
	fmt.Println("header:", strings.Contains(string(output), "// Copyright 2026 the"))
	check(generator.Explain(os.Stdout, generator.ExplainOptions{Dir: "scratch", Package: "./queue", Type: "Queue", Path: "Size", Markdown: true}))

	check(os.WriteFile("scratch/queue/types.go", []byte(strings.Replace(types, "growOnly", "growonly", 1)), 0o666))
	position, _, _ := strings.Cut(fmt.Sprint(generator.Generate(opts)), " ")
	fmt.Println("a misspelt marker:", position)
}

// vocabulary looks the release's markers up. Others, and further arguments, may join them.
func vocabulary() {
	var reference strings.Builder
	check(generator.Markers(&reference, true))
	all := markers.All()
	for _, name := range strings.Fields(`generate ensure preserve ignore listKey ordered unordered default sensitive
		mutable immutable setOnce noUnset growOnly noAddItem noRemoveItem`) {
		d := all[slices.IndexFunc(all, func(d markers.Definition) bool { return d.Name == name })]
		var args []string = slices.DeleteFunc(slices.Clone(d.Args), func(arg string) bool {
			return arg != "path" && arg != "when" && arg != "func"
		})
		listed := strings.Contains(reference.String(), markers.Prefix+d.Example) && strings.Contains(reference.String(), d.Help)
		fmt.Printf("%s%s: %q %q %q, listed: %t\n", markers.Prefix, d.Name, d.Group, d.Value, args, listed)
	}
	fmt.Printf("%q\n", []markers.Group{markers.Selecting, markers.Merging, markers.Updating})
	fmt.Printf("%q\n", []markers.Value{markers.NoValue, markers.Switch, markers.Names, markers.Literal})
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
