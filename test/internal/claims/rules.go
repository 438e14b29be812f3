package claims

import (
	"fmt"
	"strings"
)

// rules is what explain says about one site, once the conditions are decided.
type rules struct {
	update
	keeping
	// keys and byValue say how a list's items pair. Without either, they do so by position.
	keys              []string
	byValue, anyOrder bool
	// constant is a default as JSON, and derived the function that gives one.
	constant, derived  string
	ignored, sensitive bool
	// shown ends what the site would inherit of sensitive.
	shown bool
	// initial is set beside ignored where a value is still written while live has none.
	initial bool
	// custom says that a function compares the site.
	custom bool
	// cleanedUp says that a merge may change the site although it does not differ.
	cleanedUp bool
	// partOf names the field beside it for which the site is another spelling.
	partOf     string
	serverKeys []string
	// unions are those of a struct.
	unions []union
	// placed says that a list's items are known by their position.
	placed bool
}

// update lists the changes that ValidateUpdate refuses.
type update struct {
	change, set, unset, add, remove, shrink bool
	// always refuses the update whatever the site holds.
	always bool
	// transitions marks a rule about setting and removing, which holds for a struct too.
	transitions bool
	// mixed says that the rules further down differ.
	mixed bool
}

type keeping struct {
	preserved, keepsOthers bool
	// keepsOnly names the function that narrows keepsOthers.
	keepsOnly string
}

func (r rules) hasDefault() bool { return r.constant != "" || r.derived != "" }

func (r rules) pairsByValue() bool { return r.keys == nil && (r.byValue || r.anyOrder) }

// aspect is a set of phrases of which one at most holds for a site.
type aspect int

const (
	updating aspect = iota
	preserving
	ignoring
	// independent phrases do not exclude each other.
	independent
)

var (
	frozen = update{change: true, set: true, unset: true, add: true, remove: true}

	// updatePhrases start a line. limitPhrases may follow "mutable".
	updatePhrases = map[string]update{
		"mutable":                                {},
		"immutable":                              frozen,
		"cannot be added or removed":             {change: true, set: true, unset: true, add: true, remove: true, mixed: true},
		"items cannot be added or removed":       {change: true, set: true, unset: true, add: true, remove: true, mixed: true},
		"may only grow":                          {shrink: true, unset: true},
		"may be set once":                        {change: true, unset: true, add: true, remove: true, transitions: true},
		"may be set or removed, but not changed": {change: true, add: true, remove: true, transitions: true},
		"may be removed, but not set or changed": {change: true, set: true, add: true, remove: true, transitions: true},
	}
	limitPhrases = map[string]func(*update){
		"items cannot be added":             func(u *update) { u.add = true },
		"items cannot be removed":           func(u *update) { u.remove = true },
		"cannot be set later":               func(u *update) { u.set, u.transitions = true, true },
		"cannot be removed once set":        func(u *update) { u.unset, u.transitions = true, true },
		"then changes only as listed below": func(u *update) { u.mixed = true },
	}
	keepingPhrases = map[string]keeping{
		"not preserved":                {},
		"preserved":                    {preserved: true},
		"preserved, others' keys too":  {preserved: true, keepsOthers: true},
		"preserved, others' items too": {preserved: true, keepsOthers: true},
	}
	// otherPhrases are matched by their start, and get the rest.
	otherPhrases = []struct {
		start string
		apply func(r *rules, rest string)
	}{
		{"sensitive", func(r *rules, _ string) { r.sensitive = true }},
		{"hidden in messages", func(r *rules, _ string) { r.sensitive = true }},
		{"shown in messages", func(r *rules, _ string) { r.shown = true }},
		{"shown in messages, except what is sensitive", func(r *rules, _ string) { r.shown = true }},
		{"items pair by position", func(*rules, string) {}},
		{"items pair by value", func(r *rules, _ string) { r.byValue = true }},
		{"items pair by ", func(r *rules, keys string) { r.keys = strings.Split(keys, ", ") }},
		{"an item is known by its position", func(r *rules, _ string) { r.placed = true }},
		{"order counts", func(*rules, string) {}},
		{"any order", func(r *rules, _ string) { r.anyOrder = true }},
		{"union: ", func(r *rules, names string) { r.unions = append(r.unions, union{members: strings.Split(names, ", ")}) }},
		{"union by ", func(r *rules, rest string) {
			selector, names, _ := strings.Cut(selectorValues.ReplaceAllString(rest, ""), ": ")
			r.unions = append(r.unions, union{selector: selector, members: strings.Split(names, ", ")})
		}},
		{"on change: ", func(*rules, string) {}},
		{"normalized by ", func(r *rules, _ string) { r.custom = true }},
		{"compared by ", func(r *rules, _ string) { r.custom = true }},
		{"after a merge, ", func(r *rules, _ string) { r.cleanedUp = true }},
		{"compared and merged as part of ", func(r *rules, name string) { r.partOf = name }},
		{"the server's keys: ", func(r *rules, keys string) { r.serverKeys = strings.Split(keys, ", ") }},
	}
)

