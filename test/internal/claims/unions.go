package claims

import (
	"regexp"
	"slices"
)

// union has JSON names.
type union struct {
	selector string
	members  []string
}

var selectorValues = regexp.MustCompile(` \([^)]*\)`)

// ownUnions returns the unions that the site is a member or the selector of. Those of embedded structs count too.
func (cl *claim) ownUnions() []union {
	all := cl.parent.unions
	for _, lines := range cl.table.embeddedIn(cl.parent.Path) {
		all = slices.Concat(all, decide(lines, cl.holds).unions)
	}
	return slices.DeleteFunc(slices.Clone(all), func(u union) bool {
		return cl.Name == "" || cl.Name != u.selector && !slices.Contains(u.members, cl.Name)
	})
}

// displaced reports whether a preserved site goes once desired leaves it out, because the filled object sets a rival.
// That is not known if it depends on a selector's value, on a default, or on rules that hold only at times.
func (cl *claim) displaced() (goes, known bool) {
	known = true
	for _, u := range cl.ownUnions() {
		for _, sibling := range cl.Parent.Children {
			if sibling.Name == cl.Name || slices.Contains(u.members, sibling.Name) {
				rival := cl.claimAt(sibling, cl.holds)
				known = known && u.selector == "" && !rival.ignored && !rival.conditional() && !sibling.Value.IsZero()
				goes = true
			}
		}
	}
	return goes, known && !(goes && cl.hasDefault())
}

// conditional reports whether a condition has a say in the site's rules.
func (cl *claim) conditional() bool {
	return len(conditions(cl.lines[cl.Site])) > 0 || cl.parent != nil && cl.parent.conditional()
}
