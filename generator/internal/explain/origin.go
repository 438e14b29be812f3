package explain

import (
	"fmt"
	"go/token"
	"path/filepath"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/paths"
	"github.com/reconcilegen/reconcile-gen/generator/internal/plan"
	"github.com/reconcilegen/reconcile-gen/markers"
)

// strictest returns the marker at this very place that decides an aspect, looking past a mutable that another narrows.
func strictest(s paths.State, a plan.Aspect) *plan.Origin {
	for i, o := range s.Slot.Origins {
		if o.Aspect() == a && o.Name != markers.Mutable {
			return &s.Slot.Origins[i]
		}
	}
	return s.Origin(a)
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
	case plan.FromStatus:
		where = "rule for a status"
	}
	if r.inherited && r.origin.Source != plan.FromObject && r.origin.Source != plan.FromStatus {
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
