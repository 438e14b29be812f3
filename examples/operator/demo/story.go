package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/examples/operator/api/v1alpha1"
	"github.com/reconcilegen/reconcile-gen/examples/operator/controller"
)

// nudgeKey is an annotation on the Site. Changing it brings a pass, and tells that pass from earlier ones.
const nudgeKey = "web.example.com/nudge"

// story plays a user of the operator.
type story struct {
	out    io.Writer
	user   client.Client
	site   *v1alpha1.Site
	nudges int
	writes atomic.Int64

	mu sync.Mutex
	// changes has what the operator did since the last printing.
	changes []controller.Outcome
	// quietAt is the nudge that the last pass saw, if that pass had nothing to do.
	quietAt string
}

func (s *story) tell(ctx context.Context) error {
	for i, chapter := range []struct {
		title string
		play  func(context.Context) error
	}{
		{"Create a Site", s.create},
		{"Reconcile it five more times", s.beQuiet},
		{"Someone edits the Deployment's image, and an autoscaler sets 4 replicas", s.drift},
		{"Change the Site's domain, which is frozen", s.beRefused},
	} {
		fmt.Fprintf(s.out, "%d. %s\n", i+1, chapter.title)
		if err := chapter.play(ctx); err != nil {
			return fmt.Errorf("%s: %w", chapter.title, err)
		}
	}
	return nil
}

func (s *story) create(ctx context.Context) error {
	s.site = &v1alpha1.Site{
		ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: "blog"},
		Spec:       v1alpha1.SiteSpec{Domain: "blog.example.com", Image: "web:1", Pages: map[string]string{"index.html": "Hello"}},
	}
	if err := s.user.Create(ctx, s.site); err != nil {
		return err
	}
	return s.printChanges(ctx)
}

func (s *story) beQuiet(ctx context.Context) error {
	before := s.writes.Load()
	for range 5 {
		if err := s.settle(ctx); err != nil {
			return err
		}
	}
	fmt.Fprintf(s.out, "   quiet: the operator sent %d writes\n", s.writes.Load()-before)
	return nil
}

func (s *story) drift(ctx context.Context) error {
	live := &appsv1.Deployment{}
	if err := s.user.Get(ctx, client.ObjectKeyFromObject(s.site), live); err != nil {
		return err
	}
	live.Spec.Template.Spec.Containers[0].Image = "debug:7"
	live.Spec.Replicas = new(int32(4))
	if err := s.user.Update(ctx, live); err != nil {
		return err
	}
	if err := s.printChanges(ctx); err != nil {
		return err
	}
	if err := s.user.Get(ctx, client.ObjectKeyFromObject(s.site), live); err != nil {
		return err
	}
	fmt.Fprintf(s.out, "   it now runs %s with %d replicas\n", live.Spec.Template.Spec.Containers[0].Image, *live.Spec.Replicas)
	return nil
}

func (s *story) beRefused(ctx context.Context) error {
	s.site.Spec.Domain = "shop.example.com"
	err := s.user.Update(ctx, s.site)
	if !apierrors.IsInvalid(err) {
		return errors.Join(errors.New("the webhook did not refuse the update"), err)
	}
	fmt.Fprintf(s.out, "   refused: %v\n", err)
	return nil
}

// report receives each pass of the operator.
func (s *story) report(site *v1alpha1.Site, outcomes []controller.Outcome) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.quietAt = site.Annotations[nudgeKey]
	for _, outcome := range outcomes {
		if outcome.Action != controller.EnsureUnchanged {
			s.changes = append(s.changes, outcome)
		}
		if outcome.Action != controller.EnsureUnchanged || outcome.Err != nil {
			s.quietAt = ""
		}
	}
}

// printChanges waits until the operator has changed something and come to rest.
func (s *story) printChanges(ctx context.Context) error {
	if err := await(ctx, s.locked(func() bool { return len(s.changes) > 0 })); err != nil {
		return err
	}
	if err := s.settle(ctx); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, change := range s.changes {
		fmt.Fprintf(s.out, "   %s %s\n", change.Kind, change.Action)
		for _, line := range change.Diff {
			fmt.Fprintf(s.out, "     %s\n", line)
		}
	}
	s.changes = nil
	return nil
}

// settle brings about a pass, and waits for one that has nothing to do.
func (s *story) settle(ctx context.Context) error {
	s.nudges++
	nudge := strconv.Itoa(s.nudges)
	metav1.SetMetaDataAnnotation(&s.site.ObjectMeta, nudgeKey, nudge)
	if err := s.user.Update(ctx, s.site); err != nil {
		return err
	}
	return await(ctx, s.locked(func() bool { return s.quietAt == nudge }))
}

func (s *story) locked(done func() bool) func() bool {
	return func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		return done()
	}
}

func await(ctx context.Context, done func() bool) error {
	return wait.PollUntilContextCancel(ctx, 10*time.Millisecond, true, func(context.Context) (bool, error) { return done(), nil })
}
