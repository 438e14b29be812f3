package record

import (
	"crypto/sha256"
	"hash/maphash"
	"slices"
	"strconv"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/diff"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
)

// Sums has a hash for every field of an object, to be compared with the digests in a record.
type Sums struct {
	root *node
	// sensitive has the values that the hashes leave out.
	sensitive []byte
	// spelt returns the digests that the first release would have made of the object.
	spelt func() map[string]digest
}

// node is a hash of the values at and below a path.
type node struct {
	path  string
	hash  [sha256.Size]byte
	below []*node
	// leaf says that the fields below have no nodes, and partial that the hash leaves out a sensitive value.
	leaf, partial bool
	// immutable says that some change at or below the path may be refused.
	immutable bool
}

// Sum hashes an object. spelt returns its JSON as it was written, and canonical the same without defaults.
func Sum(root *layout.Path, spelt func() jsondoc.Doc, canonical jsondoc.Doc) *Sums {
	s := &Sums{}
	s.spelt = sync.OnceValue(func() map[string]digest { return digestImmutable(root, spelt()) })
	canonical = root.Meaning(canonical)
	s.root = s.add(root, canonical)
	// The labels and annotations of an object with secrets are often made from them, so they are left out too.
	at := root.Member("metadata")
	if s.root.partial {
		at.Is |= layout.SensitiveMaps
	}
	own := s.add(at, canonical.Member("metadata"))
	s.root.below = append(s.root.below, own)
	s.root.hash = sha256.Sum256(append(s.root.hash[:], own.hash[:]...))
	return s
}

func (s *Sums) add(at *layout.Path, doc jsondoc.Doc) *node {
	n := &node{path: at.Text, leaf: true}
	switch {
	case at.Has(layout.Initial):
		doc, n.partial = jsondoc.Absent, at.Has(layout.Sensitive)
	case at.Has(layout.Sensitive) && !at.Has(layout.Map), at.Has(layout.SensitiveMaps) && at.Parent.Has(layout.Map):
		s.sensitive, doc, n.partial = append(s.sensitive, doc...), jsondoc.Absent, true
	case at.Has(layout.Quantity):
		quantity := jsondoc.QuantityOf(doc)
		quantity.Format = resource.DecimalExponent
		number, exponent := quantity.CanonicalizeBytes(nil)
		doc = jsondoc.Doc(number) + jsondoc.Doc(exponent)
	case at.Has(layout.Opaque):
		doc = doc.Sorted()
	case doc.IsObject() || doc.IsListOfObjects() || at.Keyed():
		s.addBelow(n, at, doc)
		return n
	}
	n.hash = hash(string(doc))
	return n
}

func (s *Sums) addBelow(n *node, at *layout.Path, doc jsondoc.Doc) {
	ordered, text := at.Keyed() && !at.Has(layout.Unordered), make([]byte, 0, 512)
	at.Each(doc, func(child *layout.Path, value jsondoc.Doc) {
		if value.IsNull() || child.IsKey() || at.Parent == nil && (child.Name == "metadata" || child.Name == "status") {
			return
		}
		if n.below = append(n.below, s.add(child, value)); ordered {
			text = strconv.AppendQuoteToASCII(text, child.Name)
		}
	})
	if ordered && len(n.below) > 1 {
		n.below = append(n.below, &node{path: diff.Change{Path: at, Order: true}.Key(), hash: sha256.Sum256(text), leaf: true})
	}
	slices.SortFunc(n.below, func(a, b *node) int { return strings.Compare(a.path, b.path) })
	text = text[:0]
	for _, below := range n.below {
		text, n.partial = append(append(text, below.path...), below.hash[:]...), n.partial || below.partial
	}
	n.leaf, n.hash, n.immutable = false, sha256.Sum256(text), at.Has(layout.Immutable) || at.LeadsTo(layout.Immutable)
}

// hash keeps its copy of a short text on the stack.
func hash(text string) [sha256.Size]byte {
	return sha256.Sum256(append(make([]byte, 0, 128), text...))
}

// Meaning returns a hash of the whole object, sensitive values included, that respelling leaves alone. It is never stored.
func (s *Sums) Meaning(seed maphash.Seed) uint64 {
	return maphash.Bytes(seed, s.root.hash[:]) + maphash.Bytes(seed, s.sensitive)
}

// find returns the node of a path, or that of its order if key says so. It is nil if the object has no value there.
func (s *Sums) find(at *layout.Path, key string) *node {
	var above *node
	switch {
	case key != at.Text:
		above = s.find(at, at.Text)
	case at.Parent == nil:
		return s.root
	default:
		above = s.find(at.Parent, at.Parent.Text)
	}
	if above == nil {
		return nil
	}
	i, found := slices.BinarySearchFunc(above.below, key, func(n *node, key string) int { return strings.Compare(n.path, key) })
	if above == s.root { // whose metadata comes last
		i = slices.IndexFunc(above.below, func(n *node) bool { return n.path == key })
		found = i >= 0
	}
	if !found {
		return nil
	}
	return above.below[i]
}

// Has reports whether the object has a value at a change.
func (s *Sums) Has(change diff.Change) bool { return s.find(change.Path, change.Key()) != nil }

// Hides reports whether the value at a change could differ while the hashes stay.
func (s *Sums) Hides(change diff.Change) bool {
	for at := change.Path; at != nil; at = at.Parent {
		if n := s.find(at, at.Text); n != nil {
			return n.partial && (n.leaf || at == change.Path && !change.Order)
		}
	}
	return false
}
