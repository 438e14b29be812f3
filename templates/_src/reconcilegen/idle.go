package reconcilegen

import (
	"hash/maphash"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
)

// idle reports whether live is as desired, and the memory vouches for its record. It encodes no object.
func (c *call) idle(live client.Object) bool {
	return c.cached.about(live) && c.cached.record == c.sumRecord(live) && c.asDesired(c.bare(live))
}

func (c *call) asDesired(bare client.Object) bool {
	return c.kind.Equal(bare, c.desired) && c.hasController(bare) && c.kind.Lifecycle.Lasting(bare, c.desired) == ""
}

// sumRecord stands for live's record together with the keys that it should list.
func (c *call) sumRecord(live client.Object) uint64 {
	return maphash.String(c.memory.seed, live.GetAnnotations()[record.Annotation]) + c.keySum.sum + c.sumMissing(live)
}

// sumMissing stands for the call's tag and shared references as far as live lacks them, and is zero if it lacks none.
func (c *call) sumMissing(live client.Object) (sum uint64) {
	if !c.label.IsOn(live) {
		sum = maphash.Comparable(c.memory.seed, c.label)
	}
	for _, owner := range c.shared {
		if !refersTo(live.GetOwnerReferences(), owner) {
			sum += maphash.String(c.memory.seed, owner.Name+string(owner.UID))
		}
	}
	return sum
}

// KeySum is a hash of at least the keys that an object has in preserved maps and lists.
type KeySum struct {
	seed maphash.Seed
	sum  uint64
}

func (s *KeySum) add(hash uint64) { s.sum = maphash.Comparable(s.seed, [2]uint64{s.sum, hash}) }

func (c *call) sumKeys() {
	c.keySum = KeySum{seed: c.memory.seed}
	SumKeys(&c.keySum, c.desired.GetLabels())
	SumKeys(&c.keySum, c.desired.GetAnnotations())
	SumItems(&c.keySum, c.desired.GetFinalizers(), func(finalizer *string) string { return *finalizer })
	SumItems(&c.keySum, c.desired.GetOwnerReferences(), func(owner *metav1.OwnerReference) string { return string(owner.UID) })
	c.kind.Keys(&c.keySum, c.desired)
}

func SumKeys[K comparable, V any](sum *KeySum, m map[K]V) {
	var keys uint64
	for key := range m {
		keys += maphash.Comparable(sum.seed, key)
	}
	sum.add(keys)
}

func SumItems[T any, K comparable](sum *KeySum, items []T, key func(*T) K) {
	var keys uint64
	for i := range items {
		keys += maphash.Comparable(sum.seed, key(&items[i]))
	}
	sum.add(keys)
}

// SumValue adds a value in which keys may lie anywhere.
func SumValue(sum *KeySum, pointer any) {
	sum.add(maphash.String(sum.seed, string(jsondoc.EncodeValue(pointer))))
}
