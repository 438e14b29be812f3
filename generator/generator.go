// Package generator runs reconcile-gen: it loads packages, plans each field's rules, emits code and writes it.
//
// The text of every error is ready to print. One about the input has a line for each problem, in the form
// "file:line:col: what is wrong; what to write instead".
package generator

import (
	"errors"
	"fmt"
	"go/token"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/emit"
	"github.com/reconcilegen/reconcile-gen/generator/internal/load"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/write"
)

// Options say what to generate.
type Options struct {
	// Dir is the folder to which patterns, HeaderFile, PolicyDir, EngineDir and reported positions are relative.
	// Empty means the working directory.
	Dir string
	// Patterns name packages as for the go command, but "./..." goes on into nested modules. None means ".".
	Patterns []string
	// HeaderFile holds a comment, such as a licence, for the top of each file. Year replaces YEAR in it.
	HeaderFile, Year string
	// PolicyDir is the folder for the admission policies of the types that are marked +reconcile:policy.
	PolicyDir string
	// EngineDir is the folder for the one engine that all packages with an ensure alias share. If it is empty, each of
	// them gets its own, in internal/reconcilegen below it.
	EngineDir string
	// Notices, if not nil, gets the remarks that do not make a run fail.
	Notices io.Writer
}

// Generate writes zz_generated.reconcile.go and zz_generated.reconcile_support.go in each package that selects
// a type, and removes them from those that no longer do. It does the same for policies and for the engine of Ensure.
// If any package has a problem, it changes nothing.
func Generate(opts Options) error {
	r, err := newRun(opts.Dir, opts.Notices)
	if err != nil {
		return err
	}
	files, changes, err := r.changes(opts)
	if err != nil {
		return err
	}
	if err := write.Apply(changes); err != nil {
		return failure(err)
	}
	return failure(write.Sweep(files))
}

// Verify prints a diff of what Generate would change, and returns an error if there is anything.
func Verify(diff io.Writer, opts Options) error {
	r, err := newRun(opts.Dir, opts.Notices)
	if err != nil {
		return err
	}
	_, changes, err := r.changes(opts)
	if err != nil {
		return err
	}
	var errs []error
	for _, c := range changes {
		name := filepath.ToSlash(r.relative(c.Path))
		if err := c.Diff(diff, name); err != nil {
			return failure(err)
		}
		errs = append(errs, fmt.Errorf("%s: %s; run reconcile-gen without --verify", name, c.State()))
	}
	return errors.Join(errs...)
}

// changes runs every stage but the writing. It returns what the files should hold, and those that do not.
func (r *run) changes(opts Options) ([]write.File, []write.Change, error) {
	if strings.Trim(opts.Year, "0123456789-, ") != "" {
		return nil, nil, failure(fmt.Errorf("year %q is not a year; write one such as 2026 or 2024-2026", opts.Year))
	}
	if opts.HeaderFile != "" {
		opts.HeaderFile = r.absolute(opts.HeaderFile)
	}
	header, problems, err := write.Header(opts.HeaderFile, opts.Year)
	if err != nil {
		return nil, nil, failure(err)
	}
	r.problems = append(r.problems, problems...)

	packages, err := r.plan(opts.Patterns)
	if err != nil {
		return nil, nil, err
	}
	var files []write.File
	selected, engines := false, map[engine]bool{}
	for _, pkg := range packages {
		selected = selected || len(pkg.Roots) > 0
		var e engine
		if pkg.Ensurer != nil && !pkg.Source.Library {
			if e = r.engineOf(pkg, opts.EngineDir); !engines[e] && len(r.problems) == 0 {
				files, engines[e] = append(files, r.engineFiles(e, header)...), true
			}
		}
		files = append(files, r.files(pkg, e, header)...)
	}
	files = append(files, r.orphanedEngines(packages, opts.Patterns, engines)...)
	policies, err := r.policies(packages, opts.PolicyDir)
	if err != nil {
		return nil, nil, failure(err)
	}
	files = append(files, policies...)
	changes, problems := write.Changes(files)
	r.problems = append(r.problems, problems...)
	if err := r.refusal(); err != nil {
		return nil, nil, err
	}
	if !selected {
		fmt.Fprintf(r.notices, "reconcile-gen: no type is selected in %s; write \"// +reconcile:generate\" above a struct, or above an alias of one\n",
			quoted(orDefault(opts.Patterns)))
	}
	return files, changes, nil
}

// files returns what a package's generated files should hold.
func (r *run) files(pkg *model.Package, e engine, header []byte) []write.File {
	if pkg.Source.Library {
		if len(pkg.Roots) > 0 {
			r.problems.Addf(token.Position{Filename: pkg.Source.Dir}, "package %s is a dependency, which cannot be written to; "+
				"select its types by an alias in a package of your own", pkg.Source.Path)
		}
		return nil
	}
	reviewed := write.File{Path: filepath.Join(pkg.Source.Dir, load.ReviewedFile)}
	support := write.File{Path: filepath.Join(pkg.Source.Dir, load.SupportFile)}
	if len(pkg.Roots) > 0 {
		out, problems := emit.Package(pkg, e.importPath)
		r.problems = append(r.problems, problems...)
		header = append(write.BuildLine(pkg.Builds), header...)
		reviewed.Content, support.Content = slices.Concat(header, out.Reviewed), slices.Concat(header, out.Support)
	}
	return []write.File{reviewed, support}
}
