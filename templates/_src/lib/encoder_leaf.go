package lib

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"
)

func zzEncodeBool[T ~bool](e *zzEncoder, v T) {
	if e != nil && v {
		e.buf = append(e.buf, 't')
	} else if e != nil {
		e.buf = append(e.buf, 'f')
	}
}

func zzEncodeInt[T ~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr](e *zzEncoder, v T) {
	if e != nil && v < 0 {
		e.buf = append(strconv.AppendInt(append(e.buf, 'i'), int64(v), 10), 'e')
	} else if e != nil {
		e.buf = append(strconv.AppendUint(append(e.buf, 'i'), uint64(v), 10), 'e')
	}
}

// zzEncodeFloat writes a whole number as an integer, so that the Go type does not count.
func zzEncodeFloat[T ~float64](e *zzEncoder, v T) {
	switch f := float64(v); {
	case e == nil:
	case f == math.Trunc(f) && math.Abs(f) < 1<<63:
		zzEncodeInt(e, int64(f))
	case math.IsNaN(f):
		e.buf = append(e.buf, "r9221120237041090560e"...)
	default:
		e.buf = append(strconv.AppendUint(append(e.buf, 'r'), math.Float64bits(f), 10), 'e')
	}
}

// zzEncodeFloat32 writes the number that is sent, which is the shortest decimal that gives v.
func zzEncodeFloat32[T ~float32](e *zzEncoder, v T) {
	if e != nil {
		sent, _ := strconv.ParseFloat(strconv.FormatFloat(float64(v), 'g', -1, 32), 64)
		zzEncodeFloat(e, sent)
	}
}

func zzEncodeIntOrString(e *zzEncoder, v intstr.IntOrString) {
	if v.Type == intstr.String {
		zzEncodeText(e, v.StrVal)
	} else {
		zzEncodeInt(e, v.IntVal)
	}
}

// zzEncodeQuantity writes digits without zeros at their end, and a power of ten.
func zzEncodeQuantity(e *zzEncoder, v resource.Quantity) {
	if e == nil {
		return
	}
	var buffer [24]byte
	digits, exponent := v.AsCanonicalBytes(buffer[:0])
	short := bytes.TrimRight(digits, "0")
	if exponent += int32(len(digits) - len(short)); len(short) == 0 {
		short, exponent = digits[:1], 0
	}
	e.buf = append(append(append(e.buf, 'q'), short...), '^')
	e.buf = append(strconv.AppendInt(e.buf, int64(exponent), 10), 'e')
}

func zzEncodeSeconds(e *zzEncoder, seconds int64, nanos int32) {
	if e != nil {
		start := e.begin('l')
		zzEncodeInt(e, seconds)
		zzEncodeInt(e, nanos)
		e.end(start)
	}
}

func zzEncodeMarshaled[T any](e *zzEncoder, v T) {
	if e != nil {
		zzEncodeJSON(e, zzMarshal(v))
	}
}

// zzEncodeJSON writes raw JSON by its value.
func zzEncodeJSON[T ~[]byte](e *zzEncoder, raw T) {
	if e.nullUnless(!zzUnsetJSON(raw)) == nil {
		return
	}
	var value any
	decoder := json.NewDecoder(bytes.NewReader(raw))
	if decoder.UseNumber(); json.Valid(raw) && decoder.Decode(&value) == nil {
		zzEncodeDecoded(e, zzCanonicalNumbers(value))
	} else {
		e.buf = append(e.buf, 'x')
		zzEncodeText(e, raw)
	}
}

func zzEncodeDecoded(e *zzEncoder, value any) {
	if e.nullUnless(value != nil) == nil {
		return
	}
	switch value := value.(type) {
	case map[string]any:
		start := e.begin('d')
		for name, member := range value {
			zzEncodeDecoded(e.member(name, true), member)
		}
		e.endSorted(start)
	case []any:
		start := e.begin('l')
		for _, item := range value {
			zzEncodeDecoded(e, item)
		}
		e.end(start)
	case string:
		zzEncodeText(e, value)
	case bool:
		zzEncodeBool(e, value)
	case int64:
		zzEncodeInt(e, value)
	case float64:
		zzEncodeFloat(e, value)
	case json.Number: // too large for a float
		e.buf = append(e.buf, 'x')
		zzEncodeText(e, value)
	}
}
