package history

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/test/ensure/api"
	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

// family is a history of owners whose operators switch children on and off.
type family struct {
	*script
	owners    []*owner
	operators []*operator
	holders   []holder
	members   []*member
	// copies are what other controllers made from children.
	copies []cases.Document
	// states has the members and copies as they were after each turn. The caches show one of them.
	states [][]cases.Document
	strips bool
	pass   *pass
}

func playFamily(s *script) {
	f := &family{script: s, strips: s.chance(2)}
	f.setUp()
	for range 2 * turns {
		f.takeTurn()
		f.observe()
	}
	f.settle()
}

func (f *family) meta(namespace, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: fmt.Sprint(name, "-", f.seed)}
}

func (f *family) setUp() {
	for i, namespace := range []string{f.namespace, f.namespace, f.elsewhere}[:1+f.random.IntN(3)] {
		meta, o := f.meta(namespace, fmt.Sprint("owner", i)), &owner{}
		if f.chance(2) {
			f.createOwner(o, &api.Widget{ObjectMeta: meta})
		} else { // it has no generation
			f.createOwner(o, &corev1.ConfigMap{ObjectMeta: meta})
		}
		f.owners = append(f.owners, o)
		f.addMember(&member{desired: &corev1.ConfigMap{ObjectMeta: f.meta(namespace, fmt.Sprint("private", i))}, boss: o, private: true})
	}
	unnamed, allUnnamed := &identity{}, f.chance(4)
	for _, title := range []string{"a", "b"}[:1+f.random.IntN(2)] {
		op := &operator{title: title, identity: &identity{name: title}, seen: map[*owner]int{}}
		if allUnnamed {
			op.identity = unnamed
		}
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
		m := &member{desired: desired}
		if _, m.exempt = desired.(*rbacv1.Role); f.chance(2) {
			m.boss = pick(f.random, f.owners)
		}
		f.addMember(m)
	}
	f.observe()
}

func (f *family) addMember(m *member) {
	if m.forget(); f.chance(2) {
		m.desired.SetLabels(map[string]string{"app": "web", "part": m.name()})
	}
	f.known[m.name()] = nil // nothing has this name yet
	f.members = append(f.members, m)
}

func (f *family) takeTurn() {
	h, m := pick(f.random, f.holders), pick(f.random, f.members)
	switch turn := f.random.IntN(28); {
	case turn < 1, h.gone && turn < 14, h.latest().terminating() && turn < 5:
		f.advanceDeletion(h.owner)
	case turn < 8 && m.private: // each owner has only one of these
		f.toggle(h, f.members[slices.Index(f.owners, h.owner)])
	case turn < 8:
		f.toggle(h, m)
	case turn < 14:
		f.run(&pass{holder: h, adopts: f.chance(5)})
	case turn < 17:
		f.run(&pass{holder: h, stale: true, adopts: f.chance(5)})
	case turn < 20:
		f.run(&pass{holder: h, stale: f.chance(3), network: network{failAt: 1 + f.random.IntN(6), replyLost: f.chance(2), crashes: f.chance(2)}})
	case turn < 21:
		f.restart(h.operator)
	case turn < 23:
		f.restartBehind(h)
	case turn < 24 && !h.renamed && (h.name == "" || f.chance(2)):
		f.rename(h.operator)
	default:
		f.meddle(m)
	}
}

func (f *family) restart(op *operator) {
	f.logf("%s starts", op.title)
	var opts []kinds.EnsurerOption
	if op.name != "" {
		opts = append(opts, kinds.WithManager(op.name))
	}
	if op.renamed {
		opts = append(opts, kinds.WithFormerManager(op.former))
	}
	op.Ensurer = kinds.NewEnsurer(f.operatorClient(), opts...)
}

// restartBehind restarts an operator whose new cache shows an older owner than the last one did.
func (f *family) restartBehind(h holder) {
	f.restart(h.operator)
	h.seen[h.owner], h.state = max(0, h.seen[h.owner]-1-f.random.IntN(4)), len(f.states)-1
	f.run(&pass{holder: h, stale: true})
}

// rename gives an operator a new name, under which it takes over its children. One that was unnamed like it starts afresh.
func (f *family) rename(op *operator) {
	f.logf("%s takes a new name", op.title)
	op.former, op.name, op.renamed = op.name, op.title+"2", true
	f.restart(op)
	for _, twin := range f.operators {
		if twin != op && twin.identity == op.identity {
			twin.identity = &identity{name: twin.title}
			f.restart(twin)
		}
	}
}

// settle checks that clean passes leave exactly what is wanted, and then come to rest.
func (f *family) settle() {
	f.logf("nothing changes any more")
	if f.operators[0].name == "" {
		f.rename(f.operators[0])
	}
	for _, o := range f.owners {
		for o.gone || o.latest().terminating() {
			f.advanceDeletion(o)
		}
	}
	for _, m := range f.members {
		if terminating(f.recall(m.desired)) || m.theirs || m.stranger {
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
		live := f.recall(m.desired)
		if slices.ContainsFunc(f.holders, func(h holder) bool { return h.latest().wants[want{h.operator, m}] }) {
			upToDate := !m.private || live.Get("/data/revision") == fmt.Sprint(m.boss.latest().revision)
			f.check(familyIsThere, live != nil && upToDate, "%s is %s", m.name(), text(live))
		} else if !m.exempt && !m.copied && !m.loose && !m.abandoned() {
			f.check(noLeak, live == nil, "%s is still there: %s", m.name(), text(live.Get("/metadata")))
		}
	}
}

// present returns the members and copies as they are now.
func (f *family) present() (state []cases.Document) {
	for _, m := range f.members {
		if live := f.recall(m.desired); live != nil {
			state = append(state, live)
		}
	}
	return append(state, f.copies...)
}

// observe offers the present state to the caches.
func (f *family) observe() {
	if state := f.present(); len(f.states) == 0 || !slices.EqualFunc(state, f.states[len(f.states)-1], sameVersion) {
		f.states = append(f.states, state)
	}
}
