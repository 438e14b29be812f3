package history

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

const (
	turns = 24
	// cacheLabel is what a filtered cache selects by.
	cacheLabel = "/metadata/labels/cached"
)

// history is one object, and all who deal with it.
type history struct {
	*script
	subject
	model

	// blank is the object without the values of its fields.
	blank    cases.Document
	managers []*manager
	options  []kinds.EnsureOption
	// parent is set if the managers ensure the object as a child.
	parent *parent
	// twists are the dice for the turns that a rare seed goes without, so that it still reaches its corner.
	twists *rand.Rand
	rare   bool
	// editor is the other client's field manager.
	editor                    string
	edits                     int
	cacheStrips, cacheFilters bool
	// versions has each state of the object that was seen, nil for none. The cache has got as far as cachePosition.
	versions      []cases.Document
	cachePosition int
	call          *call
	// dryRun says that the request under way is one.
	dryRun atomic.Bool
}

// manager is an operator. All want the same fields, and each a label of its own.
type manager struct {
	*kinds.Ensurer
	name  string
	label int
}

func playObject(s *script) { newHistory(s, "object", rareSeeds).play() }

func newHistory(s *script, sort string, rare []int) *history {
	h := &history{
		script: s, subject: subjects[s.seed%len(subjects)], versions: []cases.Document{nil},
		twists: rand.New(rand.NewPCG(uint64(s.seed), 1)), rare: slices.Contains(rare, s.seed),
	}
	if h.variants != nil && !h.rare {
		h.subject = pick(h.twists, h.variants)
	}
	h.must(yaml.Unmarshal([]byte(strings.ReplaceAll(h.base, "\t", " ")), &h.blank))
	h.blank = h.apply(h.blank, cases.Edits{"/metadata/name": fmt.Sprint(sort, h.seed), "/metadata/namespace": h.namespace, cacheLabel: "yes"})
	return h
}

func (h *history) twist(oneIn int) bool { return !h.rare && h.twists.IntN(oneIn) == 0 }

func (h *history) play() {
	h.setUp()
	defer h.cleanUp()
	for range turns {
		if h.takeTurn(); h.twist(10) {
			h.takeTwist()
		}
		if h.parent != nil {
			h.takeChildsTurn()
		}
	}
	h.settle()
}

func (h *history) setUp() {
	for _, f := range h.fields {
		state := &fieldState{field: f, rule: h.newRule(f)}
		h.state = append(h.state, state)
		h.pickDesired(state)
		h.logf("%s: desired %s, admission %s", f.pointer, text(state.desired), state.rule)
	}
	if h.parent != nil {
		h.changeParent()
	}
	h.webhook.SetRule(object(h.blank), h.admit)
	policy := []metav1.DeletionPropagation{"", "Background", "Background", "Orphan", "Foreground"}[h.random.IntN(5)]
	if h.recreates = policy != ""; h.recreates {
		h.options = append(h.options, kinds.WithRecreate(policy))
	}
	h.cacheStrips, h.cacheFilters = h.chance(2), h.chance(4)
	for _, name := range []string{"a", "b"}[:1+h.random.IntN(2)] {
		h.managers = append(h.managers, &manager{name: name})
		h.restart(h.managers[len(h.managers)-1])
	}
	h.logf("%s, recreate %q, cache strips %t and filters %t", h.blank["kind"], policy, h.cacheStrips, h.cacheFilters)

	// Many operators' binaries have one name.
	if h.editor = "manager"; h.chance(4) {
		h.editor = "kubectl"
		h.logf("the operator creates it without Ensure")
		h.must(h.Client.Create(h.ctx, object(h.desired(nil)), client.FieldOwner("manager")))
		if h.sawCreation(h.observe(), nil); h.parent != nil {
			h.meetStranger()
		}
	}
	_, _ = h.ensureCleanly(h.managers[0]) // each call has been judged, its error included
	if h.holdsData && !h.chance(4) {
		h.bind()
	}
}

func (h *history) takeTurn() {
	m := h.managers[h.random.IntN(len(h.managers))]
	f := h.state[h.random.IntN(len(h.state))]
	switch turn := h.random.IntN(24); {
	case turn < 7:
		_ = h.ensure(m, &call{})
	case turn < 9:
		_ = h.ensure(m, &call{stale: true})
	case turn < 11:
		_ = h.ensure(m, &call{network: network{failAt: 1 + h.random.IntN(5), replyLost: h.chance(2)}})
	case turn < 13:
		h.restart(m)
	case turn < 15:
		h.pickDesired(f)
		h.logf("desired has %s %s", f.pointer, text(f.desired))
		if h.parent != nil {
			h.changeParent()
		}
	case turn < 16:
		m.label++
		h.logf("%s changes its label", m.name)
	case turn < 18:
		f.rule.on.Store(!f.plain && !f.rule.on.Load())
		h.logf("admission of %s: %s", f.pointer, f.rule)
		if h.chance(2) {
			h.restart(m)
		}
	default:
		h.takeOthersTurn(turn, f)
	}
}

