package ensure

import (
	"bytes"
	"crypto/sha256"
	"sort"
	"strconv"
	"strings"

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
	// frozen has the digests of zzFrozenDigests by path, and levels has them by depth.
	frozen map[string]zzDigest
	levels [][]zzDigest
}

// zzSum is a hash of the values at and below a place.
type zzSum struct {
	path  string
	hash  [sha256.Size]byte
	below []*zzSum
	// whole says that the places below have no sums, and partial that the hash leaves out a value.
	whole, partial bool
}

// sumUp hashes an object, whose JSON is doc, and filled once it is merged into nothing.
func (c *zzCall) sumUp(obj client.Object, doc, filled zzDoc) *zzSums {
	sums := &zzSums{byPath: make(map[string]*zzSum, zzDigestsAtMost), frozen: map[string]zzDigest{}}
	zzDigestFrozen(c.root(), doc, func(s *zzPlace, digest zzDigest) {
		for len(sums.levels) <= s.depth {
			sums.levels = append(sums.levels, nil)
		}
		sums.frozen[s.path], sums.levels[s.depth] = digest, append(sums.levels[s.depth], digest)
	})
	members := c.canonical(obj, filled).members()
	delete(members, "status")
	// The labels and annotations of an object with secrets are often made from them, so they are hidden too.
	metadata := members["metadata"]
	delete(members, "metadata")
	sums.root = sums.add(c.root(), zzObject(members))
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
	switch {
	case s.has(zzIsInitial):
		doc, sum.partial = zzAbsent, s.has(zzIsSensitive)
	case s.has(zzIsSensitive) && !s.has(zzIsMap), s.has(zzHidesValues) && s.parent.has(zzIsMap):
		t.hidden, doc, sum.partial = append(t.hidden, doc...), zzAbsent, true
	case s.has(zzIsQuantity):
		quantity := zzQuantityOf(doc)
		quantity.Format = resource.DecimalExponent
		number, exponent := quantity.CanonicalizeBytes(nil)
		doc = zzDoc(number) + zzDoc(exponent)
	case s.has(zzIsOpaque):
		doc = doc.sorted()
	case doc.isObject() || doc.isListOfObjects() || s.keyed():
		t.addBelow(sum, s, doc)
		return sum
	}
	sum.hash = zzHash(string(doc))
	return sum
}

func (t *zzSums) addBelow(sum *zzSum, s *zzPlace, doc zzDoc) {
	ordered, text := s.keyed() && !s.has(zzIsUnordered), make([]byte, 0, 512)
	s.each(doc, func(child *zzPlace, value zzDoc) {
		if value.isNull() || child.isKey() {
			return
		}
		if sum.below = append(sum.below, t.add(child, value)); ordered {
			text = strconv.AppendQuoteToASCII(text, child.name)
		}
	})
	if ordered && len(sum.below) > 1 {
		path := zzChange{zzPlace: s, order: true}.key()
		t.byPath[path] = &zzSum{path: path, hash: sha256.Sum256(text), whole: true}
		sum.below = append(sum.below, t.byPath[path])
	}
	if len(sum.below) > 1 {
		sort.Slice(sum.below, func(i, j int) bool { return sum.below[i].path < sum.below[j].path })
	}
	text = text[:0]
	for _, below := range sum.below {
		text, sum.partial = append(append(text, below.path...), below.hash[:]...), sum.partial || below.partial
	}
	sum.whole, sum.hash = false, sha256.Sum256(text)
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

// zzDigest is a hash of a path, and then one of the values there. The empty one stands for none.
type zzDigest = string

func zzNewDigest(path string, values []byte) zzDigest {
	hash := zzHash(path)
	return string(append(hash[:zzDigestPathSize], values...))
}

// zzHash keeps its copy of a short text on the stack.
func zzHash(text string) [sha256.Size]byte {
	return sha256.Sum256(append(make([]byte, 0, 128), text...))
}

// digest has a last bit which says that all places right below have digests.
func (s *zzSum) digest(open bool) zzDigest {
	values := [zzDigestValueSize]byte(s.hash[:])
	if values[zzDigestValueSize-1] &^= 1; open {
		values[zzDigestValueSize-1] |= 1
	}
	return zzNewDigest(s.path, values[:])
}

func zzIsOpen(digest zzDigest) bool { return digest[len(digest)-1]&1 != 0 }

// digests returns those to record: level by level, as far as the limit allows.
func (t *zzSums) digests() []byte {
	digests, places := make([]zzDigest, 0, zzDigestsAtMost), append(make([]*zzSum, 0, zzDigestsAtMost), t.root)
	for i := 0; i < len(places); i++ {
		open := !places[i].whole && len(places)+len(places[i].below) <= zzDigestsAtMost
		if digests = append(digests, places[i].digest(open)); open {
			places = append(places, places[i].below...)
		}
	}
	return zzJoinDigests(digests)
}

func zzJoinDigests(digests []zzDigest) []byte {
	sort.Strings(digests)
	return []byte(strings.Join(digests, ""))
}

func zzFindDigest(digests []byte, path string) zzDigest {
	const size = zzDigestPathSize + zzDigestValueSize
	for prefix := []byte(zzNewDigest(path, nil)); len(digests) > 0; digests = digests[min(size, len(digests)):] {
		if bytes.HasPrefix(digests, prefix) {
			return string(digests[:min(size, len(digests))])
		}
	}
	return ""
}

// compare says whether the object has changed at a place since the digests were made.
func (t *zzSums) compare(digests []byte, change zzChange) zzHistory {
	paths := []string{change.key()}
	for s := change.zzPlace; s != nil; s = s.parent {
		paths = append(paths, s.path)
	}
	for _, path := range paths {
		digest := zzFindDigest(digests, path)
		if digest == "" {
			continue
		}
		open := zzIsOpen(digest)
		switch sum := t.byPath[path]; {
		case sum != nil && digest == sum.digest(open):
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

// withoutGains returns doc less the places that the object has gained since the digests were made, unless they were sent.
func (t *zzSums) withoutGains(digests []byte, s *zzPlace, doc zzDoc, sent func(*zzPlace) bool) zzDoc {
	digest, sum := zzFindDigest(digests, s.path), t.byPath[s.path]
	switch {
	case digest == "" && sum != nil && s.parent != nil && !sent(s):
		return zzAbsent
	case digest == "" || sum == nil || !zzIsOpen(digest) || digest == sum.digest(true):
		return doc
	}
	changed := false
	less := s.rewrite(doc, func(child *zzPlace, value zzDoc) zzDoc {
		less := t.withoutGains(digests, child, value, sent)
		changed = changed || less != value
		return less
	})
	if !changed {
		return doc
	}
	return less
}
