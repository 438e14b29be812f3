// Package decision decides what to do about the differences between a live object and desired. It sends no request, and
// reads nothing but its arguments.
//
// Classify gives each difference one of four causes. The two tables in rules.go then give keep, overwrite, refuse or recreate.
package decision

// Decision is what to do with an object. It is final once it asks for no dry run.
type Decision struct {
	Resolution Resolution
	// Differences has an entry for each piece of evidence.
	Differences []Difference
	// DryRun is the question whose answer could change the decision.
	DryRun DryRun
	// Why names the rule that refuses the update, although the caller allows a recreation.
	Why string
}

// Difference is the decision about one field.
type Difference struct {
	Cause      Cause
	Resolution Resolution
	Rule       string
	// Awaits is the dry run that the rule needs. Until it is made, live's value is kept.
	Awaits DryRun
}

// Kept reports whether live's value stays.
func (d Difference) Kept() bool { return d.Resolution == Keep }

// Decide says what to do about the differences.
func Decide(facts Facts, evidence []Evidence) Decision {
	situations, sendsChange := make([]situation, len(evidence)), false
	for i, e := range evidence {
		situations[i] = situation{Facts: facts, Evidence: e, cause: Classify(e)}
		sendsChange = sendsChange || situations[i].cause == DesiredChanged && !firstRule(valueRules, situations[i]).Kept()
	}
	// The server's word outweighs a built-in rule, but not a marker.
	accepted := facts.Server == ServerAccepts && !facts.Limited

	d := Decision{Resolution: Keep, Differences: make([]Difference, len(evidence))}
	var overwritten, refused []int
	awaited := map[DryRun]bool{}
	for i, s := range situations {
		s.sendsChange = sendsChange
		d.Differences[i] = firstRule(valueRules, s)
		// No answer about a mutable field matters while the update is refused.
		awaited[d.Differences[i].Awaits] = awaited[d.Differences[i].Awaits] || s.Immutable || !facts.Forbidden || accepted
		if !d.Differences[i].Kept() {
			if overwritten = append(overwritten, i); s.Immutable && (s.Marked || !accepted) {
				refused = append(refused, i)
			}
		}
	}
	switch {
	case overwritten == nil:
	case !facts.Forbidden, accepted && refused == nil:
		d.Resolution = Overwrite
	case refused == nil: // they are refused only together
		awaited[ForbiddenUpdate] = d.refuseOrRecreate(situations, overwritten, true)
	default:
		awaited[ForbiddenUpdate] = d.refuseOrRecreate(situations, refused, facts.HoldsData)
	}
	// An earlier answer may spare a later question.
	for _, dryRun := range []DryRun{Create, Update, SwitchOff, ForbiddenUpdate} {
		if awaited[dryRun] {
			d.DryRun = dryRun
			break
		}
	}
	return d
}

// refuseOrRecreate decides on a recreation if one of the refused differences calls for it, or all if that is asked for.
// It reports whether the server must still be asked about the update.
func (d *Decision) refuseOrRecreate(situations []situation, refused []int, all bool) (askServer bool) {
	facts, recreating, marked := situations[0].Facts, 0, false
	for _, i := range refused {
		if d.Differences[i] = firstRule(immutableRules, situations[i]); d.Differences[i].Resolution == Recreate {
			recreating, marked = recreating+1, marked || situations[i].Marked
		} else if facts.MayRecreate {
			d.Why = d.Differences[i].Rule
		}
	}
	if recreating == 0 || all && recreating < len(refused) {
		d.Resolution = Refuse
		return facts.Server == ServerNotAsked && facts.Contested && !facts.Limited
	}
	d.Resolution, d.Why = Recreate, ""
	return facts.Server == ServerNotAsked && !marked
}

func firstRule(rules []rule, s situation) Difference {
	for _, r := range rules {
		switch {
		case !r.applies(s):
		case r.dryRun != NoDryRun && s.outcome(r.dryRun) == NotAsked:
			return Difference{Cause: s.cause, Resolution: Keep, Rule: r.name, Awaits: r.dryRun}
		case r.dryRun == NoDryRun || s.outcome(r.dryRun) == r.shows:
			return Difference{Cause: s.cause, Resolution: r.then, Rule: r.name}
		}
	}
	panic("the last rule of each table always applies")
}
