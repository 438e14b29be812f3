package record

import (
	"crypto/sha256"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/diff"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
)

// immutableDigests sums up the immutable fields of a desired object, as it was spelt. Each path down to Depth that holds
// any has a digest in Sums. Records of the first release have no other digests.
type immutableDigests struct {
	Depth int    `json:"depth"`
	Sums  []byte `json:"sums"`
}

func digestImmutable(root *layout.Path, doc jsondoc.Doc) map[string]digest {
	digests := map[string]digest{}
	hashImmutable(root, doc, func(s *layout.Path, d digest) { digests[s.Text()] = d })
	return digests
}

// digestedWhole reports whether what is below s has no path that would hold from one write to the next.
func digestedWhole(s *layout.Path) bool {
	return s.Has(layout.Immutable) && (s.Has(layout.Opaque|layout.Set) || s.Has(layout.List) && !s.Keyed())
}

// hashImmutable hashes the immutable values in doc that are not sensitive, and reports each path that has some.
func hashImmutable(s *layout.Path, doc jsondoc.Doc, report func(s *layout.Path, d digest)) (hash string) {
	immutable := s.Has(layout.Immutable)
	if doc.IsNull() || s.Has(layout.Sensitive) || !immutable && !s.LeadsTo(layout.Immutable) && !(s.Described() && s.Has(layout.HoldsImmutable)) {
		return ""
	}
	inner := report
	if digestedWhole(s) || immutable && doc.IsList() && !s.Keyed() {
		inner = func(*layout.Path, digest) {}
	}
	var parts []string
	// In an immutable map or list, an entry counts even if its content does not.
	add := func(id string, child *layout.Path, doc jsondoc.Doc, entry bool) {
		if hash := hashImmutable(child, doc, inner); hash != "" || entry {
			parts = append(parts, strconv.QuoteToASCII(id)+hash)
		}
	}
	members, items := doc.Members(), doc.Items()
	for _, name := range slices.Sorted(maps.Keys(members)) {
		add(name, s.Member(name), members[name], immutable && s.Has(layout.Map))
	}
	for i, id := range s.ItemIDs(items) {
		add(id, s.Item(id), items[i], immutable)
	}
	switch {
	case s.Has(layout.Unordered):
		slices.Sort(parts)
	case !doc.IsObject() && !doc.IsList():
		parts = []string{doc.Escaped()}
	}
	if !immutable && len(parts) == 0 && !s.Has(layout.HoldsImmutable) {
		return ""
	}
	value := sha256.Sum256([]byte(strings.Join(parts, ",")))
	report(s, newDigest(s.Text(), value[:digestValueSize]))
	return string(value[:])
}

// compare says whether an object has changed at a path since the digests were made, given its digests now by path.
func (d *immutableDigests) compare(change diff.Change, now *Sums) History {
	s := change.Path
	if d == nil || !s.Has(layout.Immutable) || s.Has(layout.Sensitive) {
		return NoDigest
	}
	for above := s.Parent; above != nil; above = above.Parent {
		if digestedWhole(above) || above.Depth() >= d.Depth {
			s = above
		}
	}
	switch {
	case findDigest(d.Sums, s.Text()) == now.spelt()[s.Text()]:
		return Unchanged
	case s.Text() == change.Key():
		return Changed
	}
	return ChangedNearby
}
