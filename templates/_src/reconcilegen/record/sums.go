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
	root   *node
	byPath map[string]*node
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

// Sum hashes an object. spelt is its JSON as it was written, and canonical the same without defaults.
func Sum(root *layout.Path, spelt, canonical jsondoc.Doc) *Sums {
	s := &Sums{byPath: make(map[string]*node, digestsOfAnyField)}
	s.spelt = sync.OnceValue(func() map[string]digest { return digestImmutable(root, spelt) })
	members := root.Meaning(canonical).Members()
	metadata := members["metadata"]
	delete(members, "metadata")
	delete(members, "status")
	s.root = s.add(root, jsondoc.Object(members))
	// The labels and annotations of an object with secrets are often made from them, so they are left out too.
	at := root.Member("metadata")
	if s.root.partial {
		at.Is |= layout.SensitiveMaps
	}
	own := s.add(at, metadata)
	s.root.below = append(s.root.below, own)
	s.root.hash = sha256.Sum256(append(s.root.hash[:], own.hash[:]...))
	return s
}

func (s *Sums) add(at *layout.Path, doc jsondoc.Doc) *node {
	n := &node{path: at.Text, leaf: true}
	s.byPath[at.Text] = n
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
		if value.IsNull() || child.IsKey() {
			return
		}
		if n.below = append(n.below, s.add(child, value)); ordered {
			text = strconv.AppendQuoteToASCII(text, child.Name)
		}
	})
	if ordered && len(n.below) > 1 {
		path := diff.Change{Path: at, Order: true}.Key()
		s.byPath[path] = &node{path: path, hash: sha256.Sum256(text), leaf: true}
		n.below = append(n.below, s.byPath[path])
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

// Has reports whether the object has a value at a change.
func (s *Sums) Has(change diff.Change) bool { return s.byPath[change.Key()] != nil }

// Hides reports whether the value at a change could differ while the hashes stay.
func (s *Sums) Hides(change diff.Change) bool {
	for at := change.Path; at != nil; at = at.Parent {
		if n := s.byPath[at.Text]; n != nil {
			return n.partial && (n.leaf || at == change.Path && !change.Order)
		}
	}
	return false
}
