package history

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

// The rules of docs/children.md.
const (
	onlyChildren   = "only a child is deleted"
	wantedStays    = "a wanted child is not deleted"
	failureStops   = "a pass with a failed call deletes nothing"
	noLeak         = "no child leaks"
	familyIsThere  = "every wanted child is there"
	familyIsQuiet  = "an idle pass sends no request"
	errorHasACause = "no pass fails without cause"
)

var pruneRules = []string{onlyChildren, wantedStays, failureStops, noLeak, familyIsThere, familyIsQuiet, errorHasACause}

// family is a history of owners whose managers switch children on and off.
type family struct {
	*script
	owners    []*owner
	operators []*operator
	holders   []holder
	members   []*member
	// copies are what other controllers made from children.
	copies []client.Object
	// states has the members and copies as they were after each turn. The caches show one of them.
	states [][]cases.Document
	strips bool
	pass   *pass
}

// owner has each version of an owner, and what each manager wants for it then.
type owner struct{ versions []ownerVersion }

type ownerVersion struct {
	*corev1.ConfigMap
	wants map[want]bool
}

type want struct {
	*operator
	*member
}

func (o *owner) latest() ownerVersion { return o.versions[len(o.versions)-1] }

type operator struct {
	*kinds.Ensurer
	name string
	// state is the one that its cache shows, and seen the version of each owner.
	state int
	seen  map[*owner]int
}

// holder is a manager at work for one owner.
type holder struct {
	*operator
	*owner
}

// member is an object that may be a child.
type member struct {
	desired client.Object
	// boss ensures it as its controller. The other owners share it.
	boss   *owner
	exempt bool
	// What follows is about the object that has this name now. held has those that have written it, and not released it.
	held map[holder]bool
	// theirs says that it is taken over, and copied that it is a copy which no manager has written.
	theirs, copied bool
	// abandoned has the holders whose owner is gone, and left a tag that nothing shows to be dead.
	abandoned map[holder]bool
}

func playFamily(s *script) {
	f := &family{script: s, strips: s.chance(2)}
	f.setUp()
	for range 2 * turns {
		f.takeTurn()
	}
	f.settle()
}

func (f *family) meta(namespace, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: fmt.Sprint(name, "-", f.seed)}
}

func (f *family) setUp() {
	for i, namespace := range []string{f.namespace, f.namespace, f.elsewhere}[:1+f.random.IntN(3)] {
		f.owners = append(f.owners, &owner{[]ownerVersion{{f.newOwner(namespace, fmt.Sprint("owner", i, "-", f.seed)), map[want]bool{}}}})
	}
	for _, name := range []string{"a", "b"}[:1+f.random.IntN(2)] {
		op := &operator{name: name, seen: map[*owner]int{}}
		f.operators = append(f.operators, op)
		f.restart(op)
		for _, o := range f.owners {
			f.holders = append(f.holders, holder{op, o})
		}
	}
	for _, desired := range []client.Object{
		&corev1.ServiceAccount{ObjectMeta: f.meta(f.namespace, "near")},
		&corev1.ServiceAccount{ObjectMeta: f.meta(f.elsewhere, "far")},
		&rbacv1.ClusterRole{ObjectMeta: f.meta("", "global")},
		&rbacv1.Role{ObjectMeta: f.meta(f.namespace, "exempt")},
	} {
		_, exempt := desired.(*rbacv1.Role)
		m := &member{desired: desired, exempt: exempt}
		if m.forget(); f.chance(2) {
			m.boss = pick(f.script, f.owners)
		}
		f.members = append(f.members, m)
	}
	f.observe()
}

func (m *member) forget() {
	m.held, m.abandoned, m.theirs, m.copied = map[holder]bool{}, map[holder]bool{}, false, false
}

func pick[T any](s *script, from []T) T { return from[s.random.IntN(len(from))] }

func (f *family) takeTurn() {
	h, m := pick(f.script, f.holders), pick(f.script, f.members)
	switch turn := f.random.IntN(24); {
	case turn < 7:
		f.toggle(h, m)
	case turn < 13:
		f.run(&pass{holder: h})
	case turn < 16:
		f.run(&pass{holder: h, stale: true})
	case turn < 19:
		f.run(&pass{holder: h, stale: f.chance(3), failAt: 1 + f.random.IntN(6), replyLost: f.chance(2), crashes: f.chance(2)})
	case turn < 20:
		f.restart(h.operator)
	case turn < 21 && f.chance(2):
		f.makeAnew(h.owner)
	default:
		f.meddle(m)
	}
	f.observe()
}

