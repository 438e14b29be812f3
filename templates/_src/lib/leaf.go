package lib

import (
	"bytes"
	"math"
	"strconv"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// zzEqualFloat takes NaN as equal to itself, so that every object equals itself.
func zzEqualFloat[T ~float32 | ~float64](a, b T) bool {
	return a == b || math.IsNaN(float64(a)) && math.IsNaN(float64(b))
}

func zzKeyFloat[T ~float32 | ~float64](v T) uint64 {
	switch f := float64(v); {
	case f == 0: // negative zero too
		return 0
	case math.IsNaN(f):
		return math.Float64bits(math.NaN())
	default:
		return math.Float64bits(f)
	}
}

func zzEqualBytes[T ~[]byte](a, b T) bool { return bytes.Equal(a, b) }

// zzEqualQuantity compares by value. It takes copies, since Cmp may write to its receiver.
func zzEqualQuantity(a, b resource.Quantity) bool {
	if a == b {
		return true
	}
	if zzFits(&a, resource.Nano) && zzFits(&b, resource.Nano) && a.ScaledValue(resource.Nano) == b.ScaledValue(resource.Nano) {
		return true
	}
	return a.Cmp(b) == 0
}

// zzEqualMilli compares the quantities of a resource list, which the server rounds up to 1m.
func zzEqualMilli(a, b resource.Quantity) bool {
	if a == b {
		return true
	}
	if zzFits(&a, resource.Milli) && zzFits(&b, resource.Milli) {
		return a.MilliValue() == b.MilliValue()
	}
	a.RoundUp(resource.Milli)
	b.RoundUp(resource.Milli)
	return a.Cmp(b) == 0
}

// zzFits reports whether q is positive and fits an int64 at the scale. Unlike Cmp, comparing those
// allocates nothing for a quantity such as 1.5Gi.
func zzFits(q *resource.Quantity, scale resource.Scale) bool {
	coarse := q.ScaledValue(scale + 9)
	return q.Sign() > 0 && 0 < coarse && coarse < 9e9
}

func zzLessQuantity(a, b resource.Quantity) bool { return !zzEqualQuantity(a, b) && a.Cmp(b) < 0 }

// zzQuantityKey is the same for all spellings of a quantity. Digits that do not fit an int64 are in long.
type zzQuantityKey struct {
	digits   int64
	exponent int32
	long     string
}

func zzKeyQuantity(q resource.Quantity) (key zzQuantityKey) {
	if q.IsZero() {
		return key
	}
	if zzFits(&q, resource.Nano) {
		return zzQuantityKey{digits: q.ScaledValue(resource.Nano), exponent: int32(resource.Nano)}
	}
	var buffer [24]byte
	digits, exponent := q.AsCanonicalBytes(buffer[:0])
	n, err := strconv.ParseInt(string(digits), 10, 64)
	if key.digits, key.exponent = n, exponent; err != nil {
		key.long = string(digits)
	}
	return key
}

// zzEqualIntOrString disregards the half that is not sent.
func zzEqualIntOrString(a, b intstr.IntOrString) bool {
	if a.Type == intstr.String {
		return b.Type == intstr.String && a.StrVal == b.StrVal
	}
	return a.Type == b.Type && a.IntVal == b.IntVal
}

func zzKeyIntOrString(v intstr.IntOrString) intstr.IntOrString {
	if v.Type == intstr.String {
		v.IntVal = 0
	} else {
		v.StrVal = ""
	}
	return v
}

func zzUnsetIntOrString(v intstr.IntOrString) bool {
	v = zzKeyIntOrString(v)
	return v.IntVal == 0 && v.StrVal == ""
}

// zzEqualTime compares whole seconds, which is all that is sent.
//
//go:noinline
func zzEqualTime(a, b metav1.Time) bool { return a.Unix() == b.Unix() }

func zzEqualMicroTime(a, b metav1.MicroTime) bool { return a.UnixMicro() == b.UnixMicro() }
