package ensure

import (
	"bytes"
	"crypto/sha256"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// The sizes, in bytes, of the two halves of a digest, and the most digests of one sort in a manager's entry.
const (
	zzDigestPathSize  = 4
	zzDigestValueSize = 5
	zzDigestsAtMost   = 128
)

// zzSums has hashes of every place in an object, to be compared with the digests in a record.
type zzSums struct {
	root   *zzSum
	byPath map[string]*zzSum
	// hidden has the values that the hashes leave out.
	hidden []byte
	// frozen has the digests of zzFrozenDigests by path.
	frozen map[string][]byte
}

// zzSum is a hash of the values at and below a place.
type zzSum struct {
	path  string
	hash  [sha256.Size]byte
	below []*zzSum
	// whole says that the places below have no sums, and partial that the hash leaves out a value.
	whole, partial bool
}

// sumUp hashes an object, whose JSON is doc.
func (c *zzCall) sumUp(obj client.Object, doc zzDoc) *zzSums {
	sums := &zzSums{byPath: map[string]*zzSum{}, frozen: map[string][]byte{}}
	zzDigestFrozen(c.root(), doc, func(s *zzPlace, digest []byte) { sums.frozen[s.path] = digest })
	members := c.canonical(obj).members()
	delete(members, "status")
	// The labels and annotations of an object with secrets are often made from them, so they are hidden too.
	metadata := members["metadata"]
	delete(members, "metadata")
	sums.root = sums.add(c.root(), zzEncodeValue(members))
	at := c.root().member("metadata")
	if sums.root.partial {
		at.is |= zzHidesValues
	}
	own := sums.add(at, metadata)
	sums.root.below = append(sums.root.below, own)
	sums.root.hash = sha256.Sum256(append(sums.root.hash[:], own.hash[:]...))
	return sums
}

func (t *zzSums) add(s *zzPlace, doc zzDoc) *zzSum {
	sum := &zzSum{path: s.path, whole: true}
	t.byPath[s.path] = sum
	text := []byte(doc)
	switch {
	case s.has(zzIsInitial):
		text, sum.partial = nil, s.has(zzIsSensitive)
	case s.has(zzIsSensitive) && !s.has(zzIsMap), s.has(zzHidesValues) && s.parent.has(zzIsMap):
		t.hidden, text, sum.partial = append(t.hidden, doc...), nil, true
	case s.has(zzIsQuantity):
		quantity := zzQuantityOf(doc)
		quantity.Format = resource.DecimalExponent
		number, exponent := quantity.CanonicalizeBytes(nil)
		text = slices.Concat(number, exponent)
	case s.has(zzIsOpaque):
		text = doc.sorted()
	case doc.isObject() || doc.isListOfObjects() || s.keyed():
		sum.whole, text = false, t.addBelow(sum, s, doc)
	}
	sum.hash = sha256.Sum256(text)
	return sum
}

func (t *zzSums) addBelow(sum *zzSum, s *zzPlace, doc zzDoc) (text []byte) {
	var order []byte
	s.each(doc, func(child *zzPlace, value zzDoc) {
		if !value.isNull() && !child.isKey() {
			sum.below, order = append(sum.below, t.add(child, value)), strconv.AppendQuoteToASCII(order, child.name)
		}
	})
	if s.keyed() && !s.has(zzIsUnordered) && len(sum.below) > 1 {
		path := zzChange{zzPlace: s, order: true}.key()
		t.byPath[path] = &zzSum{path: path, hash: sha256.Sum256(order), whole: true}
		sum.below = append(sum.below, t.byPath[path])
	}
	slices.SortFunc(sum.below, func(a, b *zzSum) int { return bytes.Compare([]byte(a.path), []byte(b.path)) })
	for _, below := range sum.below {
		text, sum.partial = append(append(text, below.path...), below.hash[:]...), sum.partial || below.partial
	}
	return text
}

func (t *zzSums) has(change zzChange) bool { return t.byPath[change.key()] != nil }

// hides reports whether the value at a change could differ while the hashes stay.
func (t *zzSums) hides(change zzChange) bool {
	for s := change.zzPlace; s != nil; s = s.parent {
		if sum := t.byPath[s.path]; sum != nil {
			return sum.partial && (sum.whole || s == change.zzPlace && !change.order)
		}
	}
	return false
}

// digest is a hash of the path and one of the values. Its last bit says that all places right below have digests.
func (s *zzSum) digest(open bool) []byte {
	digest := append(zzDigestPath(s.path), s.hash[:zzDigestValueSize]...)
	if digest[len(digest)-1] &^= 1; open {
		digest[len(digest)-1] |= 1
	}
	return digest
}

func zzIsOpen(digest []byte) bool { return digest[len(digest)-1]&1 != 0 }

func zzDigestPath(path string) []byte {
	hash := sha256.Sum256([]byte(path))
	return hash[:zzDigestPathSize]
}

// digests returns those to record: level by level, as far as the limit allows.
func (t *zzSums) digests() []byte {
	var digests [][]byte
	places := []*zzSum{t.root}
	for i := 0; i < len(places); i++ {
		open := !places[i].whole && len(places)+len(places[i].below) <= zzDigestsAtMost
		if digests = append(digests, places[i].digest(open)); open {
			places = append(places, places[i].below...)
		}
	}
	slices.SortFunc(digests, bytes.Compare)
	return bytes.Join(digests, nil)
}

// zzFindDigest returns the digest of a path, or nil.
func zzFindDigest(digests []byte, path string) []byte {
	prefix := zzDigestPath(path)
	for digest := range slices.Chunk(digests, zzDigestPathSize+zzDigestValueSize) {
		if bytes.HasPrefix(digest, prefix) {
			return digest
		}
	}
	return nil
}

// compare says whether the object has changed at a place since the digests were made.
func (t *zzSums) compare(digests []byte, change zzChange) zzHistory {
	paths := []string{change.key()}
	for s := change.zzPlace; s != nil; s = s.parent {
		paths = append(paths, s.path)
	}
	for _, path := range paths {
		digest := zzFindDigest(digests, path)
		if digest == nil {
			continue
		}
		open := zzIsOpen(digest)
		switch sum := t.byPath[path]; {
		case sum != nil && bytes.Equal(digest, sum.digest(open)):
			return zzAsWritten
		case path == change.key(), open && t.has(change):
			return zzChanged
		case open:
			return zzAsWritten // there was nothing here, and there is nothing
		}
		return zzUnsure
	}
	return zzNoDigest
}

// withoutGains returns doc less the places that the object has gained since the digests were made.
func (t *zzSums) withoutGains(digests []byte, s *zzPlace, doc zzDoc) zzDoc {
	digest, sum := zzFindDigest(digests, s.path), t.byPath[s.path]
	switch {
	case digest == nil && sum != nil && s.parent != nil:
		return nil
	case digest == nil || sum == nil || !zzIsOpen(digest) || bytes.Equal(digest, sum.digest(true)):
		return doc
	}
	changed := false
	less := s.rewrite(doc, func(child *zzPlace, value zzDoc) zzDoc {
		less := t.withoutGains(digests, child, value)
		changed = changed || !less.same(value)
		return less
	})
	if !changed {
		return doc
	}
	return less
}
