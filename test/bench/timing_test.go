package bench

import (
	"testing"
	"time"
)

// turn is for how long one side runs before the other does. In much shorter turns, it would pay for the other's garbage.
const turn = 50 * time.Millisecond

// call reports whether it got the expected answer.
type call func() bool

func timed(b *testing.B, name string, f call) {
	b.Helper()
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			if !f() {
				b.Fatal("wrong answer")
			}
		}
	})
}

// versus lets two calls take short turns, so that a change in the machine's speed hits both alike.
func versus(b *testing.B, name string, ours, theirs call) {
	b.Helper()
	b.Run(name, func(b *testing.B) {
		sides := [2]side{{call: ours, batch: 1}, {call: theirs, batch: 1}}
		for i := range sides { // to find the size of a turn
			for sides[i].spent < turn {
				sides[i].run(b)
			}
			sides[i].calls, sides[i].spent = 0, 0
		}
		for b.Loop() {
			sides[0].run(b)
			sides[1].run(b)
		}
		reportSides(b, sides[0].each(), sides[1].each())
		b.ReportMetric(testing.AllocsPerRun(5, func() { ours() }), "allocs")
	})
}

// reportSides takes the nanoseconds of one call.
func reportSides(b *testing.B, ours, theirs float64) {
	b.ReportMetric(ours, "ns/op")
	b.ReportMetric(theirs, "their-ns/op")
	b.ReportMetric(ours/theirs, "ours/theirs")
	b.ReportMetric(theirs/ours, "theirs/ours")
}

type side struct {
	call         call
	batch, calls int
	spent        time.Duration
}

func (s *side) run(b *testing.B) {
	start := time.Now()
	for range s.batch {
		if !s.call() {
			b.Fatal("wrong answer")
		}
	}
	s.spent, s.calls = s.spent+time.Since(start), s.calls+s.batch
	s.batch = 1 + int(float64(turn)/s.each())
}

// each returns the mean time of a call in nanoseconds.
func (s *side) each() float64 { return float64(s.spent) / float64(s.calls) }
