package reconcilegen

import "testing"

func TestFarewell(t *testing.T) {
	for name, c := range map[string]struct {
		facts childOwnership
		want  pruneAction
	}{
		"a child":                          {childOwnership{child: true, referenced: true}, pruneDelete},
		"one that can have no reference":   {childOwnership{child: true}, pruneDelete},
		"a reference alone":                {childOwnership{referenced: true}, pruneLeave},
		"terminating":                      {childOwnership{child: true, referenced: true, terminating: true, tagged: true}, pruneLeave},
		"orphaned":                         {childOwnership{child: true, orphaned: true}, pruneLeave},
		"taken over":                       {childOwnership{child: true, controlled: true, owned: true}, pruneLeave},
		"taken over as another's child":    {childOwnership{child: true, controlled: true, owned: true, tagged: true}, pruneRelease},
		"shared with its controller":       {childOwnership{child: true, referenced: true, controlled: true, owned: true}, pruneRelease},
		"with another owner's reference":   {childOwnership{child: true, referenced: true, owned: true}, pruneRelease},
		"another's child too":              {childOwnership{child: true, tagged: true}, pruneRelease},
		"in another manager's record, too": {childOwnership{child: true, referenced: true, managed: true}, pruneRelease},
	} {
		if got := c.facts.farewell(); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
