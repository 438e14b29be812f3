package ensure

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"
)

// zzFieldManagerPrefix starts the name of each manager in managedFields. The user agent would not do:
// many operators' binaries are called "manager".
const zzFieldManagerPrefix = "reconcile-gen"

func zzFieldManager(manager string) string {
	if manager == "" {
		return zzFieldManagerPrefix
	}
	if manager = zzPathWord(manager); len(manager) > 100 { // the server takes 128 printable characters
		sum := sha256.Sum256([]byte(manager))
		manager = hex.EncodeToString(sum[:])
	}
	return zzFieldManagerPrefix + "/" + manager
}

// zzWriters reads managedFields.
type zzWriters struct {
	entries []*zzFieldSet
	// views are the live and the merged object, in which the keys of items are looked up.
	views []*zzView
	// author is the field manager that made the object, unless that is one of Ensure's.
	author   string
	replaced bool
	// recordMissing says that an entry claims a record that the object lacks.
	recordMissing bool
}

// zzFieldSet is one entry of managedFields.
type zzFieldSet struct {
	manager string
	writer  zzWriter
	// peer is the record's entry for a zzPeer.
	peer   zzRecordEntry
	fields zzDoc
	opened map[string]zzFieldLevel
}

// zzFieldLevel is what an entry claims right below one place.
type zzFieldLevel struct {
	// whole says that the claim ends at or above the place: the value is atomic, or a list that was empty when it was sent.
	whole  bool
	claims map[string]zzDoc
	// list has the keys by which the server tells items apart, which may not be ours.
	list zzPlace
}

func (c *zzCall) readWriters(d *zzDraft) *zzWriters {
	w := &zzWriters{views: []*zzView{zzNewView(d.liveDoc), zzNewView(d.mergedDoc)}}
	record := c.root().member("metadata").member("annotations").member(zzRecordKey)
	// The keeper is a stranger that wrote the record: a release without a field manager, or a client that copied it.
	var keeper, largest *zzFieldSet
	ensured := false
	for _, entry := range d.read.GetManagedFields() {
		if entry.Subresource == "status" {
			continue
		}
		set := &zzFieldSet{manager: entry.Manager, writer: zzOther, opened: map[string]zzFieldLevel{}}
		if entry.FieldsV1 != nil {
			text, _ := entry.FieldsV1.MarshalJSON() // without it the entry claims nothing
			set.fields = zzCompact(string(text))
		}
		switch prefix, _, _ := strings.Cut(entry.Manager, "/"); {
		case entry.Manager == zzFieldManager(c.manager):
			set.writer, ensured = zzSelf, true
		case prefix == zzFieldManagerPrefix:
			set.writer, ensured = zzPeer, true
			for name, peer := range d.record.Managers {
				if zzFieldManager(name) == entry.Manager {
					set.peer = peer
				}
			}
		case entry.Manager == "before-first-apply", entry.Manager == "ancient-changes": // the server's own catch-alls
			set.writer = zzUntracked
		}
		if claim, whole := set.at(record, nil); claim != zzAbsent && !whole {
			if w.recordMissing = d.record.text == ""; set.writer == zzOther && len(d.record.Managers) > 0 {
				keeper = set
			}
		}
		if w.entries = append(w.entries, set); largest == nil || len(set.fields) > len(largest.fields) {
			largest = set
		}
	}
	switch {
	case keeper != nil && d.record.predatesFieldManagers():
		w.author = keeper.manager
	case keeper != nil && keeper == largest:
		w.author, w.replaced = keeper.manager, true
	case !ensured && largest != nil:
		w.author = largest.manager
	default:
		w.author = d.record.Author
	}
	for _, set := range w.entries {
		// What a copy has kept of Ensure's entries is about the old object.
		if set.writer == zzOther && set.manager == w.author || w.replaced && set.writer != zzOther {
			set.writer = zzAuthor
		}
	}
	return w
}

