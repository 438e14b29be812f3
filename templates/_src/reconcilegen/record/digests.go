package record

import (
	"bytes"
	"slices"
	"strings"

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

// digest is a hash of a path, and then one of the values there. The empty one stands for none.
type digest = string

func newDigest(path string, values []byte) digest {
	sum := hash(path)
	return string(append(sum[:digestPathSize], values...))
}

// digest has a last bit which says that it is open: all fields right below have digests of their own.
func (n *node) digest(open bool) digest {
	values := [digestValueSize]byte(n.hash[:])
	if values[digestValueSize-1] &^= 1; open {
		values[digestValueSize-1] |= 1
	}
	return newDigest(n.path, values[:])
}

func isOpen(d digest) bool { return d[len(d)-1]&1 != 0 }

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
	slices.Sort(digests)
	return []byte(strings.Join(digests, ""))
}

func findDigest(digests []byte, path string) digest {
	prefix := []byte(newDigest(path, nil))
	for d := range slices.Chunk(digests, digestPathSize+digestValueSize) {
		if bytes.HasPrefix(d, prefix) {
			return string(d)
		}
	}
	return ""
}

// compare says whether the object has changed at a path since the digests were made. It goes by the nearest digest.
func (s *Sums) compare(digests []byte, change diff.Change) History {
	for at, path := change.Path, change.Key(); at != nil; {
		if d := findDigest(digests, path); d != "" {
			switch n := s.find(at, path); {
			case n != nil && d == n.digest(isOpen(d)):
				return Unchanged
			case path == change.Key(), isOpen(d) && s.Has(change):
				return Changed
			case isOpen(d):
				return Unchanged // there was nothing here, and there is nothing
			case at.Has(layout.Immutable) && !at.LeadsTo(layout.Mutable):
				return ChangedNearby
			}
			return Unsure
		}
		if path == at.Text {
			at = at.Parent
		}
		if at != nil {
			path = at.Text
		}
	}
	return NoDigest
}

// Outdates reports whether the object has changed anywhere since the entry was written, as far as its digests tell.
func (s *Sums) Outdates(e Entry) bool {
	d := findDigest(e.Desired, s.root.path)
	return d != "" && d != s.root.digest(isOpen(d))
}

// WithoutGains returns doc less the fields that the object has gained since the digests were made, unless they were sent.
func (s *Sums) WithoutGains(digests []byte, at *layout.Path, doc jsondoc.Doc, sent func(*layout.Path) bool) jsondoc.Doc {
	d, sum := findDigest(digests, at.Text), s.find(at, at.Text)
	switch {
	case d == "" && sum != nil && at.Parent != nil && !sent(at):
		return jsondoc.Absent
	case d == "" || sum == nil || !isOpen(d) || d == sum.digest(true):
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
