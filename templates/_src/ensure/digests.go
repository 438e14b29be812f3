package ensure

import (
	"bytes"
	"crypto/sha256"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// The sizes, in bytes, of the two halves of a digest, and the most digests in a manager's record.
const (
	zzDigestPathSize  = 4
	zzDigestValueSize = 5
	zzDigestsAtMost   = 128
)

// zzDigests sums up the frozen fields of a desired object. Each place down to Depth that holds any
// has a digest in Sums: a hash of its path, then a hash of the frozen values at and below it.
type zzDigests struct {
	Depth int    `json:"depth"`
	Sums  []byte `json:"sums"`
}

// zzNewDigests digests desired as deeply as the limit allows. It returns nil if nothing is frozen.
func zzNewDigests(root *zzSpot, desired zzDoc) *zzDigests {
	var levels [][][]byte
	zzDigest(root, desired, func(s *zzSpot, digest []byte) {
		for len(levels) <= s.depth {
			levels = append(levels, nil)
		}
		levels[s.depth] = append(levels[s.depth], digest)
	})
	if levels == nil {
		return nil
	}
	// Where all fit, the depth is one more than the deepest: the record then knows what desired left unset.
	digests, sums := &zzDigests{Depth: len(levels)}, [][]byte{}
	for depth, level := range levels {
		if len(sums)+len(level) > zzDigestsAtMost {
			digests.Depth = depth - 1
			break
		}
		sums = append(sums, level...)
	}
	slices.SortFunc(sums, bytes.Compare)
	digests.Sums = bytes.Join(sums, nil)
	return digests
}

// zzDigest hashes the frozen values in doc that are not sensitive, and reports each place that has some.
func zzDigest(s *zzSpot, doc zzDoc, report func(s *zzSpot, digest []byte)) (hash string) {
	frozen := s.has(zzIsFrozen)
	if doc.isNull() || s.has(zzIsSensitive) || !frozen && !s.described() {
		return ""
	}
	inner := report
	if s.digestedWhole() || frozen && doc.isList() && !s.keyed() {
		inner = func(*zzSpot, []byte) {}
	}
	var parts []string
	// In a frozen map or list, an entry counts even if its content does not.
	add := func(id string, child *zzSpot, doc zzDoc, entry bool) {
		if hash := zzDigest(child, doc, inner); hash != "" || entry {
			parts = append(parts, strconv.QuoteToASCII(id)+hash)
		}
	}
	members, items := doc.members(), doc.items()
	for _, name := range slices.Sorted(maps.Keys(members)) {
		add(name, s.member(name), members[name], frozen && s.has(zzIsMap))
	}
	for i, id := range s.itemIDs(items) {
		add(id, s.item(id), items[i], frozen)
	}
	switch {
	case s.has(zzIsUnordered):
		slices.Sort(parts)
	case !doc.isObject() && !doc.isList():
		parts = []string{string(doc)}
	}
	if !frozen && len(parts) == 0 && !s.has(zzHoldsFrozen) {
		return ""
	}
	value := sha256.Sum256([]byte(strings.Join(parts, ",")))
	report(s, append(zzDigestPath(s), value[:zzDigestValueSize]...))
	return string(value[:])
}

func zzDigestPath(s *zzSpot) []byte {
	hash := sha256.Sum256([]byte(s.path))
	return hash[:zzDigestPathSize]
}

// digestedWhole reports whether what is below s has no path that would hold from one write to the next.
func (s *zzSpot) digestedWhole() bool {
	return s.has(zzIsFrozen) && (s.has(zzIsOpaque|zzIsSet) || s.has(zzIsList) && !s.keyed())
}

// match reports whether desired has the same frozen value at s as when the digests were made, given
// its digests now by path.
func (d *zzDigests) match(s *zzSpot, now map[string][]byte) bool {
	if !s.has(zzIsFrozen) || s.has(zzIsSensitive) {
		return false
	}
	for above := s.parent; above != nil; above = above.parent {
		if above.digestedWhole() || above.depth >= d.Depth {
			s = above
		}
	}
	path := zzDigestPath(s)
	for digest := range slices.Chunk(d.Sums, zzDigestPathSize+zzDigestValueSize) {
		if bytes.HasPrefix(digest, path) {
			return bytes.Equal(digest, now[s.path])
		}
	}
	return now[s.path] == nil
}
