package ensure

import "testing"

func TestFarewell(t *testing.T) {
	for name, c := range map[string]struct {
		facts zzParting
		want  zzFarewell
	}{
		"a child":                          {zzParting{child: true, referenced: true}, zzDelete},
		"one that can have no reference":   {zzParting{child: true}, zzDelete},
		"a reference alone":                {zzParting{referenced: true}, zzLeaveAlone},
		"terminating":                      {zzParting{child: true, referenced: true, terminating: true, tagged: true}, zzLeaveAlone},
		"orphaned":                         {zzParting{child: true, orphaned: true}, zzLeaveAlone},
		"taken over":                       {zzParting{child: true, controlled: true, owned: true}, zzLeaveAlone},
		"taken over as another's child":    {zzParting{child: true, controlled: true, owned: true, tagged: true}, zzRelease},
		"shared with its controller":       {zzParting{child: true, referenced: true, controlled: true, owned: true}, zzRelease},
		"with another owner's reference":   {zzParting{child: true, referenced: true, owned: true}, zzRelease},
		"another's child too":              {zzParting{child: true, tagged: true}, zzRelease},
		"in another manager's record, too": {zzParting{child: true, referenced: true, managed: true}, zzRelease},
	} {
		if got := c.facts.farewell(); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
