package conformance

import (
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reconcilegen/reconcile-gen/zz_generated_examples/builtin"
)

// TestWhenAJobsResourcesMayChange has the rule of Kubernetes 1.36 as its source states it. The servers here are older.
func TestWhenAJobsResourcesMayChange(t *testing.T) {
	started := new(metav1.Unix(1, 0))
	suspended := func(status corev1.ConditionStatus) []batchv1.JobCondition {
		return []batchv1.JobCondition{{Type: batchv1.JobSuspended, Status: status}}
	}
	for name, c := range map[string]struct {
		suspend bool
		status  batchv1.JobStatus
		allowed bool
	}{
		"never started":       {true, batchv1.JobStatus{}, true},
		"stopped":             {true, batchv1.JobStatus{StartTime: started, Conditions: suspended(corev1.ConditionTrue)}, true},
		"not suspended":       {false, batchv1.JobStatus{}, false},
		"with an active pod":  {true, batchv1.JobStatus{Active: 1, Conditions: suspended(corev1.ConditionTrue)}, false},
		"not yet stopped":     {true, batchv1.JobStatus{StartTime: started}, false},
		"resumed, and paused": {true, batchv1.JobStatus{StartTime: started, Conditions: suspended(corev1.ConditionFalse)}, false},
	} {
		oldObj := &batchv1.Job{Spec: batchv1.JobSpec{Suspend: &c.suspend}, Status: c.status}
		oldObj.Spec.Template.Spec.Containers = []corev1.Container{{Name: "run"}}
		newObj := oldObj.DeepCopy()
		newObj.Spec.Template.Spec.Containers[0].Resources.Limits = corev1.ResourceList{"cpu": resource.MustParse("2")}
		if errs := builtin.JobValidateUpdate(oldObj, newObj); (errs == nil) != c.allowed {
			t.Errorf("%s: got %v", name, errs)
		}
	}
}
