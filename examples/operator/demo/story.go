package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/examples/operator/api/v1alpha1"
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
	// changes has the lines about what the operator did since the last printing.
	changes []string
	// doneAt is the nudge that the last pass without an error saw.
	doneAt string
}

func (s *story) tell(ctx context.Context) error {
	for i, chapter := range []struct {
		title string
		play  func(context.Context) error
	}{
		{"Create a Site", s.create},
		{"Reconcile it five more times", s.beQuiet},
		{"Someone edits the Deployment's image, and an autoscaler sets 4 replicas", s.drift},
		{"Change the Site's domain, which is immutable", s.beRefused},
		{"A server comes up", s.comeUp},
		{"Stop isolating the Site", s.open},
		{"Delete the Site", s.remove},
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
		Spec: v1alpha1.SiteSpec{
			Domain: "blog.example.com", Image: "web:1", Pages: map[string]string{"index.html": "Hello"}, Isolated: true,
		},
	}
	if err := s.user.Create(ctx, s.site); err != nil {
		return err
	}
	return s.printChanges(ctx)
}

func (s *story) beQuiet(ctx context.Context) error {
	before, first, last := s.writes.Load(), &corev1.Secret{}, &corev1.Secret{}
	err := s.user.Get(ctx, client.ObjectKeyFromObject(s.site), first)
	for i := 0; i < 5 && err == nil; i++ {
		err = s.settle(ctx)
	}
	if err := errors.Join(err, s.user.Get(ctx, client.ObjectKeyFromObject(s.site), last)); err != nil {
		return err
	}
	fmt.Fprintf(s.out, "   quiet: the operator sent %d writes\n", s.writes.Load()-before)
	password := last.Data["password"]
	fmt.Fprintf(s.out, "   the generated password has %d letters, and is still the first: %t\n", len(password), bytes.Equal(first.Data["password"], password))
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
	move := client.RawPatch(types.MergePatchType, []byte(`{"spec": {"domain": "shop.example.com"}}`))
	// A new policy takes up to a second to be in force.
	if err := await(ctx, func() bool { return s.user.Patch(ctx, s.site.DeepCopy(), move, client.DryRunAll) != nil }); err != nil {
		return err
	}
	err := s.user.Patch(ctx, s.site, move)
	if !apierrors.IsInvalid(err) {
		return errors.Join(errors.New("the policy did not refuse the update"), err)
	}
	fmt.Fprintf(s.out, "   refused: %v\n", err)
	return nil
}

// comeUp does what the Deployment's controller would.
func (s *story) comeUp(ctx context.Context) error {
	live := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: s.site.Namespace, Name: s.site.Name}}
	status := client.RawPatch(types.MergePatchType, []byte(`{"status": {"replicas": 1, "readyReplicas": 1, "availableReplicas": 1}}`))
	if err := s.user.Status().Patch(ctx, live, status); err != nil {
		return err
	}
	return s.printChanges(ctx)
}

func (s *story) open(ctx context.Context) error {
	if err := s.edit(ctx, func(site *v1alpha1.Site) { site.Spec.Isolated = false }); err != nil {
		return err
	}
	return s.printChanges(ctx)
}

func (s *story) remove(ctx context.Context) error {
	if err := s.user.Delete(ctx, s.site); err != nil {
		return err
	}
	err := await(ctx, func() bool { return apierrors.IsNotFound(s.user.Get(ctx, client.ObjectKeyFromObject(s.site), s.site)) })
	s.print()
	return err
}

func (s *story) edit(ctx context.Context, change func(*v1alpha1.Site)) error {
	edited := s.site.DeepCopy()
	change(edited)
	if err := s.user.Patch(ctx, edited, client.MergeFrom(s.site)); err != nil {
		return err
	}
	s.site = edited
	return nil
}

// report receives each change that the operator makes. Times would make every run's output different.
func (s *story) report(kind, action string, diff []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.changes = append(s.changes, "   "+kind+" "+action)
	for _, line := range diff {
		if !strings.Contains(line, "lastTransitionTime") {
			s.changes = append(s.changes, "     "+line)
		}
	}
}

func (s *story) done(site *v1alpha1.Site) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.doneAt = site.Annotations[nudgeKey]
}

// printChanges waits until the operator has changed something and come to rest.
func (s *story) printChanges(ctx context.Context) error {
	if err := await(ctx, s.locked(func() bool { return len(s.changes) > 0 })); err != nil {
		return err
	}
	// The first nudge may meet the pass that is still at work.
	err := errors.Join(s.settle(ctx), s.settle(ctx))
	s.print()
	return err
}

func (s *story) print() {
	s.mu.Lock()
	defer s.mu.Unlock()
	fmt.Fprintln(s.out, strings.Join(s.changes, "\n"))
	s.changes = nil
}

// settle brings about a pass, and waits for its end.
func (s *story) settle(ctx context.Context) error {
	s.nudges++
	nudge := strconv.Itoa(s.nudges)
	if err := s.edit(ctx, func(site *v1alpha1.Site) { metav1.SetMetaDataAnnotation(&site.ObjectMeta, nudgeKey, nudge) }); err != nil {
		return err
	}
	return await(ctx, s.locked(func() bool { return s.doneAt == nudge }))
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
