package ensure

import (
	"context"
	"encoding/json"
	"flag"
	"os"
	"strconv"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/test/ensure/api"
	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

// The file has the objects that the Ensurer of commit 6da5786 sent to create those of TestRecordsOfTheFirstRelease.
// To add a release, generate the package kinds with it, and pass -capture with the name of a new file.
const firstRelease = "testdata/created_by_6da5786.json"

var capture = flag.String("capture", "", "write what Ensure creates in TestRecordsOfTheFirstRelease to this file")

// release has what an earlier release sent, by the name of the test.
type release map[string]cases.Document

// create puts an object on the server as the release did, with the field manager of a usual operator.
func (r release) create(w *world, desired client.Object, ensure func(*kinds.Ensurer) error) {
	w.Helper()
	w.restart(kinds.WithManager("web"))
	if *capture != "" {
		w.must(ensure(kinds.NewEnsurer(capturing{w.client, r, w.Name()}, kinds.WithManager("web"))))
	}
	sent := (&unstructured.Unstructured{Object: r[w.Name()]}).DeepCopy()
	sent.SetNamespace(w.namespace)
	w.must(server.Client.Create(w.ctx, sent, client.FieldOwner("manager")))
	if record := sent.GetAnnotations()[recordKey]; sent.GetName() != desired.GetName() || record == "" || strings.Contains(record, `"desired"`) {
		w.Fatalf("%s has the record %q", sent.GetName(), record)
	}
}

type capturing struct {
	client.Client
	into release
	name string
}

func (c capturing) Create(_ context.Context, obj client.Object, _ ...client.CreateOption) error {
	gvk, err := c.GroupVersionKindFor(obj)
	if err == nil {
		obj.GetObjectKind().SetGroupVersionKind(gvk)
		obj.SetNamespace("")
		c.into[c.name], err = cases.DocumentOf(obj)
	}
	return err
}

func createdBy[P client.Object](r release, w *world, method method[P], desired P) {
	w.Helper()
	r.create(w, desired, func(e *kinds.Ensurer) error {
		_, _, err := method(e, w.ctx, desired)
		return err
	})
}

func TestRecordsOfTheFirstRelease(t *testing.T) {
	first := release{}
	if *capture != "" {
		defer func() {
			text, err := json.MarshalIndent(first, "", " ")
			if err != nil || os.WriteFile(*capture, append(text, '\n'), 0o600) != nil {
				t.Error("cannot write the file")
			}
		}()
	} else if text, err := os.ReadFile(firstRelease); err != nil || json.Unmarshal(text, &first) != nil {
		t.Fatal("cannot read", firstRelease)
	}

	t.Run("keys", func(t *testing.T) {
		w := newWorld(t)
		desired := w.widget()
		desired.Labels, desired.Finalizers = map[string]string{"mine": "1"}, []string{"example.test/mine"}
		desired.Spec.Tags = []string{"<odd & \"quoted\">"}
		desired.Spec.Members = []api.Member{{Name: "gone"}, {Name: "a b", Labels: map[string]string{"mine": "1"}}}
		createdBy(first, w, (*kinds.Ensurer).EnsureWidget, desired)
		w.outside(desired, `/metadata/labels/theirs: "1", /spec/tags/1: theirs, /spec/members/1/labels/theirs: "1"`)
		expect(w, w.EnsureWidget, desired, kinds.EnsureUnchanged)
		desired = w.widget()
		desired.Spec.Members = []api.Member{{Name: "a b"}}
		expect(w, w.EnsureWidget, desired, kinds.EnsureUpdated)
		w.has(desired, `/metadata/labels: {theirs: "1"}, /metadata/finalizers: null, /spec/tags: [theirs], /spec/members: [{name: a b, labels: {theirs: "1"}}]`)
	})

	for _, size := range []int{1, 140} { // the larger has no digest for each value
		t.Run("digests of "+strconv.Itoa(size), func(t *testing.T) {
			w := newWorld(t)
			desired := w.job()
			run := &desired.Spec.Template.Spec.Containers[0]
			for i := range size {
				run.Env = append(run.Env, corev1.EnvVar{Name: "V" + strconv.Itoa(i), Value: "<a&b>"})
			}
			w.admitWhen(cases.AtCreation, desired, `/spec/suspend: true, /spec/template/spec/containers/0/image: "mirror/task:1"`)
			createdBy(first, w, (*kinds.Ensurer).EnsureJob, desired)
			expect(w, w.EnsureJob, desired, kinds.EnsureUnchanged, recreate)

			w.restart(kinds.WithManager("web"))
			run.Env[0].Value = "changed"
			expect(w, w.EnsureJob, desired, kinds.EnsureRecreated, recreate)
		})
	}

	t.Run("edit of a frozen field", func(t *testing.T) {
		w := newWorld(t)
		desired := w.job()
		w.admitWhen(cases.AtCreation, desired, `/spec/suspend: true`)
		createdBy(first, w, (*kinds.Ensurer).EnsureJob, desired)
		queued, err := w.edits(`/spec/suspend: false, /spec/template/spec/nodeSelector/zone: a`).Apply(w.stored(desired).Object)
		w.must(err)
		w.must(server.Client.Update(w.ctx, &unstructured.Unstructured{Object: queued}, client.FieldOwner("manager")))
		notRecreated(w, w.EnsureJob, desired, `+reconcile:preserve("spec.template.spec.nodeSelector")`)
	})

	t.Run("expanded claim", func(t *testing.T) {
		w := newWorld(t)
		desired := w.claim("10Gi")
		desired.Spec.StorageClassName = nil
		createdBy(first, w, (*kinds.Ensurer).EnsurePersistentVolumeClaim, desired)
		w.outside(desired, `/spec/storageClassName: `+w.namespace)
		w.bind(desired)
		w.outside(desired, size+"20Gi")
		expect(w, w.EnsurePersistentVolumeClaim, desired, kinds.EnsureUnchanged, recreate)
	})

	t.Run("record on a pod template", func(t *testing.T) {
		w := newWorld(t)
		desired := w.deployment()
		desired.Spec.Template.Annotations = map[string]string{recordKey: "the parent's"}
		w.admitWhen(cases.WhereMissing, desired, `/spec/template/spec/containers/0/env: [{name: ID, value: "v$fresh"}]`)
		createdBy(first, w, (*kinds.Ensurer).EnsureDeployment, desired)
		template := text(cases.Document(w.stored(desired).Object).Get("/spec/template"))
		desired.Spec.Template.Annotations[recordKey] = "the parent's next"
		expect(w, w.EnsureDeployment, desired, kinds.EnsureUnchanged)
		desired.Spec.MinReadySeconds = 5
		expect(w, w.EnsureDeployment, desired, kinds.EnsureUpdated)
		w.has(desired, "/spec/template: "+template)
		desired.Spec.Template.Spec.Containers[0].Image = "web:2"
		expect(w, w.EnsureDeployment, desired, kinds.EnsureUpdated)
		w.has(desired, "/spec/template/metadata/annotations: null")
	})
}