func (f *family) restart(op *operator) {
	f.logf("%s starts", op.name)
	op.Ensurer = kinds.NewEnsurer(f.operatorClient(), kinds.WithManager(op.name))
}

// toggle switches a child on or off, which changes the owner.
func (f *family) toggle(h holder, m *member) {
	next := ownerVersion{h.latest().DeepCopy(), maps.Clone(h.latest().wants)}
	next.wants[want{h.operator, m}] = !next.wants[want{h.operator, m}]
	next.Data = map[string]string{"version": fmt.Sprint(len(h.versions))}
	f.must(f.Client.Update(f.ctx, next.ConfigMap))
	h.versions = append(h.versions, next)
	f.logf("%s wants %s: %t", h, m.desired.GetName(), h.wants(m))
}

func (h holder) wants(m *member) bool { return h.latest().wants[want{h.operator, m}] }

func (h holder) String() string { return h.name + " for " + h.latest().Name }

// run makes one pass: it ensures what the owner wants as the cache shows it, and prunes whatever came of that.
func (f *family) run(p *pass) {
	f.pass = p
	advance := func(from, latest int) int {
		if p.stale {
			return from + f.random.IntN(1+(latest-from)/2)
		}
		return latest
	}
	p.state, p.seen[p.owner] = advance(p.state, len(f.states)-1), advance(p.seen[p.owner], len(p.versions)-1)
	version := p.versions[p.seen[p.owner]]
	children := p.Children(version.ConfigMap)
	for _, m := range f.members {
		if !version.wants[want{p.operator, m}] {
			continue
		}
		var opts []kinds.EnsureOption
		if m.boss != p.owner {
			opts = append(opts, kinds.WithSharedOwner(version.ConfigMap))
		}
		_, result, err := children.Ensure(f.ctx, m.desired, opts...)
		f.logf("%s ensures %s (stale %t): %s, error %v", p.holder, m.desired.GetName(), p.stale, result.Action, err)
		f.sawEnsure(p, m, result, err)
	}
	p.pruning = true
	pruned, err := children.Prune(f.ctx)
	f.logf("%s prunes (stale %t): %d gone, error %v", p.holder, p.stale, len(pruned), err)
	f.check(errorHasACause, (err != nil) == p.ensureFailed || p.failed || p.stale && apierrors.IsConflict(err), "%v", err)
	if err == nil && !p.stale {
		f.sawCleanPrune(p)
	}
	if p.failed && p.crashes {
		f.restart(p.operator)
	}
	f.observe()
}

// settle checks that clean passes leave exactly what is wanted, and then come to rest.
func (f *family) settle() {
	f.logf("nothing changes any more")
	for _, m := range f.members {
		if live := f.read(m.desired); live != nil && (terminating(live) || m.theirs) {
			f.remove(m)
		}
	}
	f.observe()
	for round := range 4 {
		for _, h := range f.holders {
			p := &pass{holder: h}
			f.run(p)
			// Only the server shows that an object is a copy, if the cache strips managedFields.
			unclear := f.strips && slices.ContainsFunc(f.members, func(m *member) bool { return m.copied })
			f.check(familyIsQuiet, round < 3 || p.requests == 0 || unclear, "%d requests", p.requests)
		}
	}
	for _, m := range f.members {
		live := f.read(m.desired)
		if slices.ContainsFunc(f.holders, func(h holder) bool { return h.wants(m) }) {
			f.check(familyIsThere, live != nil, "%s is missing", m.desired.GetName())
		} else if !m.exempt && !m.copied && len(m.abandoned) == 0 {
			f.check(noLeak, live == nil, "%s is still there: %s", m.desired.GetName(), text(live.Get("/metadata")))
		}
	}
}

func (f *family) read(obj client.Object) cases.Document {
	gvk, err := f.Client.GroupVersionKindFor(obj)
	f.must(err)
	live := object(cases.Document{})
	live.SetGroupVersionKind(gvk)
	err = f.Client.Get(f.ctx, client.ObjectKeyFromObject(obj), live)
	if f.must(client.IgnoreNotFound(err)); err != nil {
		return nil
	}
	return live.Object
}

// observe offers the present state to the caches.
func (f *family) observe() {
	var state []cases.Document
	for _, m := range f.members {
		if live := f.read(m.desired); live != nil {
			state = append(state, live)
		}
	}
	for _, copied := range f.copies {
		doc, err := cases.DocumentOf(copied)
		f.must(err)
		state = append(state, doc)
	}
	if len(f.states) == 0 || text(state) != text(f.states[len(f.states)-1]) {
		f.states = append(f.states, state)
	}
}
