package claims

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/reconcilegen/reconcile-gen/test/internal/laws"
)

// This file reads the tables in the doc comments of the generated functions. At each site they must say what explain
// does, which the probes hold against behaviour.

const (
	anyOtherField = "(any other field)"
	unlessOthers  = ", unless a built-in rule or a library's tag says otherwise"
	restIsFrozen  = "; the rest is immutable unless listed"
)

var (
	commentRow = regexp.MustCompile(`(?m)^//\t(\(any other field\)|"(?:[^"\\]|\\.)*"|\S+) {2,}(.*)$`)
	nextCase   = regexp.MustCompile(`; (when [^:]+|otherwise): `)
	unchecked  = regexp.MustCompile(`; (metadata and status are not checked|metadata is not checked|status is mutable)`)
	repeats    = regexp.MustCompile(`(?:^|; )fields as in (\S+)$`)
)

// commentRows returns each line of the tables, its path and its rule.
func commentRows(text string) [][]string {
	rows := commentRow.FindAllStringSubmatch(text, -1)
	for _, row := range rows {
		for i, cell := range row {
			if plain, err := strconv.Unquote(cell); err == nil {
				row[i] = plain
			}
		}
	}
	return rows
}

// comment is the table of ValidateUpdate.
type comment struct{ table }

func parseComment(text, typeName string) (*comment, error) {
	c := &comment{table: table{rows: map[string][]line{}, sameAs: map[string]string{}}}
	rootless := func(path string) string {
		if path == anyOtherField || path == typeName {
			return ""
		}
		return path
	}
	for _, row := range commentRows(text) {
		path, rule := rootless(row[1]), row[2]
		if other := repeats.FindStringSubmatch(rule); other != nil {
			c.sameAs[path], rule = rootless(other[1]), strings.TrimSuffix(rule, other[0])
		}
		for _, exempt := range unchecked.FindAllString(rule, -1) {
			for _, name := range []string{"metadata", "status"} {
				if l, _ := parseLine("mutable"); strings.Contains(exempt, name) && c.rows[name] == nil {
					c.rows[name] = []line{l}
				}
			}
		}
		others := strings.Contains(rule, unlessOthers)
		rule = unchecked.ReplaceAllString(strings.Replace(rule, unlessOthers, "", 1), "")
		for text := range strings.Lines(nextCase.ReplaceAllString(rule, "\n$1: ")) {
			text, speaks := strings.CutSuffix(strings.TrimSpace(text), restIsFrozen)
			l, err := parseLine(text)
			if err != nil {
				return nil, fmt.Errorf("the doc comment, at %s: %w", row[1], err)
			}
			l.others, l.silentBelow = others, !speaks && strings.HasSuffix(text, "added or removed")
			c.rows[path] = append(c.rows[path], l)
		}
	}
	return c, nil
}

// lineAt returns the one that holds at a site under some answers, or nil.
func (c *comment) lineAt(site *laws.Site, holds map[string]bool) *line {
	lines := c.lines(site.Path)
	if lines == nil && site.Name != "" {
		lines = c.lines(strings.TrimPrefix(site.Parent.Path+".*", "."))
	}
	i := slices.IndexFunc(lines, func(l line) bool { return l.holds(holds) })
	if i < 0 {
		return nil
	}
	return &lines[i]
}

// probeComment compares the update rule of a site with what a reader of the doc comment would take it to be.
func (cl *claim) probeComment() {
	if !cl.IsCovered() {
		return
	}
	inLibrary := false
	for site := cl.Site; site != nil; site = site.Parent {
		inLibrary = inLibrary || site.Name != "" && !cl.mustBeListed(site)
		l := cl.comment.lineAt(site, cl.holds)
		if l == nil || l.silentBelow && site != cl.Site {
			continue
		}
		var said rules
		if l.apply(&said); site != cl.Site && said.change {
			said.update = frozen
		} else if site != cl.Site {
			said.update = update{}
		}
		if said.mixed = cl.mixed; site == cl.Site || !l.others || !inLibrary {
			cl.expect("read the doc comment", "the same rule", true, said.update == cl.update, []string{site.Path + ": " + l.text})
		}
		return
	}
}

// checkOtherComments looks for each phrase of the other functions' tables in the row that explain has for its path.
func (c *checker) checkOtherComments() {
	for _, row := range commentRows(c.OtherComments) {
		paths := []string{row[1]}
		if holder, folded := strings.CutSuffix("."+row[1], ".*"); folded {
			paths = nil
			for _, site := range laws.Sites(c.filled) {
				if site.Name != "" && site.Parent.Path == strings.TrimPrefix(holder, ".") {
					paths = append(paths, site.Path)
				}
			}
		} else if row[1] == c.Name {
			paths[0] = ""
		}
		for _, path := range paths {
			var says []string
			for _, l := range c.table.lines(path) {
				says = append(says, strings.Split(l.text, "; ")...)
			}
			for phrase := range strings.SplitSeq(repeats.ReplaceAllString(row[2], ""), "; ") {
				if c.tally["read the doc comment: the same phrase"]++; phrase != "" && !slices.Contains(says, phrase) {
					c.faults[path+": read the doc comment"] = fmt.Sprintf("it says %q, and explain %q", phrase, says)
				}
			}
		}
	}
}
