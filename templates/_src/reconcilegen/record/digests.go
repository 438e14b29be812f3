package record

import (
	"bytes"
	"crypto/sha256"
	"sort"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/diff"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
)

// The sizes, in bytes, of the two halves of a digest, and the most digests of one sort in a manager's entry.
const (
	digestPathSize  = 4
	digestValueSize = 5
	DigestsAtMost   = 128
)

// Sums has hashes of every place in an object, to be compared with the digests in a record.
type Sums struct {
	Root   *Node
	ByPath map[string]*Node
	// Hidden has the values that the hashes leave out.
	Hidden []byte
	// Frozen has the digests of immutableDigests by path, and levels has them by depth.
	Frozen map[string]Digest
	Levels [][]Digest
}

// Node is a hash of the values at and below a place.
type Node struct {
	path  string
	Hash  [sha256.Size]byte
	Below []*Node
	// whole says that the places below have no sums, and partial that the hash leaves out a value.
	whole, Partial bool
}

func (t *Sums) Add(s *layout.Path, doc jsondoc.Doc) *Node {
	sum := &Node{path: s.Text, whole: true}
	t.ByPath[s.Text] = sum
	switch {
	case s.Has(layout.Initial):
		doc, sum.Partial = jsondoc.Absent, s.Has(layout.Sensitive)
	case s.Has(layout.Sensitive) && !s.Has(layout.Map), s.Has(layout.HidesValues) && s.Parent.Has(layout.Map):
		t.Hidden, doc, sum.Partial = append(t.Hidden, doc...), jsondoc.Absent, true
	case s.Has(layout.Quantity):
		quantity := jsondoc.QuantityOf(doc)
		quantity.Format = resource.DecimalExponent
		number, exponent := quantity.CanonicalizeBytes(nil)
		doc = jsondoc.Doc(number) + jsondoc.Doc(exponent)
	case s.Has(layout.Opaque):
		doc = doc.Sorted()
	case doc.IsObject() || doc.IsListOfObjects() || s.Keyed():
		t.addBelow(sum, s, doc)
		return sum
	}
	sum.Hash = hash(string(doc))
	return sum
}

func (t *Sums) addBelow(sum *Node, s *layout.Path, doc jsondoc.Doc) {
	ordered, text := s.Keyed() && !s.Has(layout.Unordered), make([]byte, 0, 512)
	s.Each(doc, func(child *layout.Path, value jsondoc.Doc) {
		if value.IsNull() || child.IsKey() {
			return
		}
		if sum.Below = append(sum.Below, t.Add(child, value)); ordered {
			text = strconv.AppendQuoteToASCII(text, child.Name)
		}
	})
	if ordered && len(sum.Below) > 1 {
		path := diff.Change{Path: s, Order: true}.Key()
		t.ByPath[path] = &Node{path: path, Hash: sha256.Sum256(text), whole: true}
		sum.Below = append(sum.Below, t.ByPath[path])
	}
	if len(sum.Below) > 1 {
		sort.Slice(sum.Below, func(i, j int) bool { return sum.Below[i].path < sum.Below[j].path })
	}
	text = text[:0]
	for _, below := range sum.Below {
		text, sum.Partial = append(append(text, below.path...), below.Hash[:]...), sum.Partial || below.Partial
	}
	sum.whole, sum.Hash = false, sha256.Sum256(text)
}

func (t *Sums) Has(change diff.Change) bool { return t.ByPath[change.Key()] != nil }

// Hides reports whether the value at a change could differ while the hashes stay.
func (t *Sums) Hides(change diff.Change) bool {
	for s := change.Path; s != nil; s = s.Parent {
		if sum := t.ByPath[s.Text]; sum != nil {
			return sum.Partial && (sum.whole || s == change.Path && !change.Order)
		}
	}
	return false
}

// Digest is a hash of a path, and then one of the values there. The empty one stands for none.
type Digest = string

func newDigest(path string, values []byte) Digest {
	hash := hash(path)
	return string(append(hash[:digestPathSize], values...))
}

// hash keeps its copy of a short text on the stack.
func hash(text string) [sha256.Size]byte {
	return sha256.Sum256(append(make([]byte, 0, 128), text...))
}

// digest has a last bit which says that all places right below have digests.
func (s *Node) digest(open bool) Digest {
	values := [digestValueSize]byte(s.Hash[:])
	if values[digestValueSize-1] &^= 1; open {
		values[digestValueSize-1] |= 1
	}
	return newDigest(s.path, values[:])
}

func isOpen(digest Digest) bool { return digest[len(digest)-1]&1 != 0 }

// Digests returns those to record: level by level, as far as the limit allows.
func (t *Sums) Digests() []byte {
	digests, places := make([]Digest, 0, DigestsAtMost), append(make([]*Node, 0, DigestsAtMost), t.Root)
	for i := 0; i < len(places); i++ {
		open := !places[i].whole && len(places)+len(places[i].Below) <= DigestsAtMost
		if digests = append(digests, places[i].digest(open)); open {
			places = append(places, places[i].Below...)
		}
	}
	return joinDigests(digests)
}

func joinDigests(digests []Digest) []byte {
	sort.Strings(digests)
	return []byte(strings.Join(digests, ""))
}

func findDigest(digests []byte, path string) Digest {
	const size = digestPathSize + digestValueSize
	for prefix := []byte(newDigest(path, nil)); len(digests) > 0; digests = digests[min(size, len(digests)):] {
		if bytes.HasPrefix(digests, prefix) {
			return string(digests[:min(size, len(digests))])
		}
	}
	return ""
}

// compare says whether the object has changed at a place since the digests were made.
func (t *Sums) compare(digests []byte, change diff.Change) History {
	paths := []string{change.Key()}
	for s := change.Path; s != nil; s = s.Parent {
		paths = append(paths, s.Text)
	}
	for _, path := range paths {
		digest := findDigest(digests, path)
		if digest == "" {
			continue
		}
		open := isOpen(digest)
		switch sum := t.ByPath[path]; {
		case sum != nil && digest == sum.digest(open):
			return AsWritten
		case path == change.Key(), open && t.Has(change):
			return Changed
		case open:
			return AsWritten // there was nothing here, and there is nothing
		}
		return Unsure
	}
	return NoDigest
}

// WithoutGains returns doc less the places that the object has gained since the digests were made, unless they were sent.
func (t *Sums) WithoutGains(digests []byte, s *layout.Path, doc jsondoc.Doc, sent func(*layout.Path) bool) jsondoc.Doc {
	digest, sum := findDigest(digests, s.Text), t.ByPath[s.Text]
	switch {
	case digest == "" && sum != nil && s.Parent != nil && !sent(s):
		return jsondoc.Absent
	case digest == "" || sum == nil || !isOpen(digest) || digest == sum.digest(true):
		return doc
	}
	changed := false
	less := s.Rewrite(doc, func(child *layout.Path, value jsondoc.Doc) jsondoc.Doc {
		less := t.WithoutGains(digests, child, value, sent)
		changed = changed || less != value
		return less
	})
	if !changed {
		return doc
	}
	return less
}
