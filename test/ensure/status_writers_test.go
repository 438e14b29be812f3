package ensure

import (
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/test/ensure/api"
	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
)

func TestStatusLosesNoUpdate(t *testing.T) {
	w := newWorld(t)
	read := w.owner("o")
	w.patchStatus(read, `{"id": "theirs"}`)
	read.Status.Phase = "Ready"
	conflicts(w, w.EnsureWidgetStatus, read)
	w.has(read, `/status: {id: theirs}`)

	w.must(server.Client.Get(w.ctx, client.ObjectKeyFromObject(read), read))
	read.Status.Phase = "Ready"
	expect(w, w.EnsureWidgetStatus, read, kinds.EnsureUpdated)
	w.has(read, `/status: {id: theirs, phase: Ready}`)
}

func TestOwnConditionsGo(t *testing.T) {
	for _, stripped := range []bool{false, true} {
		w := newNamedWorld(t)
		desired, theirs := w.unlocked("o"), w.newEnsurer(server.Client, kinds.WithManager("other"))
		set := func(e *kinds.Ensurer, reason string, conditions ...string) {
			desired.Status.Conditions = nil
			for _, name := range conditions {
				desired.Status.Conditions = append(desired.Status.Conditions, metav1.Condition{Type: name, Status: "True", Reason: reason})
			}
			w.catchUp(desired)
			_, _, err := e.EnsureWidgetStatus(w.ctx, desired)
			w.must(err)
		}
		if stripped {
			w.useCache(cache.Options{DefaultTransform: cache.TransformStripManagedFields()})
		}
		set(w.Ensurer, "Mine", "Ready", "Dropped", "Edited")
		set(theirs, "Theirs", "Theirs", "Edited")
		w.restart()
		set(w.Ensurer, "Mine", "Ready")
		w.has(desired, `/status/conditions/0/type: Ready, /status/conditions/1/type: Edited, /status/conditions/2/type: Theirs, /status/conditions/3: null`)
		start := w.requests.Writes()
		if set(w.Ensurer, "Mine", "Ready"); w.requests.Writes() != start {
			t.Error("wrote again")
		}
	}
}

func TestAFirstStatusOfZerosAndItemsThatMove(t *testing.T) {
	w := newWorld(t)
	desired := &api.Counter{ObjectMeta: w.meta()}
	desired.Labels = map[string]string{"a": "1"} // the server keeps no managedFields for an object that was created empty
	w.must(server.Client.Create(w.ctx, desired.DeepCopy()))
	expect(w, w.EnsureCounterStatus, desired, kinds.EnsureUpdated)
	w.has(desired, `/status: {count: 0}`)
	survivesRestart(w, (*kinds.Ensurer).EnsureCounterStatus, desired)

	w.patchStatus(desired, `{"parents": [{"name": "theirs"}]}`)
	for _, name := range []string{"first", "second"} {
		desired.Status.Parents = []api.Parent{{Name: name}}
		expect(w, w.EnsureCounterStatus, desired, kinds.EnsureUpdated)
		w.has(desired, `/status/parents: [{name: theirs}, {name: `+name+`}]`)
	}
}

func TestACacheThatIsBehindSkipsNoWrite(t *testing.T) {
	w := newWorld(t)
	widget, config := w.unlocked("o"), w.configMap()
	expect(w, w.EnsureConfigMap, config, kinds.EnsureCreated)
	w.freezeCache(widget, config)
	for _, value := range []string{"2", "1"} { // the cache shows the second all along
		widget.Status.Phase, config.Data["a"] = strings.TrimPrefix(value, "1"), value
		_, _, err := try(w, w.EnsureWidgetStatus, widget, 1)
		w.must(err)
		_, _, err = try(w, w.EnsureConfigMap, config, 1)
		w.must(err)
	}
	w.has(widget, `/status/phase: null`)
	w.has(config, `/data/a: "1"`)
}
