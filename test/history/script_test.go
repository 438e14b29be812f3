package history

import (
	"context"
	"fmt"
	"math/rand/v2"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

// script is what every sort of history has: its dice, its log and its checks.
type script struct {
	*cluster
	ctx     context.Context
	seed    int
	random  *rand.Rand
	log     []string
	checked map[string]int
	// Client is for all writes of the history, so that known has only objects that are unchanged since they were read.
	Client client.WithWatch
	known  map[string]cases.Document
}

// failure ends a history.
type failure struct{ promise, detail string }

func newScript(ctx context.Context, c *cluster, seed int) *script {
	s := &script{cluster: c, ctx: ctx, seed: seed, random: rand.New(rand.NewPCG(uint64(seed), 0)), checked: map[string]int{}}
	s.Client, s.known = s.forgetfulClient(), map[string]cases.Document{}
	return s
}

func (s *script) run(play func(*script)) (failed *failure) {
	defer func() {
		if r := recover(); r != nil {
			if failed, _ = r.(*failure); failed == nil {
				panic(r)
			}
		}
	}()
	play(s)
	return nil
}

func (s *script) check(promise string, holds bool, format string, args ...any) {
	if s.checked[promise]++; !holds {
		panic(&failure{promise, fmt.Sprintf(format, args...)})
	}
}

func (s *script) must(err error) {
	if err != nil {
		panic(&failure{"the test itself", err.Error()})
	}
}

func (s *script) chance(oneIn int) bool { return s.random.IntN(oneIn) == 0 }

func (s *script) logf(format string, args ...any) {
	s.log = append(s.log, fmt.Sprintf(format, args...))
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func (s *script) document(obj client.Object) cases.Document {
	doc, err := cases.DocumentOf(obj)
	s.must(err)
	return doc
}
