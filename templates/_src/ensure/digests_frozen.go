package ensure

import (
	"crypto/sha256"
	"slices"
	"strconv"
	"strings"
)

// zzFrozenDigests sums up the frozen fields of a desired object. Each place down to Depth that holds any
// has a digest in Sums: a hash of its path, then a hash of the frozen values at and below it. Older
// records have no other digests, and a controller that is rolled back reads no others.
type zzFrozenDigests struct {
	Depth int    `json:"depth"`
	Sums  []byte `json:"sums"`
}

// zzNewFrozenDigests takes the digests of each depth, as many as the limit allows. It returns nil if nothing is frozen.
func zzNewFrozenDigests(levels [][]zzDigest) *zzFrozenDigests {
	if levels == nil {
		return nil
	}
	// Where all fit, the depth is one more than the deepest: the record then knows what desired left unset.
	digests, sums := &zzFrozenDigests{Depth: len(levels)}, []zzDigest{}
	for depth, level := range levels {
		if len(sums)+len(level) > zzDigestsAtMost {
			digests.Depth = depth - 1
			break
		}
		sums = append(sums, level...)
	}
	digests.Sums = zzJoinDigests(sums)
	return digests
}

// zzDigestFrozen hashes the frozen values in doc that are not sensitive, and reports each place that has some.
func zzDigestFrozen(s *zzPlace, doc zzDoc, report func(s *zzPlace, digest zzDigest)) (hash string) {
	frozen := s.has(zzIsFrozen)
	if doc.isNull() || s.has(zzIsSensitive) || !frozen && !s.leadsTo(zzIsFrozen) && !(s.described() && s.has(zzHoldsFrozen)) {
		return ""
	}
	inner := report
	if s.digestedWhole() || frozen && doc.isList() && !s.keyed() {
		inner = func(*zzPlace, zzDigest) {}
	}
	var parts []string
	// In a frozen map or list, an entry counts even if its content does not.
	add := func(id string, child *zzPlace, doc zzDoc, entry bool) {
		if hash := zzDigestFrozen(child, doc, inner); hash != "" || entry {
			parts = append(parts, strconv.QuoteToASCII(id)+hash)
		}
	}
	members, items := doc.members(), doc.items()
	for _, name := range zzMemberNames(members, nil) {
		add(name, s.member(name), members[name], frozen && s.has(zzIsMap))
	}
	for i, id := range s.itemIDs(items) {
		add(id, s.item(id), items[i], frozen)
	}
	switch {
	case s.has(zzIsUnordered):
		slices.Sort(parts)
	case !doc.isObject() && !doc.isList():
		parts = []string{doc.escaped()}
	}
	if !frozen && len(parts) == 0 && !s.has(zzHoldsFrozen) {
		return ""
	}
	value := sha256.Sum256([]byte(strings.Join(parts, ",")))
	report(s, zzNewDigest(s.path, value[:zzDigestValueSize]))
	return string(value[:])
}

// digestedWhole reports whether what is below s has no path that would hold from one write to the next.
func (s *zzPlace) digestedWhole() bool {
	return s.has(zzIsFrozen) && (s.has(zzIsOpaque|zzIsSet) || s.has(zzIsList) && !s.keyed())
}

// compare says whether an object has changed at a place since the digests were made, given its digests now by path.
func (d *zzFrozenDigests) compare(change zzChange, now map[string]zzDigest) zzHistory {
	s := change.zzPlace
	if d == nil || !s.has(zzIsFrozen) || s.has(zzIsSensitive) {
		return zzNoDigest
	}
	for above := s.parent; above != nil; above = above.parent {
		if above.digestedWhole() || above.depth >= d.Depth {
			s = above
		}
	}
	switch {
	case zzFindDigest(d.Sums, s.path) == now[s.path]:
		return zzAsWritten
	case s.path == change.key():
		return zzChanged
	}
	return zzChangedNearby
}