// parseRule returns the meaning of a line without its guard.
func parseRule(text string) (aspect, func(*rules), error) {
	if u, ok := parseUpdate(text); ok {
		return updating, func(r *rules) { r.update = u }, nil
	}
	// These are about several updates in a row, the server or the status functions, and so beyond the probes.
	if strings.HasPrefix(text, "caveat: ") || text == "not compared, and moves with the condition's status" {
		return independent, func(*rules) {}, nil
	}
	if initial := text == "written only while live has none"; initial || text == "ignored by compare and merge" {
		return ignoring, func(r *rules) { r.ignored, r.initial = true, initial }, nil
	}
	if text == "not compared, but written with any other change" {
		return ignoring, func(r *rules) { r.ignored, r.cleanedUp = true, true }, nil
	}
	if rest, found := strings.CutPrefix(text, "shared"); found { // only Ensure tells the two apart
		text = "preserved" + rest
	}
	k, ok := keepingPhrases[text]
	if name, narrowed := strings.CutPrefix(text, "preserved: items for which "); narrowed {
		k, ok = keeping{keepsOnly: strings.TrimSuffix(name, " holds")}, true
	}
	if ok {
		return preserving, func(r *rules) { r.keeping = k }, nil
	}
	if name, found := strings.CutPrefix(text, "default from "); found {
		return independent, func(r *rules) { r.derived = name }, nil
	}
	if value, found := strings.CutPrefix(text, "default "); found {
		return independent, func(r *rules) { r.constant = value }, nil
	}
	var steps []func(*rules)
phrases:
	for phrase := range strings.SplitSeq(text, "; ") {
		for _, known := range otherPhrases {
			if rest, found := strings.CutPrefix(phrase, known.start); found && (rest == "" || strings.HasSuffix(known.start, " ")) {
				steps = append(steps, func(r *rules) { known.apply(r, rest) })
				continue phrases
			}
		}
		return 0, nil, fmt.Errorf("no check knows the phrase %q", phrase)
	}
	return independent, func(r *rules) {
		for _, step := range steps {
			step(r)
		}
	}, nil
}

func parseUpdate(text string) (u update, ok bool) {
	if strings.HasPrefix(text, "update refused: ") {
		return update{always: true}, true
	}
	const except = ", except as listed below"
	phrases := strings.Split(strings.Replace(text, except, "", 1), "; ")
	u, ok = updatePhrases[phrases[0]]
	u.mixed = u.mixed || strings.Contains(text, except)
	for _, phrase := range phrases[1:] {
		limit, known := limitPhrases[phrase]
		if !known {
			return u, false
		}
		limit(&u)
	}
	return u, ok
}

// decide applies the lines whose guards hold.
func decide(lines []line, holds map[string]bool) (r rules) {
	decided := map[aspect]bool{}
	for _, l := range lines {
		if l.holds(holds) && (l.aspect == independent || !decided[l.aspect]) {
			decided[l.aspect] = true
			l.apply(&r)
		}
	}
	if holds[r.keepsOnly] {
		r.keeping = keeping{preserved: true, keepsOthers: true}
	}
	return r
}
