package ensure

import (
	"strconv"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/reconcilegen/reconcile-gen/test/ensure/api"
	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
)

const recordPointer = "/metadata/annotations/reconcile-gen.reconcilegen.github.io~1owned"

// Objects in clusters hold this text, so it may only gain fields.
func TestRecordFormat(t *testing.T) {
	w := newWorld(t)
	w.restart(kinds.WithManager("web"))
	desired := w.deployment()
	desired.Labels = map[string]string{"tier": "front"}
	live, _ := expect(w, w.EnsureDeployment, desired, kinds.EnsureCreated)
	w.sameLines([]string{live.Annotations[recordKey]}, `{"v":1,"managers":{"web":{`+
		`"keys":{"metadata.labels":["tier"],"spec.template.metadata.labels":["app"]},`+
		`"desired":"AxfDGr3hSJYkDXjSUBYnWlZpIIF9geOwxEKZLxGK+VMPlp5CRUR7eiNWEa9zR2nIZ7FG+qCtYQ0U/AZPYEUhg5ygm73hSJYkn19RNwk/z1YtuDLlmYe6JL6x`+
		`xUgLkQBXd5DRxuNC3+TKqDOlzfGyEQ8m+0CE1PAuqkbgMyQB236/rt+SxuH547DEQuhopv/j8ocCyGzWtKwh9JhmeOOwxEKZ"}}}`)
}

func TestOwnKeysGoAndOthersStay(t *testing.T) {
	w := newWorld(t)
	desired := w.deployment()
	desired.Labels, desired.Finalizers = map[string]string{"mine": "1"}, []string{"example.test/mine"}
	desired.Spec.Template.Annotations = map[string]string{"mine": "1"}
	expect(w, w.EnsureDeployment, desired, kinds.EnsureCreated)
	w.outside(desired, `/metadata/labels/theirs: "1", /metadata/finalizers/1: example.test/theirs,
		/spec/template/metadata/annotations/theirs: "1"`)
	w.restart()
	expect(w, w.EnsureDeployment, desired, kinds.EnsureUnchanged)

	desired = w.deployment()
	_, diff := expect(w, w.EnsureDeployment, desired, kinds.EnsureUpdated)
	w.has(desired, `/metadata/labels: {theirs: "1"}, /metadata/finalizers: [example.test/theirs],
		/spec/template/metadata/annotations: {theirs: "1"}`)
	if len(diff) != 3 || diff[0] != `metadata.labels[mine]: "1" -> <unset>` {
		t.Errorf("got diff %q, want the three removals", diff)
	}
	w.outside(desired, `/metadata/labels/mine: theirs`)
	expect(w, w.EnsureDeployment, desired, kinds.EnsureUnchanged)
}

func TestOwnListItemsGo(t *testing.T) {
	w := newWorld(t)
	account := &corev1.ServiceAccount{ObjectMeta: w.meta(), ImagePullSecrets: []corev1.LocalObjectReference{{Name: "old"}}}
	expect(w, w.EnsureServiceAccount, account, kinds.EnsureCreated)
	w.outside(account, `/imagePullSecrets/1: {name: platform}`)
	account.ImagePullSecrets = nil
	expect(w, w.EnsureServiceAccount, account, kinds.EnsureUpdated)
	w.has(account, `/imagePullSecrets: [{name: platform}]`)

	widget := w.widget()
	widget.Spec.Tags = []string{"keep", "odd, \"tag\"]"}
	widget.Spec.Members = []api.Member{{Name: "gone"}, {Name: "a b", Labels: map[string]string{"mine": "1"}}}
	expect(w, w.EnsureWidget, widget, kinds.EnsureCreated)
	w.outside(widget, `/spec/tags/2: theirs, /spec/members/1/labels/theirs: "1", /spec/members/2: {name: theirs, future: x}`)
	widget.Spec.Tags, widget.Spec.Members = []string{"keep"}, []api.Member{{Name: "a b"}}
	expect(w, w.EnsureWidget, widget, kinds.EnsureUpdated)
	w.has(widget, `/spec/tags: [keep, theirs], /spec/members: [{name: a b, labels: {theirs: "1"}}, {name: theirs, future: x}]`)
}

