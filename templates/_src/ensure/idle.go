package ensure

import (
	"hash/maphash"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// idle reports whether live is as desired, and the memory vouches for its record. It encodes no object.
func (c *zzCall) idle(live client.Object) bool {
	return c.lesson.about(live) && c.lesson.record == c.sumRecord(live) && c.asDesired(c.bare(live))
}

func (c *zzCall) asDesired(bare client.Object) bool {
	return c.kind.equal(bare, c.desired) && c.hasController(bare) && !c.kind.lasts(bare, c.desired)
}

// sumRecord stands for live's record together with the keys that it should list.
func (c *zzCall) sumRecord(live client.Object) uint64 {
	return maphash.String(c.memory.seed, live.GetAnnotations()[zzRecordKey]) + c.keySum.sum + c.sumMissing(live)
}

// sumMissing stands for the call's tag and shared references as far as live lacks them, and is zero if it lacks none.
func (c *zzCall) sumMissing(live client.Object) (sum uint64) {
	if !c.tag.isOn(live) {
		sum = maphash.Comparable(c.memory.seed, c.tag)
	}
	for _, owner := range c.shared {
		if !zzRefersTo(live.GetOwnerReferences(), owner) {
			sum += maphash.String(c.memory.seed, owner.Name+string(owner.UID))
		}
	}
	return sum
}

// zzKeySum is a hash of at least the keys that an object has in preserved maps and lists.
type zzKeySum struct {
	seed maphash.Seed
	sum  uint64
}

func (s *zzKeySum) add(hash uint64) { s.sum = maphash.Comparable(s.seed, [2]uint64{s.sum, hash}) }

func (c *zzCall) sumKeys() {
	c.keySum = zzKeySum{seed: c.memory.seed}
	zzSumKeys(&c.keySum, c.desired.GetLabels())
	zzSumKeys(&c.keySum, c.desired.GetAnnotations())
	zzSumItems(&c.keySum, c.desired.GetFinalizers(), func(finalizer *string) string { return *finalizer })
	zzSumItems(&c.keySum, c.desired.GetOwnerReferences(), func(owner *metav1.OwnerReference) string { return string(owner.UID) })
	c.kind.keys(&c.keySum, c.desired)
}

func zzSumKeys[K comparable, V any](sum *zzKeySum, m map[K]V) {
	var keys uint64
	for key := range m {
		keys += maphash.Comparable(sum.seed, key)
	}
	sum.add(keys)
}

func zzSumItems[T any, K comparable](sum *zzKeySum, items []T, key func(*T) K) {
	var keys uint64
	for i := range items {
		keys += maphash.Comparable(sum.seed, key(&items[i]))
	}
	sum.add(keys)
}

// zzSumValue adds a value in which keys may lie anywhere.
func zzSumValue(sum *zzKeySum, pointer any) {
	sum.add(maphash.String(sum.seed, string(zzEncodeValue(pointer))))
}
