package ensure

import (
	"hash/maphash"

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
	return maphash.String(c.memory.seed, live.GetAnnotations()[zzRecordKey]) + c.keySum + c.sumMissing(live)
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
	maphash.Hash
}

func (c *zzCall) sumKeys() uint64 {
	var sum zzKeySum
	sum.SetSeed(c.memory.seed)
	zzSumKeys(&sum, c.desired.GetLabels())
	zzSumKeys(&sum, c.desired.GetAnnotations())
	maphash.WriteComparable(&sum.Hash, len(c.desired.GetFinalizers()))
	for _, finalizer := range c.desired.GetFinalizers() {
		maphash.WriteComparable(&sum.Hash, finalizer)
	}
	for _, owner := range c.desired.GetOwnerReferences() {
		maphash.WriteComparable(&sum.Hash, owner.UID)
	}
	c.kind.keys(&sum, c.desired)
	return sum.Sum64()
}

func zzSumKeys[K comparable, V any](sum *zzKeySum, m map[K]V) {
	var keys uint64
	for key := range m {
		keys += maphash.Comparable(sum.Seed(), key)
	}
	maphash.WriteComparable(&sum.Hash, keys)
}

// zzSumValue adds a value in which keys may lie anywhere.
func zzSumValue[P any](sum *zzKeySum, pointer P) {
	_, _ = sum.Write(zzEncodeValue(pointer)) // it cannot fail
}