func (w *zzWriters) tracked() bool { return len(w.entries) > 0 }

// looksStripped reports whether managedFields are missing, or a part of the object that they list.
func (w *zzWriters) looksStripped(root *zzPlace) bool {
	live := w.views[0].doc
	for _, set := range w.entries {
		for name, claim := range set.level(root, nil).claims {
			part := w.views[0].at(root.member(strings.TrimPrefix(name, "f:")))
			if live != zzAbsent && name != "f:status" && (part.isNull() || part.isEmpty() && !claim.isEmpty()) {
				return true
			}
		}
	}
	return !w.tracked() || w.recordMissing
}

// of returns the weightiest claim on a change. One that names the place outweighs one that ends above it.
func (w *zzWriters) of(change zzChange) (writer zzWriter, vague bool, peer zzRecordEntry) {
	if !w.tracked() {
		return zzUntracked, true, peer
	}
	var best *zzFieldSet
	var bestClaim zzDoc
	for _, set := range w.entries {
		claim, whole := set.at(change.zzPlace, w.views)
		if claim == zzAbsent {
			continue
		}
		// Two share a single value only if the second applied what the first had set.
		shared := best != nil && claim.isEmpty() && bestClaim.isEmpty() && !whole
		if best == nil || vague && !whole || vague == whole && (set.writer > best.writer) != shared {
			best, bestClaim, vague = set, claim, whole
		}
	}
	switch {
	case best == nil:
		return zzNobody, false, peer
	case best.writer == zzSelf || best.writer == zzPeer:
		// Another client leaves no trace when it removes a value, or a part of one.
		vague = vague && change.live.isZero() || !bestClaim.isEmpty() && !change.live.isNull() && !change.merged.isNull()
	}
	return best.writer, vague || change.order, best.peer
}

// at returns what the entry claims at s, or nil. whole says that the claim ends above s.
func (f *zzFieldSet) at(s *zzPlace, views []*zzView) (claim zzDoc, whole bool) {
	if s.parent == nil {
		return f.fields, false
	}
	level := f.level(s.parent, views)
	if level.whole {
		return "{}", true
	}
	if !s.isItem() {
		return level.claims["f:"+s.name], false
	}
	for _, view := range views { // admission may have changed an item's key
		if item := view.at(s); item != zzAbsent && level.claims[level.list.itemKey(item)] != zzAbsent {
			return level.claims[level.list.itemKey(item)], false
		}
	}
	return zzAbsent, false
}

// level opens the claim at s, at most once.
func (f *zzFieldSet) level(s *zzPlace, views []*zzView) zzFieldLevel {
	level, found := f.opened[s.path]
	if !found {
		claim, whole := f.at(s, views)
		level = zzOpenClaim(s, claim)
		// On any other map or struct, an empty claim is what is left once the writer's members are gone.
		level.whole = whole || claim.isEmpty() && s.has(zzIsAtomic|zzIsList|zzIsSet)
		f.opened[s.path] = level
	}
	return level
}

func zzOpenClaim(s *zzPlace, claim zzDoc) zzFieldLevel {
	level := zzFieldLevel{claims: map[string]zzDoc{}}
	items, keys := map[zzDoc]zzDoc{}, map[string]zzDoc{}
	for in := claim.open(); in.next(); {
		switch name := in.name(); {
		case strings.HasPrefix(name, "k:"):
			maps.Copy(keys, zzCompact(name[2:]).members())
			fallthrough
		case strings.HasPrefix(name, "v:"):
			items[zzCompact(name[2:])] = in.value
		default:
			level.claims[name] = in.value
		}
	}
	for name := range keys {
		if i := slices.IndexFunc(s.keys, func(key string) bool { return strings.HasPrefix(key, name+"=") }); i >= 0 {
			name = s.keys[i] // with its default
		}
		level.list.keys = append(level.list.keys, name)
	}
	for item, below := range items {
		level.claims[level.list.itemKey(item)] = below
	}
	return level
}
