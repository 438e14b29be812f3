package explain

import (
	"fmt"
	"go/token"
	"path/filepath"
	"strings"

	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/generator/internal/plan"
	"github.com/reconcilegen/reconcile-gen/markers"
)

// aspect is one of the things that markers decide independently of each other.
type aspect int

// The aspects, in the order in which they are printed.
const (
	updating aspect = iota
	ignoring
	preserving
	pairing
	ordering
	defaulting
	hiding
	special // what only built-in rules can say
	aspectCount
)

var aspects = func() map[string]aspect {
	byName := map[string]aspect{
		"ignore": ignoring, "preserve": preserving, "default": defaulting, "sensitive": hiding,
		"listKey": pairing, marker.ListType: pairing, marker.ListMapKey: pairing, "ordered": ordering, "unordered": ordering,
		marker.K8sImmutable: updating, marker.K8sUpdate: updating, marker.SelfEqualsOld: updating, "refuse": updating,
	}
	for _, def := range markers.All() {
		if def.Group == markers.Updating {
			byName[def.Name] = updating
		}
	}
	return byName
}()

func aspectOf(o plan.Origin) aspect {
	if a, known := aspects[o.Name]; known {
		return a
	}
	return special
}

// restatesDefault reports whether a tag says only what holds without it. Most lists in k8s.io/api have one.
func restatesDefault(o plan.Origin) bool {
	return o.Source == plan.FromUpstream && aspectOf(o) == pairing && strings.HasSuffix(o.Text, "=atomic")
}

// origin returns the marker at this very place that decides an aspect, or nil.
func (s state) origin(a aspect) *plan.Origin {
	for _, slot := range []*plan.Slot{s.slot, s.target} {
		if slot == nil {
			continue
		}
		for i, o := range slot.Origins {
			if aspectOf(o) == a && !restatesDefault(o) {
				return &slot.Origins[i]
			}
		}
	}
	return nil
}

// strictest is origin, but looks past a mutable that another marker narrows.
func (s state) strictest(a aspect) *plan.Origin {
	for i, o := range s.slot.Origins {
		if a == updating && aspectOf(o) == a && o.Name != "mutable" {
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
