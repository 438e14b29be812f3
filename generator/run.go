package generator

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/diag"
	"github.com/reconcilegen/reconcile-gen/generator/internal/load"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/plan"
)

// run is one invocation: where it stands, and the problems that it has found so far.
type run struct {
	dir      string
	notices  io.Writer
	problems diag.List
}

func newRun(dir string, notices io.Writer) (*run, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, failure(err)
	}
	if notices == nil {
		notices = io.Discard
	}
	return &run{dir: dir, notices: notices}, nil
}

// plan loads and plans the packages of every module that the patterns reach. It fails on any problem so far.
func (r *run) plan(patterns []string) ([]*model.Package, error) {
	queries, err := load.Find(r.dir, orDefault(patterns))
	if err != nil {
		return nil, failure(err)
	}
	var packages []*model.Package
	var notices, unselected diag.List
	planned := map[string]bool{}
	selected := false
	for _, query := range queries {
		prog, err := load.Packages(query.Dir, query.Patterns)
		if err != nil {
			return nil, failure(err)
		}
		if len(prog.Problems) > 0 {
			// What the parser made of broken source would only lead to false reports.
			r.problems = append(r.problems, prog.Problems...)
			selected = true
			continue
		}
		result := plan.Build(prog)
		// Planning may have loaded more.
		r.problems = slices.Concat(r.problems, prog.Problems, result.Problems)
		notices = slices.Concat(notices, prog.Notices, result.Notices)
		unselected = append(unselected, result.Unselected...)
		for _, pkg := range result.Packages {
			selected = selected || len(pkg.Roots) > 0
			if !planned[pkg.Source.Dir] {
				planned[pkg.Source.Dir] = true
				packages = append(packages, pkg)
			}
		}
	}
	if !selected {
		// Markers in one module may serve a type that is selected in another.
		r.problems = append(r.problems, unselected...)
	}
	r.tell(notices)
	return packages, r.refusal()
}

func (r *run) tell(notices diag.List) {
	for _, notice := range notices.Sorted() {
		fmt.Fprintln(r.notices, r.format(notice))
	}
}

// refusal returns the problems so far as one error, or nil.
func (r *run) refusal() error {
	var errs []error
	for _, problem := range r.problems.Sorted() {
		errs = append(errs, errors.New(r.format(problem)))
	}
	return errors.Join(errs...)
}

// failure words an error that has no place in the source.
func failure(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("reconcile-gen: %w", err)
}

func (r *run) format(problem diag.Problem) string {
	// A message may name a second place.
	message := strings.ReplaceAll(problem.Message, " "+r.dir+string(filepath.Separator), " ")
	if problem.Pos.Filename == "" {
		return "reconcile-gen: " + message
	}
	problem.Pos.Filename = r.relative(problem.Pos.Filename)
	return problem.Pos.String() + ": " + message
}

// absolute resolves a path from the command line.
func (r *run) absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(r.dir, path)
}

// relative shortens a path as the go command does: it stays absolute where that is shorter.
func (r *run) relative(path string) string {
	if rel, err := filepath.Rel(r.dir, path); err == nil && len(rel) < len(path) {
		return rel
	}
	return path
}

func orDefault(patterns []string) []string {
	if len(patterns) == 0 {
		return []string{"."}
	}
	return patterns
}

func quoted(words []string) string {
	all := make([]string, len(words))
	for i, word := range words {
		all[i] = strconv.Quote(word)
	}
	return strings.Join(all, ", ")
}
