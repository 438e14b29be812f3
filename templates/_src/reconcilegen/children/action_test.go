package children

import "testing"

func TestAction(t *testing.T) {
	for name, c := range map[string]struct {
		ties ties
		want action
	}{
		"a child":                          {ties{child: true, referenced: true}, remove},
		"one that can have no reference":   {ties{child: true}, remove},
		"a reference alone":                {ties{referenced: true}, leave},
		"terminating":                      {ties{child: true, referenced: true, terminating: true, labelled: true}, leave},
		"orphaned":                         {ties{child: true, orphaned: true}, leave},
		"holding data":                     {ties{child: true, referenced: true, holdsData: true}, leave},
		"detached by hand":                 {ties{child: true, detached: true}, leave},
		"taken over":                       {ties{child: true, controlled: true, owned: true}, leave},
		"taken over as another's child":    {ties{child: true, detached: true, controlled: true, owned: true, labelled: true}, release},
		"shared with its controller":       {ties{child: true, referenced: true, controlled: true, owned: true}, release},
		"with another owner's reference":   {ties{child: true, referenced: true, owned: true}, release},
		"another's child too":              {ties{child: true, labelled: true}, release},
		"in another manager's record, too": {ties{child: true, referenced: true, managed: true}, release},
	} {
		if got := c.ties.action(); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
