package builtin

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reconcilegen/reconcile-gen/templates/_src/lib"
)

// +reconcile:anywhere
// +reconcile:compare(func: "zzEqualFieldsV1")
type FieldsV1 = metav1.FieldsV1

// zzEqualFieldsV1 takes the raw JSON from the marshaler, as its field differs between versions.
func zzEqualFieldsV1(a, b metav1.FieldsV1) bool {
	rawA, errA := a.MarshalJSON()
	rawB, errB := b.MarshalJSON()
	return (errA == nil) == (errB == nil) && lib.EqualJSON(rawA, rawB)
}
