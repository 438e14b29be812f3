package explain

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/paths"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
	"github.com/reconcilegen/reconcile-gen/markers"
)

// caveat is a reason why a field's update rule is not the whole truth.
type caveat struct {
	// origin is a rule of the CRD, or else the marker that can be bypassed.
	origin model.Origin
	// removable is the path of what can be removed and added again, and closer the marker that would prevent it on closeAt.
	removable, closeAt string
	closer             markers.Name
}

func (c caveat) text() string {
	if c.removable != "" {
		return fmt.Sprintf("caveat: %s can be removed and added again; %s on %s closes that", c.removable, c.closer, c.closeAt)
	}
	return fmt.Sprintf("caveat: the CRD has the rule %q", c.origin.Rule) + textIf(c.origin.Message != "", fmt.Sprintf("; message: %q", c.origin.Message))
}

func caveats(p paths.Place) (all []caveat) {
	if c, found := bypass(p); found {
		all = append(all, c)
	}
	if p.Any(func(s paths.State) bool { return !s.Slot.Update.Frozen }) {
		all = append(all, schemaRules(p)...)
	}
	return all
}

// bypass finds the nearest thing round a user's rule whose removal and return would get past it.
func bypass(p paths.Place) (c caveat, found bool) {
	limited := p.Any(func(s paths.State) bool {
		if origin := limit(s); origin != nil {
			c.origin = *origin
			return true
		}
		return false
	})
	for at := &p; limited && at.Parent != nil; at = at.Parent {
		switch isItem := at.Parent.Node().Elem != nil; {
		case isItem && at.Parent.Node().Shape.Kind != shapes.Array && mayComeAndGo(*at, at == &p):
			c.removable, c.closer, c.closeAt = at.Path, markers.NoRemoveItem, at.Parent.Path
			return c, true
		case at != &p && !isItem && at.Any(isRemovablePointer):
			c.removable, c.closer, c.closeAt = at.Path, markers.NoUnset, at.Path
			return c, true
		}
	}
	return c, false
}

// limit returns the user's marker that refuses something at this very place, or nil.
func limit(s paths.State) *model.Origin {
	if origin := strictest(s, model.Updating); origin != nil && origin.Source == model.FromMarker && origin.Name != markers.Mutable {
		return origin
	}
	return nil
}

func isRemovablePointer(s paths.State) bool {
	u := s.Slot.Update
	allows := func(t model.Transition) bool { return t == model.Allowed || t == model.AsAnyChange && !u.Frozen }
	return s.Slot.Node.Shape.Kind == shapes.Pointer && s.Slot.Default == nil && allows(u.Unset) && allows(u.Set)
}

// mayComeAndGo looks only at the states with a limit if the item is what has it.
func mayComeAndGo(item paths.Place, hasTheLimit bool) bool {
	return item.Any(func(s paths.State) bool {
		if hasTheLimit && limit(s) == nil {
			return false
		}
		if entry := s.Slot.Update.Entry; entry.Own || s.Slot.Default != nil && s.Slot.Default.ForAbsent {
			return entry.Own && !entry.NoAdd && !entry.NoRemove
		}
		return item.Parent.Any(func(s paths.State) bool { u := s.Slot.Update; return !u.Frozen && !u.NoAdd && !u.NoRemove })
	})
}

// oldValue matches oldSelf with the fields that follow it, and an opening bracket if the last is a method.
var oldValue = regexp.MustCompile(`\boldSelf((?:\.\??\w+)*)(\(?)`)

// schemaRules returns the CRD's transition rules that read the old value of a place, or of something round it.
func schemaRules(p paths.Place) (all []caveat) {
	below := ""
	for at := &p; at != nil; at, below = at.Parent, "."+at.Step+below {
		for _, origin := range at.States.Base().Slot.Origins {
			// A library's fields may have no rows, so its rule is mentioned where it stands.
			atLibrary := at == &p && p.Node().Shape.Library
			if c := (caveat{origin: origin}); origin.Aspect() == model.ServerChecks && (atLibrary || reads(origin.Rule, below)) && !slices.Contains(all, c) {
				all = append(all, c)
			}
		}
	}
	return all
}

// reads reports whether a rule reads the old value at or above a path, which is relative and starts with a dot.
func reads(rule, path string) bool {
	for _, match := range oldValue.FindAllStringSubmatch(rule, -1) {
		fields := strings.NewReplacer("?", "", "__", "").Replace(match[1])
		if match[2] != "" && fields != "" {
			fields = fields[:strings.LastIndex(fields, ".")]
		}
		if strings.HasPrefix(path+".", fields+".") {
			return true
		}
	}
	return false
}
