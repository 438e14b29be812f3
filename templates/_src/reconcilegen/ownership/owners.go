package ownership

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/diff"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
)

// Owner is who has a place in managedFields, in the order in which one claim outweighs another.
type Owner uint8

const (
	// Untracked is for an object whose managedFields prove nothing.
	Untracked Owner = iota
	// Nobody has what admission adds, and what another client removes.
	Nobody
	// Self is this manager, or another that sent what desired has.
	Self
	// Peer is another manager of Ensure.
	Peer
	// Author made the object before Ensure had a field manager on it. Other programs may share its name.
	Author
	Other
)

// FieldManagerPrefix starts the name of each manager in managedFields. The user agent would not do:
// many operators' binaries are called "manager".
const FieldManagerPrefix = "reconcile-gen"

func FieldManager(manager string) string {
	if manager == "" {
		return FieldManagerPrefix
	}
	if manager = layout.PathWord(manager); len(manager) > 100 { // the server takes 128 printable characters
		sum := sha256.Sum256([]byte(manager))
		manager = hex.EncodeToString(sum[:])
	}
	return FieldManagerPrefix + "/" + manager
}

// Owners reads managedFields.
type Owners struct {
	Entries []*FieldSet
	// Views are the live and the merged object, in which the keys of items are looked up.
	Views []*layout.View
	// Author is the field manager that made the object, unless that is one of Ensure's.
	Author   string
	Replaced bool
	// RecordMissing says that an entry claims a record that the object lacks.
	RecordMissing bool
}

// FieldSet is one entry of managedFields.
type FieldSet struct {
	Manager string
	Writer  Owner
	// Peer is the record's entry for a Peer.
	Peer   record.Entry
	Fields jsondoc.Doc
	Opened map[string]FieldLevel
}

// FieldLevel is what an entry claims right below one place.
type FieldLevel struct {
	// whole says that the claim ends at or above the place: the value is atomic, or a list that was empty when it was sent.
	whole  bool
	claims map[string]jsondoc.Doc
	// list has the keys by which the server tells items apart, which may not be ours.
	list layout.Path
}

func (w *Owners) Tracked() bool { return len(w.Entries) > 0 }

// LooksStripped reports whether managedFields are missing, or a part of the object that they list.
func (w *Owners) LooksStripped(root *layout.Path) bool {
	live := w.Views[0].Doc
	for _, set := range w.Entries {
		for name, claim := range set.level(root, nil).claims {
			part := w.Views[0].At(root.Member(strings.TrimPrefix(name, "f:")))
			if live != jsondoc.Absent && name != "f:status" && (part.IsNull() || part.IsEmpty() && !claim.IsEmpty()) {
				return true
			}
		}
	}
	return !w.Tracked() || w.RecordMissing
}

// Of returns the weightiest claim on a change. One that names the place outweighs one that ends above it.
func (w *Owners) Of(change diff.Change) (writer Owner, vague bool, peer record.Entry) {
	if !w.Tracked() {
		return Untracked, true, peer
	}
	var best *FieldSet
	var bestClaim jsondoc.Doc
	for _, set := range w.Entries {
		claim, whole := set.At(change.Path, w.Views)
		if claim == jsondoc.Absent {
			continue
		}
		// Two share a single value only if the second applied what the first had set.
		shared := best != nil && claim.IsEmpty() && bestClaim.IsEmpty() && !whole
		if best == nil || vague && !whole || vague == whole && (set.Writer > best.Writer) != shared {
			best, bestClaim, vague = set, claim, whole
		}
	}
	switch {
	case best == nil:
		return Nobody, false, peer
	case best.Writer == Self || best.Writer == Peer:
		// Another client leaves no trace when it removes a value, or a part of one.
		vague = vague && change.Live.IsZero() || !bestClaim.IsEmpty() && !change.Live.IsNull() && !change.Merged.IsNull()
	}
	return best.Writer, vague || change.Order, best.Peer
}

// At returns what the entry claims at s, or nil. whole says that the claim ends above s.
func (f *FieldSet) At(s *layout.Path, views []*layout.View) (claim jsondoc.Doc, whole bool) {
	if s.Parent == nil {
		return f.Fields, false
	}
	level := f.level(s.Parent, views)
	if level.whole {
		return "{}", true
	}
	if !s.IsItem() {
		return level.claims["f:"+s.Name], false
	}
	for _, view := range views { // admission may have changed an item's key
		if item := view.At(s); item != jsondoc.Absent && level.claims[level.list.ItemKey(item)] != jsondoc.Absent {
			return level.claims[level.list.ItemKey(item)], false
		}
	}
	return jsondoc.Absent, false
}

// level opens the claim at s, at most once.
func (f *FieldSet) level(s *layout.Path, views []*layout.View) FieldLevel {
	level, found := f.Opened[s.Text]
	if !found {
		claim, whole := f.At(s, views)
		level = openClaim(s, claim)
		// On any other map or struct, an empty claim is what is left once the writer's members are gone.
		level.whole = whole || claim.IsEmpty() && s.Has(layout.Atomic|layout.List|layout.Set)
		f.Opened[s.Text] = level
	}
	return level
}

func openClaim(s *layout.Path, claim jsondoc.Doc) FieldLevel {
	level := FieldLevel{claims: map[string]jsondoc.Doc{}}
	items, keys := map[jsondoc.Doc]jsondoc.Doc{}, map[string]jsondoc.Doc{}
	for in := claim.Open(); in.Next(); {
		switch name := in.Name(); {
		case strings.HasPrefix(name, "k:"):
			maps.Copy(keys, jsondoc.Compact(name[2:]).Members())
			fallthrough
		case strings.HasPrefix(name, "v:"):
			items[jsondoc.Compact(name[2:])] = in.Value
		default:
			level.claims[name] = in.Value
		}
	}
	for name := range keys {
		if i := slices.IndexFunc(s.Keys, func(key string) bool { return strings.HasPrefix(key, name+"=") }); i >= 0 {
			name = s.Keys[i] // with its default
		}
		level.list.Keys = append(level.list.Keys, name)
	}
	for item, below := range items {
		level.claims[level.list.ItemKey(item)] = below
	}
	return level
}
