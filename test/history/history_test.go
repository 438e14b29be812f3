package history

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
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
	// owner is set if the managers ensure the object as a child.
	owner client.Object
	// editor is the other client's field manager.
	editor                    string
	edits                     int
	cacheStrips, cacheFilters bool
	// versions has each state of the object that was seen, nil for none. The cache has got as far as cachePosition.
	versions      []cases.Document
	cachePosition int
	call          *call
}

// manager is an operator. All want the same fields, and each a label of its own.
type manager struct {
	*kinds.Ensurer
	name  string
	label int
}

func playObject(s *script) {
	h := &history{script: s, subject: subjects[s.seed%len(subjects)], versions: []cases.Document{nil}}
	h.play()
}

// playChild makes the object a child, which is switched off now and then.
func playChild(s *script) {
	h := &history{script: s, subject: subjects[s.seed%len(subjects)], versions: []cases.Document{nil}}
	h.owner = s.newOwner(s.namespace, fmt.Sprint("owner-", s.seed))
	h.play()
}

func (h *history) play() {
	h.setUp()
	defer h.cleanUp()
	for range turns {
		if h.takeTurn(); h.owner != nil && h.chance(10) {
			h.switchOff()
		}
	}
	h.settle()
}

func (h *history) setUp() {
	h.must(yaml.Unmarshal([]byte(strings.ReplaceAll(h.base, "\t", " ")), &h.blank))
	h.blank = h.apply(h.blank, cases.Edits{"/metadata/name": fmt.Sprint("h", h.seed), "/metadata/namespace": h.namespace, cacheLabel: "yes"})
	for _, f := range h.fields {
		state := &fieldState{field: f, rule: h.newRule(f)}
		h.state = append(h.state, state)
		h.pickDesired(state)
		h.logf("%s: desired %s, admission %s", f.pointer, text(state.desired), state.rule)
	}
	h.SetRule(object(h.blank), h.admit)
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
		h.must(h.Client.Create(h.ctx, object(h.desired(h.managers[0], false)), client.FieldOwner("manager")))
		h.sawCreation(h.observe(), nil)
		h.adopted = true
	}
	_, _ = h.ensureCleanly(h.managers[0]) // each call has been judged, its error included
	if h.holdsData && !h.chance(4) {
		h.bind()
	}
}

func (h *history) takeTurn() {
	m := h.managers[h.random.IntN(len(h.managers))]
	f := h.state[h.random.IntN(len(h.state))]
	live := h.observe()
	switch turn := h.random.IntN(24); {
	case turn < 7:
		_ = h.ensure(m, &call{})
	case turn < 9:
		_ = h.ensure(m, &call{stale: true})
	case turn < 11:
		_ = h.ensure(m, &call{failAt: 1 + h.random.IntN(5), replyLost: h.chance(2)})
	case turn < 13:
		h.restart(m)
	case turn < 15:
		h.pickDesired(f)
		h.logf("desired has %s %s", f.pointer, text(f.desired))
	case turn < 16:
		m.label++
		h.logf("%s changes its label", m.name)
	case turn < 18:
		f.rule.on.Store(!f.plain && !f.rule.on.Load())
		h.logf("admission of %s: %s", f.pointer, f.rule)
		if h.sawSwitch(f); h.chance(2) {
			h.restart(m)
		}
	case live == nil:
	case terminating(live):
		h.release()
	case turn < 21:
		h.edit(live, f)
	case turn < 23:
		h.addToIt(live)
	default:
		h.replace(live, f)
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

func (h *history) desired(m *manager, labelled bool) cases.Document {
	edits := cases.Edits{}
	if labelled {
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
	desired, err := h.desired(m, true).Object(h.Scheme)
	h.must(err)
	var e ensurer = m
	if h.owner != nil {
		e = m.Children(h.owner)
	}
	result, err := h.subject.ensure(e)(h.ctx, desired, h.options...)
	h.logf("%s ensures (stale %t, failed %t): %s %q, %d requests, deleted %t, error %v",
		m.name, c.stale, c.failed, result.Action, result.Diff, c.requests, c.deleted != nil, err)
	h.judge(m, c, before, h.observe(), err)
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
	live := object(h.blank)
	err := h.Client.Get(h.ctx, client.ObjectKeyFromObject(live), live)
	if h.must(client.IgnoreNotFound(err)); err != nil {
		return nil
	}
	doc, err := cases.DocumentOf(live)
	h.must(err)
	return doc
}

// observe reads the object, and offers it to the cache.
func (h *history) observe() cases.Document {
	const version = "/metadata/resourceVersion"
	live := h.read()
	if live.Get(version) != h.versions[len(h.versions)-1].Get(version) {
		h.versions = append(h.versions, live)
	}
	return live
}

func (h *history) apply(doc cases.Document, edits cases.Edits) cases.Document {
	doc, err := edits.Apply(doc)
	h.must(err)
	return doc
}

func object(doc cases.Document) *unstructured.Unstructured {
	return (&unstructured.Unstructured{Object: doc}).DeepCopy()
}

func terminating(live cases.Document) bool { return live.Get("/metadata/deletionTimestamp") != nil }

func text(v cases.Value) string {
	data, err := json.Marshal(v)
	if err != nil {
		return err.Error()
	}
	return string(data)
}
