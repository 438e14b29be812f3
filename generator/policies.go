package generator

import (
	"errors"
	"fmt"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/diag"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/policy"
	"github.com/reconcilegen/reconcile-gen/generator/internal/write"
)

// policies returns what the files in dir should hold. Without a dir, it only checks that the policies could be written.
func (r *run) policies(packages []*model.Package, dir string) ([]write.File, error) {
	wanted := dir != ""
	dir = r.absolute(dir)
	contents, askers := map[string][]byte{}, map[string]token.Position{}
	var notices diag.List
	for _, pkg := range packages {
		for _, root := range pkg.Roots {
			if root.Policy == nil {
				continue
			}
			result := policy.Build(root)
			if other, taken := askers[policy.KindOf(result.File)]; taken {
				r.problems.Addf(root.Policy.Pos, "this kind has a policy from %s already; keep one", other)
			}
			if r.problems = append(r.problems, result.Problems...); wanted {
				notices = append(notices, result.Notices...)
			} else {
				notices.Addf(root.Policy.Pos, "this run writes no policy; add the argument policyDir=config/policy")
			}
			source, err := filepath.Rel(dir, pkg.Source.Dir)
			if err != nil {
				return nil, err
			}
			contents[result.File], askers[policy.KindOf(result.File)] = append(write.YAMLHeader(source), result.YAML...), root.Policy.Pos
		}
	}
	if r.tell(notices); !wanted {
		return nil, nil
	}
	return r.policyFiles(packages, dir, contents, askers)
}

// policyFiles adds the kustomization, and the removal of policies that are no longer asked for. One whose package
// is not part of this run stays for as long as that package is there.
func (r *run) policyFiles(packages []*model.Package, dir string, contents map[string][]byte, askers map[string]token.Position) (files []write.File, err error) {
	listed := slices.Collect(maps.Keys(contents))
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("reading policyDir: %w", err)
	}
	for _, entry := range entries {
		source, ok := write.SourceOf(filepath.Join(dir, entry.Name()))
		if !ok || contents[entry.Name()] != nil {
			continue
		}
		inRun := slices.ContainsFunc(packages, func(pkg *model.Package) bool { return pkg.Source.Dir == source })
		if _, err := os.Stat(source); inRun || errors.Is(err, fs.ErrNotExist) {
			contents[entry.Name()] = nil
		} else if asker, taken := askers[policy.KindOf(entry.Name())]; taken {
			r.problems.Addf(asker, "this kind has the policy %s from %s already; mark one version only, and name both packages in the run", entry.Name(), source)
		} else {
			listed = append(listed, entry.Name())
		}
	}
	// The folder stays a kustomization even when it is empty, since another one refers to it.
	slices.Sort(listed)
	contents[policy.KustomizationFile] = append(write.YAMLHeader(""), policy.Kustomization(listed)...)
	contents[policy.NameReferenceFile] = append(write.YAMLHeader(""), policy.NameReference()...)
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		files = append(files, write.File{Path: filepath.Join(dir, name), Content: contents[name]})
	}
	return files, nil
}
