package laws

import (
	"encoding/json"
	"math"
	"reflect"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// The pools are small, so that duplicates and equal values are common. The first two values of each
// are set and rising, for the every-leaf test. The rest are other spellings and awkward values.
var (
	words   = []string{"a", "b", "a", "b", "c", "", "line\nbreak", "\xff\"]"}
	numbers = []int64{1, 2, 1, 2, 3, 0, -1, 80, math.MaxInt64, math.MinInt64}
	floats  = []float64{1.5, 2.5, 0, math.Copysign(0, -1), math.NaN(), math.Inf(1), math.Inf(-1)}

	documents = []string{
		`{"a":1,"b":[true]}`, `{"a":2}`, `{ "b": [true], "a": 1.0 }`, `{"a":1e0,"b":[true]}`, `{}`, `[]`, `null`, ``,
		`"text"`, `9007199254740993`, `9007199254740992`, `1e999`, `{"a":`, "{\n\"a\": 2\n}", "not\njson",
	}
	quantities = []string{"1Gi", "2Gi", "1024Mi", "1.5Gi", "1536Mi", "0", "0m", "1", "1000m", "100u", "-1", "1e30"}

	noon  = time.Date(2024, 5, 1, 12, 0, 0, 0, time.UTC)
	times = []time.Time{
		noon, noon.Add(time.Hour), noon.Add(time.Nanosecond), noon.Add(time.Millisecond),
		noon.In(time.FixedZone("", 3600)), {}, time.Unix(0, 0), time.Date(10001, 1, 1, 0, 0, 0, 0, time.UTC),
	}
)

// knownLeaves has the values of the types whose fields cannot be filled one by one.
var knownLeaves = map[reflect.Type][]reflect.Value{}

func know[From, T any](from []From, build func(From) T) {
	for _, x := range from {
		t := reflect.TypeFor[T]()
		knownLeaves[t] = append(knownLeaves[t], reflect.ValueOf(build(x)))
	}
}

func init() {
	know(quantities, resource.MustParse)
	know(times, func(t time.Time) time.Time { return t })
	know(times, metav1.NewTime)
	know(times, metav1.NewMicroTime)
	know([]time.Duration{time.Second, time.Hour, 0, -1}, func(d time.Duration) metav1.Duration {
		return metav1.Duration{Duration: d}
	})
	know([]int32{7, 8, 80, 0}, intstr.FromInt32)
	know([]string{"80", "http", "25%", ""}, intstr.FromString)
	know(documents, func(s string) json.RawMessage { return json.RawMessage(s) })
	know(documents, func(s string) apiextensionsv1.JSON { return apiextensionsv1.JSON{Raw: []byte(s)} })
	know(documents, func(s string) metav1.FieldsV1 { return *metav1.NewFieldsV1(s) })
	know(documents, func(s string) runtime.RawExtension { return runtime.RawExtension{Raw: []byte(s)} })
	know([]string{"a", "b"}, func(s string) runtime.RawExtension {
		return runtime.RawExtension{Object: &metav1.Status{Message: s}}
	})
}

// setLeaf sets a leaf to the value of its pool that choose picks, given the size of the pool.
func setLeaf(v reflect.Value, words []string, numbers []int64, choose func(int) int) {
	if pool, known := knownLeaves[v.Type()]; known {
		v.Set(cloneValue(pool[choose(len(pool))]))
		return
	}
	switch {
	case v.Kind() == reflect.String:
		v.SetString(words[choose(len(words))])
	case v.Kind() == reflect.Slice:
		v.SetBytes([]byte(words[choose(len(words))]))
	case v.Kind() == reflect.Bool:
		v.SetBool(choose(2) == 0)
	case v.CanInt():
		v.SetInt(numbers[choose(len(numbers))])
	case v.CanUint():
		v.SetUint(uint64(numbers[choose(len(numbers))]))
	case v.CanFloat():
		v.SetFloat(floats[choose(len(floats))])
	}
}
