package reconcilegen

import (
	"cmp"
	"hash/maphash"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/request"
)

// idle reports whether the memory shows that there is nothing to do. It encodes no JSON for a built-in kind.
func (c *call) idle(live client.Object) bool {
	cached := c.cached
	if !cached.about(live) || cached.unproved || cached.record != c.sumRecord(live) || c.cacheIsBehind(live) {
		return false
	}
	asRemembered := func() bool {
		return live.GetUID() != "" && cached.version == live.GetResourceVersion() && cached.desired != 0 && cached.desired == c.sumDesired()
	}
	if cached.notes != nil && asRemembered() {
		return true
	}
	// Where labels and annotations are preserved, as they usually are, the comparison needs no copy without our own.
	// A cache that strips a field shows it as empty. That is as desired once desired has dropped it, so it takes more.
	if (c.asDesired(live) || c.asDesired(c.bare(live))) && (cached.plain || cached.desired == c.sumDesired()) {
		if !cached.plain || cached.version != live.GetResourceVersion() {
			entry := c.newEntry(live)
			entry.plain, entry.kept = true, cached.kept
			c.remember(entry)
		}
		return true
	}
	return asRemembered()
}

func (c *call) asDesired(obj client.Object) bool {
	return c.kind.equal(obj, c.desired) && c.hasController(obj) && c.kind.lifecycle.Lasting(obj, c.desired) == ""
}

// cacheIsBehind reports whether this Ensurer has seen a later version of the object than the cache gave.
func (c *call) cacheIsBehind(live client.Object) bool {
	return !c.fromServer && c.cached.about(live) && request.Older(live.GetResourceVersion(), c.cached.version)
}

// sumRecord stands for live's record together with the keys that it should list.
func (c *call) sumRecord(live client.Object) uint64 {
	return maphash.String(c.ensurer.memory.seed, live.GetAnnotations()[record.Annotation]) + c.keySum.sum + c.sumMissing(live)
}

// sumMissing stands for the child label and the shared references as far as live lacks them, and is zero if it lacks none.
func (c *call) sumMissing(live client.Object) (sum uint64) {
	if !c.label.IsOn(live) {
		sum = maphash.Comparable(c.ensurer.memory.seed, c.label)
	}
	for _, ref := range c.shared {
		if !hasShared(live, ref) {
			sum += maphash.String(c.ensurer.memory.seed, ref.APIVersion+ref.Name+string(ref.UID))
		}
	}
	return sum
}

type protobufMarshaler interface{ Marshal() ([]byte, error) }

// sumDesired is a hash of desired as it is spelt. A built-in kind is encoded many times faster as protobuf, though
// that writes to its quantities.
func (c *call) sumDesired() uint64 {
	if c.desiredSum != 0 {
		return c.desiredSum
	}
	if _, ok := c.aimed.(protobufMarshaler); ok && c.kind.base.Builtin {
		text, err := clone(c.aimed).(protobufMarshaler).Marshal()
		c.desiredSum, c.failed = maphash.Bytes(c.ensurer.memory.seed, text), cmp.Or(c.failed, err)
	} else {
		c.desiredSum = maphash.String(c.ensurer.memory.seed, c.marshal(c.aimed))
	}
	return c.desiredSum
}
