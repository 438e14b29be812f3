package history

import (
	"context"
	"fmt"
	"math/rand/v2"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// script is what every sort of history has: its dice, its log and its checks.
type script struct {
	*cluster
	ctx     context.Context
	seed    int
	random  *rand.Rand
	log     []string
	checked map[string]int
}

// failure ends a history.
type failure struct{ promise, detail string }

func newScript(ctx context.Context, c *cluster, seed int) *script {
	return &script{cluster: c, ctx: ctx, seed: seed, random: rand.New(rand.NewPCG(uint64(seed), 0)), checked: map[string]int{}}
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

func (s *script) newOwner(namespace, name string) *corev1.ConfigMap {
	owner := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
	s.must(s.Client.Create(s.ctx, owner))
	return owner
}
