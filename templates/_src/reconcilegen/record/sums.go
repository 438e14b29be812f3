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
	s.root = s.sum(root, canonical)
	// The labels and annotations of an object with secrets are often made from them, so they are left out too.
	at := root.Member("metadata")
	if s.root.partial {
		at.Is |= layout.SensitiveMaps
	}
	own := s.sum(at, canonical.Member("metadata"))
	s.root.below = append(s.root.below, own)
	slices.SortFunc(s.root.below, byPath)
	s.root.hash = sha256.Sum256(append(s.root.hash[:], own.hash[:]...))
	return s
}

func (s *Sums) sum(at *layout.Path, doc jsondoc.Doc) *node {
	text, partial := doc.String(), false
	switch {
	case at.Has(layout.Initial):
		text, partial = "", at.Has(layout.Sensitive)
	case at.Has(layout.Sensitive) && !at.Has(layout.Map), at.Has(layout.SensitiveMaps) && at.Parent.Has(layout.Map):
		s.sensitive, text, partial = append(s.sensitive, text...), "", true
	case at.Has(layout.Quantity):
		quantity := jsondoc.QuantityOf(doc)
		quantity.Format = resource.DecimalExponent
		number, exponent := quantity.CanonicalizeBytes(nil)
		text = string(number) + string(exponent)
	case at.Has(layout.Opaque):
		text = doc.Sorted().String()
	case doc.IsObject() || doc.IsListOfObjects() || at.Keyed():
		return s.sumParts(at, doc)
	}
	return &node{path: at.Text(), hash: hash(text), leaf: true, partial: partial}
}

func (s *Sums) sumParts(at *layout.Path, doc jsondoc.Doc) *node {
	n := &node{path: at.Text(), below: make([]*node, 0, doc.Len()+1), immutable: at.Has(layout.Immutable) || at.LeadsTo(layout.Immutable)}
	var order []byte
	at.Each(doc, func(child *layout.Path, value jsondoc.Doc) {
		if value.IsNull() || child.IsKey() || at.Parent == nil && (child.Name == "metadata" || child.Name == "status") {
			return
		}
		if n.below = append(n.below, s.sum(child, value)); at.Keyed() && !at.Has(layout.Unordered) {
			order = strconv.AppendQuoteToASCII(order, child.Name)
		}
	})
	if order != nil && len(n.below) > 1 {
		n.below = append(n.below, &node{path: diff.Change{Path: at, Order: true}.Key(), hash: sha256.Sum256(order), leaf: true})
	}
	slices.SortFunc(n.below, byPath)
	text := make([]byte, 0, 1024)
	for _, below := range n.below {
		text, n.partial = append(append(text, below.path...), below.hash[:]...), n.partial || below.partial
	}
	n.hash = sha256.Sum256(text)
	return n
}

func byPath(a, b *node) int { return strings.Compare(a.path, b.path) }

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
	case key != at.Text():
		above = s.find(at, at.Text())
	case at.Parent == nil:
		return s.root
	default:
		above = s.find(at.Parent, at.Parent.Text())
	}
	if above == nil {
		return nil
	}
	i, found := slices.BinarySearchFunc(above.below, key, func(n *node, key string) int { return strings.Compare(n.path, key) })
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
		if n := s.find(at, at.Text()); n != nil {
			return n.partial && (n.leaf || at == change.Path && !change.Order)
		}
	}
	return false
}