func TestStringDataKeysAreOwned(t *testing.T) {
	w := newWorld(t)
	desired := &corev1.Secret{ObjectMeta: w.meta(), StringData: map[string]string{"a": "hunter2", "b": "x"}}
	expect(w, w.EnsureSharedSecret, desired, kinds.EnsureCreated)
	w.outside(desired, `/data/theirs: eA==`)
	delete(desired.StringData, "a")
	_, diff := expect(w, w.EnsureSharedSecret, desired, kinds.EnsureUpdated)
	w.sameLines(diff, `data[a]: <hidden> -> <unset>`)
	w.has(desired, `/data: {b: eA==, theirs: eA==}`)
}

func TestRecordDoesNotDependOnSecrets(t *testing.T) {
	w := newWorld(t)
	var records []string
	for _, secret := range []string{"one", "two"} {
		desired := &corev1.Secret{ObjectMeta: w.meta(), Immutable: new(true), Data: map[string][]byte{"k": []byte(secret)}}
		widget := w.widget()
		desired.Name, widget.Name, widget.Spec.Tokens = secret, secret, []string{secret}
		desired.Labels = map[string]string{"label": secret}
		desired, _ = expect(w, w.EnsureSecret, desired, kinds.EnsureCreated)
		widget, _ = expect(w, w.EnsureWidget, widget, kinds.EnsureCreated)
		records = append(records, desired.Annotations[recordKey]+widget.Annotations[recordKey])
	}
	w.sameLines(records[:1], records[1])
}

func TestManagersAreApart(t *testing.T) {
	w := newWorld(t)
	a, b := kinds.NewEnsurer(w.client, kinds.WithManager("a")), kinds.NewEnsurer(w.client, kinds.WithManager("b"))
	ofA, ofB := w.configMap(), w.configMap()
	ofA.Labels, ofB.Labels = map[string]string{"a": "1", "both": "1"}, map[string]string{"b": "1", "both": "1"}
	expect(w, a.EnsureConfigMap, ofA, kinds.EnsureCreated)
	expect(w, b.EnsureConfigMap, ofB, kinds.EnsureUpdated)
	expect(w, a.EnsureConfigMap, ofA, kinds.EnsureUnchanged)
	ofA.Labels = nil
	expect(w, a.EnsureConfigMap, ofA, kinds.EnsureUpdated)
	w.has(ofA, `/metadata/labels: {b: "1", both: "1"}`)
	expect(w, b.EnsureConfigMap, ofB, kinds.EnsureUnchanged)
	ofB.Labels = nil
	expect(w, b.EnsureConfigMap, ofB, kinds.EnsureUpdated)
	w.has(ofA, `/metadata/labels: null`)
}

func TestUnreadableRecordRemovesNothing(t *testing.T) {
	const newer = `{"v":2,"managers":{"":{"keys":{"metadata.labels":["old"]}}}}`
	for name, record := range map[string]string{
		"absent": "null", "not JSON": `"{"`, "no version": `'{"managers":{"":{"keys":{"metadata.labels":["old"]}}}}'`,
		"wrong type": `'{"v":1,"managers":{"":{"keys":{"metadata.labels":["old",3]}}}}'`, "newer": "'" + newer + "'",
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			desired := w.configMap()
			desired.Labels = map[string]string{"old": "1"}
			expect(w, w.EnsureConfigMap, desired, kinds.EnsureCreated)
			w.outside(desired, recordPointer+": "+record)
			desired.Labels = map[string]string{"new": "1"}
			expect(w, w.EnsureConfigMap, desired, kinds.EnsureUpdated)
			w.has(desired, `/metadata/labels: {old: "1", new: "1"}`)
			if desired.Labels = nil; name == "newer" {
				expect(w, w.EnsureConfigMap, desired, kinds.EnsureUnchanged)
				w.has(desired, recordPointer+": "+record)
				return
			}
			expect(w, w.EnsureConfigMap, desired, kinds.EnsureUpdated)
			w.has(desired, `/metadata/labels: {old: "1"}`)
		})
	}
}

