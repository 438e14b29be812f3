package reconcilegen

import (
	"crypto/sha256"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
)

// sumUp hashes an object, whose JSON is doc, and filled once it is merged into nothing.
func (c *call) sumUp(obj client.Object, doc, filled jsondoc.Doc) *record.Sums {
	sums := &record.Sums{ByPath: make(map[string]*record.Node, record.DigestsAtMost), Frozen: map[string]record.Digest{}}
	record.DigestImmutable(c.root(), doc, func(s *layout.Path, digest record.Digest) {
		for len(sums.Levels) <= s.Depth {
			sums.Levels = append(sums.Levels, nil)
		}
		sums.Frozen[s.Text], sums.Levels[s.Depth] = digest, append(sums.Levels[s.Depth], digest)
	})
	members := c.canonical(obj, filled).Members()
	delete(members, "status")
	// The labels and annotations of an object with secrets are often made from them, so they are hidden too.
	metadata := members["metadata"]
	delete(members, "metadata")
	sums.Root = sums.Add(c.root(), jsondoc.Object(members))
	at := c.root().Member("metadata")
	if sums.Root.Partial {
		at.Is |= layout.HidesValues
	}
	own := sums.Add(at, metadata)
	sums.Root.Below = append(sums.Root.Below, own)
	sums.Root.Hash = sha256.Sum256(append(sums.Root.Hash[:], own.Hash[:]...))
	return sums
}
