package record

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/diff"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
)

// The sizes, in bytes, of the two halves of a digest.
const (
	digestPathSize  = 4
	digestValueSize = 5
)

// An entry has at most so many digests, and then as many again for immutable fields, where more depends on them.
const (
	digestsOfAnyField = 128
	digestsAtMost     = 2 * digestsOfAnyField
)

// digest is a hash of a path, and then one of the values there. The zero one stands for none.
type digest [digestPathSize + digestValueSize]byte

func newDigest(path string, values []byte) (d digest) {
	sum := hash(path)
	copy(d[copy(d[:], sum[:digestPathSize]):], values)
	return d
}

// digest has a last bit which says that it is open: all fields right below have digests of their own.
func (n *node) digest(open bool) digest {
	d := newDigest(n.path, n.hash[:])
	if d[len(d)-1] &^= 1; open {
		d[len(d)-1] |= 1
	}
	return d
}

func (d digest) isOpen() bool { return d[len(d)-1]&1 != 0 }

func (d digest) exists() bool { return d != digest{} }

// Entry returns the manager's entry for a write of the object.
func (s *Sums) Entry(keys Keys, proofs []byte) Entry {
	nodes, open := append(make([]*node, 0, digestsOfAnyField), s.root), make([]bool, digestsAtMost)
	for _, limit := range []int{digestsOfAnyField, digestsAtMost} {
		for i := 0; i < len(nodes); i++ { // level by level
			if n := nodes[i]; !open[i] && !n.leaf && len(nodes)+len(n.below) <= limit && (n.immutable || limit == digestsOfAnyField) {
				nodes, open[i] = append(nodes, n.below...), true
			}
		}
	}
	digests := make([]digest, len(nodes))
	for i, n := range nodes {
		digests[i] = n.digest(open[i])
	}
	return Entry{Keys: keys, Desired: joinDigests(digests), Proves: s.root.partial, Proofs: proofs}
}

func joinDigests(digests []digest) []byte {
	slices.SortFunc(digests, func(a, b digest) int {
		return cmp.Or(cmp.Compare(binary.BigEndian.Uint64(a[:]), binary.BigEndian.Uint64(b[:])), int(a[8])-int(b[8]))
	})
	joined := make([]byte, 0, len(digests)*len(digest{}))
	for _, d := range digests {
		joined = append(joined, d[:]...)
	}
	return joined
}

func findDigest(digests []byte, path string) digest {
	wanted := newDigest(path, nil)
	for d := range slices.Chunk(digests, len(wanted)) {
		if len(d) == len(wanted) && bytes.HasPrefix(d, wanted[:digestPathSize]) {
			return digest(d)
		}
	}
	return digest{}
}

// compare says whether the object has changed at a path since the digests were made. It goes by the nearest digest.
func (s *Sums) compare(digests []byte, change diff.Change) History {
	for at, path := change.Path, change.Key(); at != nil; {
		if d := findDigest(digests, path); d.exists() {
			switch n := s.find(at, path); {
			case n != nil && d == n.digest(d.isOpen()):
				return Unchanged
			case path == change.Key(), d.isOpen() && s.Has(change):
				return Changed
			case d.isOpen():
				return Unchanged // there was nothing here, and there is nothing
			case at.Has(layout.Immutable) && !at.LeadsTo(layout.Mutable):
				return ChangedNearby
			}
			return Unsure
		}
		if path == at.Text() {
			at = at.Parent
		}
		if at != nil {
			path = at.Text()
		}
	}
	return NoDigest
}

// Outdates reports whether the object has changed anywhere since the entry was written, as far as its digests tell.
func (s *Sums) Outdates(e Entry) bool {
	d := findDigest(e.Desired, s.root.path)
	return d.exists() && d != s.root.digest(d.isOpen())
}

// WithoutGains returns doc less the fields that the object has gained since the digests were made, unless they were sent.
func (s *Sums) WithoutGains(digests []byte, at *layout.Path, doc jsondoc.Doc, sent func(*layout.Path) bool) jsondoc.Doc {
	d, sum := findDigest(digests, at.Text()), s.find(at, at.Text())
	switch {
	case !d.exists() && sum != nil && at.Parent != nil && !sent(at):
		return jsondoc.Absent
	case !d.exists() || sum == nil || !d.isOpen() || d == sum.digest(true):
		return doc
	}
	changed := false
	less := at.Rewrite(doc, func(child *layout.Path, value jsondoc.Doc) jsondoc.Doc {
		less := s.WithoutGains(digests, child, value, sent)
		changed = changed || less != value
		return less
	})
	if !changed {
		return doc
	}
	return less
}