func TestAdoption(t *testing.T) {
	w := newWorld(t)
	plain := w.configMap()
	w.must(server.Client.Create(w.ctx, plain.DeepCopy()))
	expect(w, w.EnsureConfigMap, plain, kinds.EnsureUnchanged) // it has no keys to record

	desired := w.deployment()
	w.must(server.Client.Create(w.ctx, desired.DeepCopy()))
	spec := text(w.stored(desired).Object["spec"])
	_, diff := expect(w, w.EnsureDeployment, desired, kinds.EnsureUpdated)
	w.sameLines(diff, "metadata.annotations: record of owned keys brought up to date")
	w.has(desired, "/spec: "+spec)
}

func TestRespellingFrozenFieldsWritesNothing(t *testing.T) {
	w := newWorld(t)
	desired := w.job()
	container := &desired.Spec.Template.Spec.Containers[0]
	container.Resources.Limits = corev1.ResourceList{"memory": resource.MustParse("1Gi")}
	expect(w, w.EnsureJob, desired, kinds.EnsureCreated)
	container.Resources.Limits["memory"], container.ImagePullPolicy = resource.MustParse("1073741824"), corev1.PullIfNotPresent
	expect(w, w.EnsureJob, desired, kinds.EnsureUnchanged)
}

func TestRecordSurvivesRulesOnAnnotations(t *testing.T) {
	w := newWorld(t)
	for name, ensure := range map[string]ensureFunc[*corev1.ConfigMap]{"null": w.EnsureStrictConfigMap, "x": w.EnsureLaxConfigMap} {
		desired := w.configMap()
		desired.Name, desired.Labels = "is-"+name, map[string]string{"mine": "1"}
		expect(w, ensure, desired, kinds.EnsureCreated)
		w.outside(desired, `/metadata/annotations/theirs: x`)
		desired.Labels = nil
		expect(w, ensure, desired, kinds.EnsureUpdated)
		w.has(desired, `/metadata/labels: null, /metadata/annotations/theirs: `+name)
	}
}

func TestRecordGivesWayAtTheSizeLimit(t *testing.T) {
	w := newWorld(t)
	desired := w.configMap()
	desired.Annotations = map[string]string{"big": strings.Repeat("x", 256<<10-20)}
	expect(w, w.EnsureConfigMap, desired, kinds.EnsureCreated)
	w.restart()
	expect(w, w.EnsureConfigMap, desired, kinds.EnsureUnchanged)

	desired.Annotations = map[string]string{"big": ""}
	for i := range 5000 {
		desired.Data["key"+strconv.Itoa(i)] = "x"
	}
	if live, _ := expect(w, w.EnsureConfigMap, desired, kinds.EnsureUpdated); len(live.Annotations[recordKey]) > 300 {
		t.Errorf("the record grew with the data: %s", live.Annotations[recordKey])
	}
}

func TestRecordStrippedByAdmission(t *testing.T) {
	w := newWorld(t)
	desired := w.configMap()
	desired.Labels = map[string]string{"mine": "1"}
	w.admit(desired, recordPointer+": null")
	expect(w, w.EnsureConfigMap, desired, kinds.EnsureCreated)
}

func TestCopiedRecordStaysOutOfTemplates(t *testing.T) {
	w := newWorld(t)
	parent := w.widget()
	parent.Annotations = map[string]string{"team": "a"}
	parent, _ = expect(w, w.EnsureWidget, parent, kinds.EnsureCreated)
	desired := w.deployment()
	desired.Spec.Template.Annotations = parent.Annotations
	expect(w, w.EnsureDeployment, desired, kinds.EnsureCreated)
	parent.Annotations[recordKey] = "another"
	expect(w, w.EnsureDeployment, desired, kinds.EnsureUnchanged)
	w.has(desired, `/spec/template/metadata/annotations: {team: a}`)
}
