package explain

import (
	"fmt"
	"go/token"
	"path/filepath"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
	"github.com/reconcilegen/reconcile-gen/generator/internal/paths"
	"github.com/reconcilegen/reconcile-gen/markers"
)

// strictest returns the marker at this very place that decides an aspect, looking past a mutable that another narrows.
func strictest(s paths.State, a model.Aspect) *model.Origin {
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
	case model.FromMarker:
		where = position(pos, dir)
	case model.FromUpstream:
		where = "upstream tag at " + position(pos, dir)
	case model.FromBuiltin:
		where = "built-in rule"
	case model.FromObject:
		where = "rule for an object's metadata"
	case model.FromStatus:
		where = "rule for a status"
	case model.FromName:
		where = "the field's name"
	}
	if r.inherited && r.origin.Source != model.FromObject && r.origin.Source != model.FromStatus {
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