func (h *history) takeOthersTurn(turn int, f *fieldState) {
	switch live := h.observe(); {
	case live == nil:
	case terminating(live):
		h.release()
	case turn < 21:
		h.edit(live, f, h.theirValue(f), h.update)
	case turn < 23:
		h.addToIt(live)
	default:
		h.replace(live, f)
	}
}

// takeTwist is a turn that hides or confuses the evidence of who changed a field.
func (h *history) takeTwist() {
	f := pick(h.twists, h.state)
	switch turn, live := h.twists.IntN(10), h.observe(); {
	case turn < 3:
		h.outage(pick(h.twists, h.managers))
	case live == nil, terminating(live):
	case turn < 6:
		h.edits++
		h.edit(live, f, f.value(100+h.edits), h.exportAndApply)
	case turn < 7:
		h.edit(live, f, h.theirValue(f), h.updateAndClear)
	case h.twist(2):
		h.restore(live, f)
	default:
		h.restore(live, nil)
	}
}

func (h *history) pickDesired(f *fieldState) {
	if f.desired = f.value(1 + h.random.IntN(3)); f.foreign || f.optional && h.chance(2) {
		f.desired = nil
	}
}

func (h *history) restart(m *manager) {
	m.Ensurer = kinds.NewEnsurer(h.operatorClient(), kinds.WithManager(m.name))
	h.logf("%s starts", m.name)
	h.sawRestart(m)
}

// desired returns what a manager wants. Without one, it returns what they all want.
func (h *history) desired(m *manager) cases.Document {
	edits := cases.Edits{}
	if m != nil {
		edits[m.labelPointer()] = word(m.label)
	}
	for _, f := range h.state {
		edits[f.pointer] = f.desired
	}
	return h.apply(h.blank, edits)
}

func (m *manager) labelPointer() string { return "/metadata/labels/" + m.name }

// begin sets the cache for a call, and returns the object as it is.
func (h *history) begin(c *call) cases.Document {
	live := h.observe()
	latest := len(h.versions) - 1
	if h.cachePosition += h.random.IntN(1 + (latest-h.cachePosition)/2); !c.stale {
		h.cachePosition = latest
	}
	c.cached, c.stale, h.call = h.versions[h.cachePosition], h.cachePosition != latest, c
	return live
}

// ensure makes one call, and has the model judge it.
func (h *history) ensure(m *manager, c *call) error {
	before := h.begin(c)
	var e ensurer = m
	if h.parent != nil {
		e = m.Children(h.parent.latest())
	}
	result, err := h.subject.ensure(e)(h.ctx, h.typed(h.desired(m)), h.options...)
	h.logf("%s ensures (stale %t, failed %t): %s %q, %d requests, deleted %t, error %v",
		m.name, c.stale, c.failed, result.Action, result.Diff, c.requests, c.deleted != nil, err)
	h.judge(m, c, before, h.observe(), result.Action, err)
	return err
}

// ensureCleanly repeats a call that a controller's write got in the way of.
func (h *history) ensureCleanly(m *manager) (*call, error) {
	for tries := 1; ; tries++ {
		c := &call{}
		if err := h.ensure(m, c); !raced(err) || terminating(h.read()) || tries == 20 {
			return c, err
		}
	}
}

// settle checks that the managers come to rest.
func (h *history) settle() {
	h.logf("nothing changes any more")
	for round := 0; ; round++ {
		requests := 0
		var refusal error
		for _, m := range h.managers {
			if terminating(h.observe()) {
				h.release()
			}
			c, err := h.ensureCleanly(m)
			if requests += c.requests; c.hidden {
				requests--
			}
			refusal = cmp.Or(refusal, err)
		}
		if requests == 0 && !raced(refusal) {
			h.check(settles, refusal == nil || h.mayRefuseForGood(), "still refused: %v", refusal)
			return
		}
		h.check(settles, round < 6, "%d requests in round %d", requests, round)
	}
}

func (h *history) read() cases.Document {
	if h.controlled {
		return h.fetch(object(h.blank))
	}
	return h.recall(object(h.blank))
}

// observe reads the object, and offers it to the cache.
func (h *history) observe() cases.Document {
	live := h.read()
	if !sameVersion(live, h.versions[len(h.versions)-1]) {
		h.versions = append(h.versions, live)
	}
	return live
}

func (h *history) typed(doc cases.Document) client.Object {
	obj, err := h.server.Scheme.New(object(h.blank).GroupVersionKind())
	h.must(err)
	h.must(runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(doc, obj, true))
	return obj.(client.Object)
}

func (h *history) apply(doc cases.Document, edits cases.Edits) cases.Document {
	doc, err := edits.Apply(doc)
	h.must(err)
	return doc
}

func object(doc cases.Document) *unstructured.Unstructured {
	return (&unstructured.Unstructured{Object: doc}).DeepCopy()
}

func sameVersion(a, b cases.Document) bool {
	return a.Get("/metadata/resourceVersion") == b.Get("/metadata/resourceVersion")
}

func terminating(live cases.Document) bool { return live.Get("/metadata/deletionTimestamp") != nil }

func text(v cases.Value) string {
	data, err := json.Marshal(v)
	if err != nil {
		return err.Error()
	}
	return string(data)
}
