package cases

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/test/internal/apiserver"
)

// Reconcile makes the server's object match desired. Each call gets a fresh typed object, with its kind set.
type Reconcile func(ctx context.Context, desired client.Object) error

// Runner runs cases, each in a namespace of its own.
type Runner struct {
	Server *apiserver.Server
	// New returns the reconciler for one case. It must send its requests through c.
	New func(c client.Client) Reconcile
	// Admit sets what a mutating webhook does to obj. Only cases with an admit key need it.
	Admit func(obj client.Object, rule Rule)
}

// Result is how a reconciler did on a case. It passed if both lists are empty.
type Result struct {
	// Wrong has a line for each wrong value, unexpected error and missing refusal.
	Wrong []string
	// Needless has a line for each reconcile that wrote when it should not have.
	Needless []string
	// NeedlessWrites counts the requests of those reconciles.
	NeedlessWrites int
}

// Test runs each case as a subtest.
func (r Runner) Test(t *testing.T, cases []Case) {
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			result, err := r.Run(t.Context(), c)
			for _, line := range slices.Concat(result.Wrong, result.Needless) {
				t.Error(line)
			}
			if err != nil {
				t.Fatal(err)
			}
		})
	}
}

// Run runs one case. An error means that the case could not be played to its end.
func (r Runner) Run(ctx context.Context, c Case) (result Result, err error) {
	counted, requests, err := r.Server.CountingClient()
	if err != nil {
		return Result{}, err
	}
	p := &play{Runner: r, client: counted, reconcile: r.New(counted), requests: requests}
	defer func() { err = errors.Join(err, p.cleanUp(ctx)) }()
	if err := p.setUp(ctx, c); err != nil {
		return Result{}, err
	}
	if err := p.step(ctx, "create", Step{}); err != nil {
		return p.result, err
	}
	for i, step := range c.Steps {
		if err := p.step(ctx, fmt.Sprintf("step %d", i+1), step); err != nil {
			return p.result, fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	return p.result, nil
}

// play is the state of one run of a case.
type play struct {
	Runner
	client    client.Client
	reconcile Reconcile
	requests  *apiserver.Requests
	desired   Document
	// global has the objects outside the namespace, which other cases would see.
	global []*unstructured.Unstructured
	result Result
}

func (p *play) setUp(ctx context.Context, c Case) error {
	namespace, err := p.Server.NewNamespace(ctx)
	if err != nil {
		return err
	}
	for _, given := range c.Given {
		obj, err := p.place(given, nil, namespace)
		if err != nil {
			return err
		}
		if err := p.Server.Client.Create(ctx, obj); err != nil {
			return err
		}
	}
	desired, err := p.place(c.Desired, c.With, namespace)
	if err != nil {
		return err
	}
	p.desired = desired.Object
	if c.Admit == nil {
		return nil
	}
	if p.Admit == nil {
		return errors.New("the case needs a runner with Admit")
	}
	p.Admit(desired, c.Admit.Rule(c.AdmitWhen))
	return nil
}

// place returns an edited copy of doc with a name and, if its kind has one, the namespace.
func (p *play) place(doc Document, edits Edits, namespace string) (*unstructured.Unstructured, error) {
	doc, err := edits.Apply(doc)
	if err != nil {
		return nil, err
	}
	obj := &unstructured.Unstructured{Object: doc}
	if obj.GetName() == "" {
		obj.SetName(namespace + "-object")
	}
	namespaced, err := p.Server.Client.IsObjectNamespaced(obj)
	if namespaced {
		obj.SetNamespace(namespace)
	} else {
		p.global = append(p.global, obj.DeepCopy())
	}
	return obj, err
}

func (p *play) cleanUp(ctx context.Context) error {
	var errs []error
	for _, obj := range p.global {
		errs = append(errs, client.IgnoreNotFound(p.Server.Client.Delete(ctx, obj)))
	}
	return errors.Join(errs...)
}

func (p *play) step(ctx context.Context, name string, step Step) (err error) {
	if p.desired, err = step.Change.Apply(p.desired); err != nil {
		return err
	}
	if step.EndAdmission {
		p.Admit(&unstructured.Unstructured{Object: p.desired}, nil)
	}
	if step.Restart {
		p.reconcile = p.New(p.client)
	}
	if err := p.editLive(ctx, step); err != nil {
		return err
	}
	before, err := p.live(ctx)
	if client.IgnoreNotFound(err) != nil {
		return err
	}
	writes := p.requests.Writes
	if step.Restart || step.Replace != nil {
		writes = p.requests.Stores
	}
	if err := p.reconcileOnce(ctx, name, step.Refused, step.NoWrite, writes); err != nil {
		return err
	}
	after, err := p.live(ctx)
	if err != nil {
		return err
	}
	for _, pointer := range slices.Sorted(maps.Keys(step.Want)) {
		if got, want := text(after.Get(pointer)), text(step.Want[pointer]); got != want {
			p.wrongf("%s: %s is %s, want %s", name, pointer, got, want)
		}
	}
	for _, pointer := range step.Keep {
		if was, is := text(before.Get(pointer)), text(after.Get(pointer)); was == "null" || was != is {
			p.wrongf("%s: %s was %s and is %s, want it set and kept", name, pointer, was, is)
		}
	}
	return p.reconcileOnce(ctx, name+", again", step.Refused, true, p.requests.Writes)
}

func (p *play) reconcileOnce(ctx context.Context, name, refused string, noWrite bool, count func() int) error {
	desired, err := p.desired.Object(p.Server.Scheme)
	if err != nil {
		return err
	}
	start := count()
	err = p.reconcile(ctx, desired)
	if writes := count() - start; writes > 0 && (noWrite || refused != "") {
		p.result.NeedlessWrites += writes
		p.result.Needless = append(p.result.Needless, fmt.Sprintf("%s: %d writes, want none", name, writes))
	}
	switch {
	case refused == "" && err != nil:
		p.wrongf("%s: %v", name, err)
	case refused != "" && (err == nil || !strings.Contains(err.Error(), refused)):
		p.wrongf("%s: got error %v, want one that names %s", name, err, refused)
	}
	return nil
}

func (p *play) editLive(ctx context.Context, step Step) error {
	c := p.Server.Client
	owner := client.FieldOwner("outsider")
	err := p.update(ctx, step.Outside, func(obj client.Object) error { return c.Update(ctx, obj, owner) })
	if err != nil {
		return err
	}
	err = p.update(ctx, step.Status, func(obj client.Object) error { return c.Status().Update(ctx, obj, owner) })
	if err != nil || step.Replace == nil {
		return err
	}
	live, err := p.live(ctx)
	if err != nil {
		return err
	}
	return Replace(ctx, c, live, step.Replace)
}

// Replace does what kubectl replace --force does with an edited copy of live.
func Replace(ctx context.Context, c client.Client, live Document, edits Edits) error {
	edited, err := edits.Apply(live)
	if err != nil {
		return err
	}
	obj := &unstructured.Unstructured{Object: edited}
	if err := c.Delete(ctx, obj.DeepCopy(), client.PropagationPolicy(metav1.DeletePropagationBackground)); err != nil {
		return err
	}
	obj.SetResourceVersion("")
	obj.SetManagedFields(nil)
	return c.Create(ctx, obj, client.FieldOwner("kubectl-replace"))
}

func (p *play) update(ctx context.Context, edits Edits, send func(client.Object) error) error {
	if edits == nil {
		return nil
	}
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		live, err := p.live(ctx)
		if err != nil {
			return err
		}
		if live, err = edits.Apply(live); err != nil {
			return err
		}
		return send(&unstructured.Unstructured{Object: live})
	})
}

func (p *play) live(ctx context.Context) (Document, error) {
	desired := &unstructured.Unstructured{Object: p.desired}
	live := &unstructured.Unstructured{}
	live.SetGroupVersionKind(desired.GroupVersionKind())
	err := p.Server.Client.Get(ctx, client.ObjectKeyFromObject(desired), live)
	return live.Object, err
}

func (p *play) wrongf(format string, args ...any) {
	p.result.Wrong = append(p.result.Wrong, fmt.Sprintf(format, args...))
}

// text returns the JSON form of a value, in which keys are sorted and numbers have one spelling.
func text(v Value) string {
	data, err := json.Marshal(v)
	if err != nil {
		return err.Error()
	}
	return string(data)
}
