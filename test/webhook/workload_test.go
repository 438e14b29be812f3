package webhook

import (
	"errors"
	"slices"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	infrav1 "github.com/reconcilegen/reconcile-gen/examples/api/v1"
	"github.com/reconcilegen/reconcile-gen/test/internal/apiserver"
)

const (
	submitter = "infra.example.com/submitter"
	fewer     = `spec: {podSets: [{name: workers, image: a, count: 2}, {name: leader, image: a, count: 2}]}`
	shrinking = "Forbidden: may fall only for the pod set that status.reclaimable names"
	billed    = "metadata.annotations[" + submitter + "]: Forbidden: the submitter is billed, and cannot change"
)

// workloadUpdates has a status to start from, a merge patch, and each error.
var workloadUpdates = []struct {
	name, status, patch string
	refused             []string
}{
	{"counts rise", ``, `spec: {podSets: [{name: leader, image: a, count: 3}, {name: workers, image: a, count: 5}]}`, nil},
	{"the named count falls", `reclaimable: workers`, fewer, nil},
	{"a count falls while another is named", `reclaimable: leader`, fewer, []string{"spec.podSets[0].count: " + shrinking}},
	{"a count falls while none is named", ``, fewer, []string{"spec.podSets[0].count: " + shrinking}},
	{"a waiting workload moves", ``, `spec: {queue: b, priority: 1}`, nil},
	{"an admitted workload moves", `admission: {cluster: a}`, `spec: {queue: b}`, []string{"spec.queue: Forbidden: an admitted workload cannot move to another queue"}},

	{"it is admitted and tried", ``, `status: {admission: {cluster: a}, attempts: 1, reclaimable: leader}`, nil},
	{"its admission changes", `admission: {cluster: a}`, `status: {admission: {flavor: a}}`, []string{"status.admission.flavor: Forbidden: an admission is final"}},
	{"its admission goes", `admission: {cluster: a}`, `status: {admission: null}`, []string{"status.admission: Forbidden: an admission is final"}},
	{"its attempts fall", `attempts: 2`, `status: {attempts: 1}`, []string{"status.attempts: Forbidden: may only grow"}},

	{"other metadata changes", ``, `metadata: {labels: {a: a}, annotations: {note: a}}`, nil},
	{"the submitter changes", ``, `metadata: {annotations: {` + submitter + `: b}}`, []string{billed}},
	{"the submitter goes", ``, `metadata: {annotations: null}`, []string{billed}},
}

func createWorkload(t *testing.T, server *apiserver.Server, status string) *infrav1.Workload {
	t.Helper()
	w := &infrav1.Workload{
		ObjectMeta: metav1.ObjectMeta{Namespace: "default", GenerateName: "work-", Annotations: map[string]string{submitter: "a"}},
		Spec:       infrav1.WorkloadSpec{Queue: "a", PodSets: []infrav1.PodSet{{Name: "leader", Image: "a", Count: 2}, {Name: "workers", Image: "a", Count: 4}}},
	}
	must(t, server.Client.Create(t.Context(), w))
	must(t, yaml.UnmarshalStrict([]byte("{"+status+"}"), &w.Status))
	must(t, server.Client.Status().Update(t.Context(), w))
	return w
}

// refusals sends a merge patch, to the subresource if it is about the status, and returns each cause of its refusal.
func refusals(t *testing.T, server *apiserver.Server, w *infrav1.Workload, source string) (causes []string) {
	t.Helper()
	document, err := yaml.YAMLToJSON([]byte("{" + source + "}"))
	must(t, err)
	patch := client.RawPatch(types.MergePatchType, document)
	if strings.HasPrefix(source, "status") {
		err = server.Client.Status().Patch(t.Context(), w, patch)
	} else {
		err = server.Client.Patch(t.Context(), w, patch)
	}
	status, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok || !apierrors.IsInvalid(err) {
		must(t, err)
		return nil
	}
	for _, cause := range status.Status().Details.Causes {
		causes = append(causes, cause.Field+": "+cause.Message)
	}
	return causes
}

func TestWorkload(t *testing.T) {
	server := serve[*infrav1.Workload](t, readCRD(t, "workloads"))
	eventually(t, func() bool { return refusals(t, server, createWorkload(t, server, ""), fewer) != nil })
	for _, u := range workloadUpdates {
		t.Run(u.name, func(t *testing.T) {
			if got := refusals(t, server, createWorkload(t, server, u.status), u.patch); !slices.Equal(got, u.refused) {
				t.Errorf("got %q, want %q", got, u.refused)
			}
		})
	}

	t.Run("a status settles", func(t *testing.T) {
		live := createWorkload(t, server, `conditions: [{type: Theirs, status: "True", reason: A, message: "", lastTransitionTime: "2020-01-01T00:00:00Z"}]`)
		desired := &infrav1.Workload{Status: infrav1.WorkloadStatus{Attempts: 1, Conditions: []metav1.Condition{{Type: "Ready", Status: "False", Reason: "Waiting"}}}}
		if !desired.MergeStatusInto(live) {
			t.Fatal("nothing was merged")
		}
		must(t, server.Client.Status().Update(t.Context(), live)) // which needs a time on the new condition
		if !desired.EqualStatus(live) || len(live.Status.Conditions) != 2 {
			t.Errorf("the status is %+v", live.Status)
		}
	})
}
