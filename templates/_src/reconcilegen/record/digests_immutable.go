package record

import (
	"crypto/sha256"
	"slices"
	"strconv"
	"strings"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/diff"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
)

// immutableDigests sums up the frozen fields of a desired object. Each place down to Depth that holds any
// has a digest in Sums: a hash of its path, then a hash of the frozen values at and below it. Older
// records have no other digests, and a controller that is rolled back reads no others.
type immutableDigests struct {
	Depth int    `json:"depth"`
	Sums  []byte `json:"sums"`
}

// NewImmutableDigests takes the digests of each depth, as many as the limit allows. It returns nil if nothing is frozen.
func NewImmutableDigests(levels [][]Digest) *immutableDigests {
	if levels == nil {
		return nil
	}
	// Where all fit, the depth is one more than the deepest: the record then knows what desired left unset.
	digests, sums := &immutableDigests{Depth: len(levels)}, []Digest{}
	for depth, level := range levels {
		if len(sums)+len(level) > DigestsAtMost {
			digests.Depth = depth - 1
			break
		}
		sums = append(sums, level...)
	}
	digests.Sums = joinDigests(sums)
	return digests
}

// DigestImmutable hashes the frozen values in doc that are not sensitive, and reports each place that has some.
func DigestImmutable(s *layout.Path, doc jsondoc.Doc, report func(s *layout.Path, digest Digest)) (hash string) {
	frozen := s.Has(layout.Immutable)
	if doc.IsNull() || s.Has(layout.Sensitive) || !frozen && !s.LeadsTo(layout.Immutable) && !(s.Described() && s.Has(layout.HoldsImmutable)) {
		return ""
	}
	inner := report
	if s.DigestedWhole() || frozen && doc.IsList() && !s.Keyed() {
		inner = func(*layout.Path, Digest) {}
	}
	var parts []string
	// In a frozen map or list, an entry counts even if its content does not.
	add := func(id string, child *layout.Path, doc jsondoc.Doc, entry bool) {
		if hash := DigestImmutable(child, doc, inner); hash != "" || entry {
			parts = append(parts, strconv.QuoteToASCII(id)+hash)
		}
	}
	members, items := doc.Members(), doc.Items()
	for _, name := range jsondoc.MemberNames(members, nil) {
		add(name, s.Member(name), members[name], frozen && s.Has(layout.Map))
	}
	for i, id := range s.ItemIDs(items) {
		add(id, s.Item(id), items[i], frozen)
	}
	switch {
	case s.Has(layout.Unordered):
		slices.Sort(parts)
	case !doc.IsObject() && !doc.IsList():
		parts = []string{doc.Escaped()}
	}
	if !frozen && len(parts) == 0 && !s.Has(layout.HoldsImmutable) {
		return ""
	}
	value := sha256.Sum256([]byte(strings.Join(parts, ",")))
	report(s, newDigest(s.Text, value[:digestValueSize]))
	return string(value[:])
}

// compare says whether an object has changed at a place since the digests were made, given its digests now by path.
func (d *immutableDigests) compare(change diff.Change, now map[string]Digest) History {
	s := change.Path
	if d == nil || !s.Has(layout.Immutable) || s.Has(layout.Sensitive) {
		return NoDigest
	}
	for above := s.Parent; above != nil; above = above.Parent {
		if above.DigestedWhole() || above.Depth >= d.Depth {
			s = above
		}
	}
	switch {
	case findDigest(d.Sums, s.Text) == now[s.Text]:
		return AsWritten
	case s.Text == change.Key():
		return Changed
	}
	return ChangedNearby
}
