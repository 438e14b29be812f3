// Package claims holds the text of explain against behaviour. It reads the text as a user would, edits each
// site of a filled object in each way that a rule speaks of, and asks the generated functions. It shares no code
// with the generator.
package claims

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/reconcilegen/reconcile-gen/test/internal/laws"
)

// Explained is what explain printed for a type.
type Explained struct {
	Name, Text string
	// Comment is the doc comment of its ValidateUpdate, and OtherComments has those of EqualSpec and DiffSpec.
	Comment, OtherComments string
	// Own starts the path of every package whose fields explain has to list.
	Own string
	// Conditions names the conditions in the type's source, so that one which explain omits is still tried.
	Conditions []string
	// Answers replaces the results of functions, by name. The code under test consults it.
	Answers map[string]any
}

// Tally counts the verdicts that were compared with behaviour, by kind.
type Tally map[string]int

// Total returns the number of all verdicts.
func (t Tally) Total() (total int) {
	for _, n := range t {
		total += n
	}
	return total
}

// Save writes the tally as JSON, for the test that started this one.
func (t Tally) Save(path string) error {
	document, err := json.Marshal(t)
	if err != nil {
		return err
	}
	return os.WriteFile(path, document, 0o666)
}

// Check fails for each claim about T that the functions do not bear out.
func Check[T any](t *testing.T, s laws.Subject[T], e Explained, tally Tally) {
	t.Helper()
	faults, err := verify(functionsOf(s), reflect.ValueOf(laws.Filled[T]()), e, tally)
	if err != nil {
		t.Fatal(err)
	}
	for _, fault := range faults {
		t.Error(fault)
	}
}

// functions is a laws.Subject for pointers to a type that is known only at run time.
type functions struct {
	equal    func(live, desired reflect.Value) bool
	merged   func(live, desired reflect.Value) reflect.Value
	diff     func(live, desired reflect.Value) []string
	refusals func(oldObj, newObj reflect.Value) (messages []string)
}

func functionsOf[T any](s laws.Subject[T]) functions {
	object := func(v reflect.Value) *T { return v.Interface().(*T) }
	return functions{
		equal: func(live, desired reflect.Value) bool { return s.Equal(object(live), object(desired)) },
		diff:  func(live, desired reflect.Value) []string { return s.Diff(object(live), object(desired)) },
		merged: func(live, desired reflect.Value) reflect.Value {
			merged := laws.Clone(object(live))
			s.Merge(merged, object(desired))
			return reflect.ValueOf(merged)
		},
		refusals: func(oldObj, newObj reflect.Value) (messages []string) {
			for _, err := range s.Validate(object(oldObj), object(newObj)) {
				messages = append(messages, err.Error())
			}
			return messages
		},
	}
}

// checker checks one type.
type checker struct {
	functions
	Explained
	filled  reflect.Value
	table   *table
	comment *comment
	// lines has the row of each site.
	lines map[*laws.Site][]line
	tally Tally
	// faults has one message for each site and edit.
	faults map[string]string
}

