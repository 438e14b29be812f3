package load

import (
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reconcilegen/reconcile-gen/markers"
)

// filesOfOtherBuilds parses a package's tests and its files for other platforms or tags. Their errors are
// the compiler's to report. Files that BuildTag hides are left out, so that the output is the same whether
// or not controller-gen has run.
func (p *Program) filesOfOtherBuilds(s *source) []*file {
	if s.others != nil {
		return s.others
	}
	entries, err := os.ReadDir(s.dir())
	if err != nil {
		p.Problems.Addf(token.Position{Filename: s.dir()}, "%v", err)
	}
	var readings []*reading
	for _, entry := range entries {
		name := filepath.Join(s.dir(), entry.Name())
		other := strings.HasSuffix(name, "_test.go") || slices.Contains(s.IgnoredFiles, name)
		if other && isGoFile(entry.Name()) && !IsOutput(entry.Name()) {
			readings = append(readings, &reading{owner: s, name: name})
		}
	}
	inParallel(readings, func(r *reading) {
		if r.read(); !hiddenByTag(r.text) {
			r.parse(p.Fset, false)
		}
	})
	s.others = []*file{}
	for _, r := range readings {
		if r.file != nil {
			s.others = append(s.others, r.file)
		}
	}
	return s.others
}

// noticeUnread points out the first marker in each of the files, since it has no effect.
func (p *Program) noticeUnread(files []*file) {
	for _, f := range files {
		lines := f.lines(f.syntax.Comments...)
		if i := slices.IndexFunc(lines, func(c Comment) bool { return strings.HasPrefix(c.Text, markers.Prefix) }); i >= 0 {
			p.Notices.Addf(lines[i].Pos, "markers are not read in a test file, or in one that build constraints exclude; move the type to an ordinary file")
		}
	}
}
