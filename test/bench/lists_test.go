package bench

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func BenchmarkShuffled(b *testing.B) {
	for _, n := range []int{100, 1_000, 10_000} {
		rules, names := make([]Rule, n), make([]string, n)
		for i := range rules {
			names[i] = fmt.Sprint("rule-", i)
			rules[i] = Rule{Name: names[i], Port: int32(i % 7), Peers: []string{"a", "b"}}
		}
		lists(b, fmt.Sprint("Keyed/", n), Lists{Keyed: rules}, Lists{Keyed: shuffled(rules)})
		lists(b, fmt.Sprint("Structs/", n), Lists{Structs: rules}, Lists{Structs: shuffled(rules)})
		lists(b, fmt.Sprint("Strings/", n), Lists{Strings: names}, Lists{Strings: shuffled(names)})
	}
}

func lists(b *testing.B, name string, live, desired Lists) {
	b.Helper()
	fewer := Lists{Keyed: allButOne(live.Keyed), Structs: allButOne(live.Structs), Strings: allButOne(live.Strings)}
	timed(b, name+"/EqualSpec", func() bool { return desired.EqualSpec(&live) })
	timed(b, name+"/ValidateUpdate", func() bool { return desired.ValidateUpdate(&live) == nil })
	timed(b, name+"/MergeInto", func() bool {
		gains := fewer // MergeInto replaces the list, so fewer stays as it is
		return desired.MergeInto(&gains)
	})
}

func shuffled[T any](items []T) []T {
	items = slices.Clone(items)
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

func allButOne[T any](items []T) []T {
	return items[min(1, len(items)):]
}