func verify(f functions, filled reflect.Value, e Explained, tally Tally) (faults []string, err error) {
	table, err := parse(e.Text)
	if err != nil {
		return nil, err
	}
	c := &checker{functions: f, Explained: e, filled: filled, table: table, lines: map[*laws.Site][]line{}, tally: tally, faults: map[string]string{}}
	if c.comment, err = parseComment(e.Comment, e.Name); err != nil {
		return nil, err
	}
	c.checkOtherComments()
	c.probeOtherSpellings(table)
	sites := laws.Sites(c.filled)
	for _, site := range sites {
		c.lines[site] = table.lines(site.Path)
	}
	all := slices.Concat(e.Conditions, conditions(slices.Concat(slices.Collect(maps.Values(table.rows))...)))
	defer clear(c.Answers)
	for _, site := range sites[1:] {
		switch listed := c.lines[site] != nil; {
		case !site.IsCovered() && strings.HasPrefix(site.Path, "status") && table.rows["status"] != nil:
			continue // it has functions of its own
		case listed && !site.IsCovered():
			c.faults[site.Path] = "has a row, though it is not covered"
		case !listed && site.IsCovered() && c.mustBeListed(site):
			c.faults[site.Path] = "has no row"
		}
		c.probeEachWay(site, all, (*claim).probe)
	}
	for _, site := range sites {
		for goName, lines := range table.embedded[site.Path] {
			inline := site.Inline(goName)
			c.lines[inline] = lines
			c.probeEachWay(inline, all, (*claim).probeEmbedded)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(c.faults)) {
		faults = append(faults, key+": "+c.faults[key])
	}
	return faults, nil
}

// probeEachWay probes a site under each combination of answers.
func (c *checker) probeEachWay(site *laws.Site, conditions []string, probe func(*claim)) {
	for holds := range c.answers(site, conditions) {
		clear(c.Answers)
		for name, answer := range holds {
			c.Answers[name] = answer
		}
		probe(c.claimAt(site, holds))
	}
}

// probeOtherSpellings checks that a field which is part of another counts where that one is unset. It then takes
// such fields out of the object, since they would stand in for the other in every probe.
func (c *checker) probeOtherSpellings(t *table) {
	for _, site := range laws.Sites(c.filled) {
		other := decide(t.lines(site.Path), nil).partOf
		if other == "" {
			continue
		}
		other = strings.TrimSuffix(site.Path, site.Name) + other
		alone := laws.Find(laws.Find(c.filled, other).Cleared(), site.Path)
		ignored := false
		for s := laws.Find(c.filled, other); s != nil; s = s.Parent {
			r := decide(t.lines(s.Path), nil)
			ignored = ignored || r.ignored && !r.initial
		}
		c.filled = laws.Find(c.filled, site.Path).Cleared()
		cl := &claim{checker: c, Site: site}
		cl.expect("use the other spelling", "noticed", !ignored, !c.equal(alone.Cleared(), alone.With(alone.Value)), nil)
	}
}

// answers yields each combination of the conditions that explain names on the way to a site. All other
// conditions must make no difference, so each combination comes once with them false and once with them true.
func (c *checker) answers(site *laws.Site, all []string) func(func(map[string]bool) bool) {
	var lines []line
	for s := site; s != nil; s = s.Parent {
		lines = append(lines, c.lines[s]...)
	}
	named := conditions(lines)
	if only := decide(c.lines[site], nil).keepsOnly; only != "" {
		named = append(named, only)
	}
	others := []bool{false}
	if slices.ContainsFunc(all, func(name string) bool { return !slices.Contains(named, name) }) {
		others = append(others, true)
	}
	return func(yield func(map[string]bool) bool) {
		for _, other := range others {
			for bits := range 1 << len(named) {
				holds := map[string]bool{}
				for _, name := range all {
					holds[name] = other
				}
				for i, name := range named {
					holds[name] = bits>>i&1 == 1
				}
				if !yield(holds) {
					return
				}
			}
		}
	}
}

// mustBeListed reports whether a site is a field of one of the user's own types. Its row is then complete.
func (c *checker) mustBeListed(site *laws.Site) bool {
	return site.Name != "" && strings.HasPrefix(site.Parent.Target.Type().PkgPath(), c.Own)
}

// claim is a site with its rules.
type claim struct {
	*checker
	*laws.Site
	rules
	parent *claim
	holds  map[string]bool
}

func (c *checker) claimAt(site *laws.Site, holds map[string]bool) *claim {
	cl := &claim{checker: c, Site: site, holds: holds, rules: decide(c.lines[site], holds)}
	if site.Parent != nil {
		cl.parent = c.claimAt(site.Parent, holds)
		cl.inherit()
	}
	return cl
}

// inherit adds what the site's row need not say.
func (cl *claim) inherit() {
	above := cl.parent
	cl.initial = cl.initial || above.initial && !cl.ignored
	cl.ignored = cl.ignored || above.ignored || !cl.IsCovered()
	if cl.isKey() && above.Name == "" && !above.parent.ignored { // another key makes another item, also of initial ones
		cl.ignored, cl.initial = false, false
	}
	if cl.mustBeListed(cl.Site) || !cl.IsCovered() {
		return
	}
	says := func(a aspect) bool {
		return slices.ContainsFunc(cl.lines[cl.Site], func(l line) bool { return l.aspect == a })
	}
	cl.sensitive = cl.sensitive || above.sensitive && !cl.shown
	if !says(updating) {
		if above.change {
			cl.update = frozen
		}
		cl.mixed = above.mixed
	}
	// Preserve stops at keys, and at items that have none.
	if !says(preserving) && above.preserved && !cl.isKey() && (cl.Name != "" || above.keys != nil || above.placed || above.Target.Kind() == reflect.Map) {
		cl.keeping = keeping{preserved: true, keepsOthers: cl.Target.Kind() == reflect.Map || cl.keys != nil || cl.pairsByValue()}
	}
}

func (cl *claim) isKey() bool {
	name, item := cl.Name, cl.parent
	for ; name != "" && item.Name != ""; item = item.parent {
		name = item.Name + "." + name
	}
	return name != "" && item.parent != nil && slices.Contains(item.parent.keys, name)
}

// holdsKey reports whether the site is a field of an item with one of the keys in it.
func (cl *claim) holdsKey() bool {
	return cl.Name != "" && cl.parent.Name == "" && cl.parent.parent != nil &&
		slices.ContainsFunc(cl.parent.parent.keys, func(key string) bool { return strings.HasPrefix(key, cl.Name+".") })
}

// expect notes a fault unless the functions did what explain says.
func (cl *claim) expect(edit, outcome string, want, got bool, evidence []string) {
	if !want {
		outcome = "not " + outcome
	}
	cl.tally[edit+": "+outcome]++
	key := cl.Path + ": " + edit + ": want " + outcome
	if want == got || cl.faults[key] != "" {
		return
	}
	var says, holding []string
	for _, l := range cl.lines[cl.Site] {
		says = append(says, l.text)
	}
	for _, name := range slices.Sorted(maps.Keys(cl.holds)) {
		if cl.holds[name] {
			holding = append(holding, name)
		}
	}
	cl.faults[key] = fmt.Sprintf("explain says %q, the functions give %.200q, and these conditions hold: %.200v", says, evidence, strings.Join(holding, " "))
}
