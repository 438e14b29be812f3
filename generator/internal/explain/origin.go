package explain

import (
	"fmt"
	"go/token"
	"path/filepath"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/plan"
)

// origin returns the marker at this very place that decides an aspect, or nil.
func (s state) origin(a plan.Aspect) *plan.Origin {
	for _, slot := range []*plan.Slot{s.slot, s.target} {
		if slot == nil {
			continue
		}
		for i, o := range slot.Origins {
			if o.Aspect() == a {
				return &slot.Origins[i]
			}
		}
	}
	return nil
}

// strictest is origin, but looks past a mutable that another marker narrows.
func (s state) strictest(a plan.Aspect) *plan.Origin {
	for i, o := range s.slot.Origins {
		if a == plan.Updating && o.Aspect() == a && o.Name != "mutable" {
			return &s.slot.Origins[i]
		}
	}
	return s.origin(a)
}

const inherited = "inherited"

// from says where a rule comes from.
func (r rule) from(dir string) string {
	if r.origin == nil {
		return inherited
	}
	var where string
	switch pos := r.origin.Pos; r.origin.Source {
	case plan.FromMarker:
		where = position(pos, dir)
	case plan.FromUpstream:
		where = "upstream tag at " + position(pos, dir)
	case plan.FromBuiltin:
		where = "built-in rule"
	case plan.FromObject:
		where = "rule for an object's metadata"
	}
	if r.inherited && r.origin.Source != plan.FromObject {
		return inherited + " from " + where
	}
	return where
}

// position writes a file relative to dir, or from its module's folder on if it is in the module cache.
func position(pos token.Position, dir string) string {
	file := pos.Filename
	if relative, err := filepath.Rel(dir, file); err == nil {
		file = relative
	}
	file = filepath.ToSlash(file)
	if at := strings.LastIndex(file, "@v"); at >= 0 {
		file = file[strings.LastIndex(file[:at], "/")+1:]
	}
	return fmt.Sprintf("%s:%d", file, pos.Line)
}
