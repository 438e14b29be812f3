package generator

import (
	"fmt"
	"io"

	"github.com/reconcilegen/reconcile-gen/generator/internal/explain"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
)

// ExplainOptions say what to explain.
type ExplainOptions struct {
	// Dir is as in Options.
	Dir string
	// Package is a pattern as in Options. Empty means ".".
	Package string
	// Type is the name of a selected type.
	Type string
	// Path, if not empty, limits the output to the fields at and below it.
	Path string
	// Markdown asks for a table of what can be changed after creation.
	Markdown bool
}

// Explain prints the effective rules of a selected type's fields, and where each comes from.
func Explain(w io.Writer, opts ExplainOptions) error {
	r, err := newRun(opts.Dir, nil)
	if err != nil {
		return err
	}
	if opts.Package == "" {
		opts.Package = "."
	}
	packages, err := r.plan([]string{opts.Package})
	if err != nil {
		return err
	}
	root, err := findRoot(packages, opts)
	if err != nil {
		return failure(err)
	}
	return failure(explain.Write(w, root, explain.Options{Markdown: opts.Markdown, Path: opts.Path, Dir: r.dir}))
}

func findRoot(packages []*model.Package, opts ExplainOptions) (*model.Root, error) {
	var found *model.Root
	var holders, others []string
	for _, pkg := range packages {
		for _, root := range pkg.Roots {
			if root.Decl.Name() == opts.Type {
				found, holders = root, append(holders, pkg.Source.Path)
			} else {
				others = append(others, root.Decl.Name())
			}
		}
	}
	switch {
	case len(holders) > 1:
		return nil, fmt.Errorf("%q is selected in several packages; name one of %s", opts.Type, quoted(holders))
	case found != nil:
		return found, nil
	case others != nil:
		return nil, fmt.Errorf("%q is not a selected type in %q; name one of %s", opts.Type, opts.Package, quoted(others))
	}
	return nil, fmt.Errorf("no type is selected in %q; name the package in which %q, or an alias of it, has \"// +reconcile:generate\"",
		opts.Package, opts.Type)
}

// Markers prints the reference of all markers.
func Markers(w io.Writer, markdown bool) error {
	return failure(explain.Markers(w, markdown))
}
