package reconcilegen

import (
	"hash/maphash"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
)

// KeySum is a hash of at least the keys that an object has in preserved maps and lists, and the shared fields that it sets.
type KeySum struct {
	seed maphash.Seed
	sum  uint64
}

func (s *KeySum) add(hash uint64) { s.sum = maphash.Comparable(s.seed, [2]uint64{s.sum, hash}) }

// Fields adds which fields of a struct are set.
func (s *KeySum) Fields(set ...bool) {
	var sum uint64
	for _, is := range set {
		if sum *= 3; is { // an odd factor, so that no field is shifted out
			sum++
		}
	}
	s.add(sum)
}

// SumEach adds the keys inside each item of a list.
func SumEach[T any](sum *KeySum, items []T, add func(*KeySum, *T)) {
	for i := range items {
		add(sum, &items[i])
	}
}

// SumKeys adds the keys of a map.
func SumKeys[K comparable, V any](sum *KeySum, m map[K]V) {
	var keys uint64
	for key := range m {
		keys += maphash.Comparable(sum.seed, key)
	}
	sum.add(keys)
}

// SumItems adds the keys of a list's items.
func SumItems[T any, K comparable](sum *KeySum, items []T, key func(*T) K) {
	var keys uint64
	for i := range items {
		keys += maphash.Comparable(sum.seed, key(&items[i]))
	}
	sum.add(keys)
}

// SumValue adds a value in which keys may lie anywhere.
func SumValue(sum *KeySum, pointer any) {
	text, _ := jsondoc.Marshal(pointer) // the write reports an error
	sum.add(maphash.String(sum.seed, text))
}

func (c *call) sumKeys() {
	c.keySum = KeySum{seed: c.ensurer.memory.seed}
	SumKeys(&c.keySum, c.desired.GetLabels())
	SumKeys(&c.keySum, c.desired.GetAnnotations())
	SumItems(&c.keySum, c.desired.GetFinalizers(), func(finalizer *string) string { return *finalizer })
	SumItems(&c.keySum, c.desired.GetOwnerReferences(), func(ref *metav1.OwnerReference) string { return string(ref.UID) })
	c.kind.keys(&c.keySum, c.desired)
}
