package lib

import (
	"bytes"
	"encoding/json"
	"strconv"

	"k8s.io/apimachinery/pkg/runtime"
)

// zzEqualJSON compares raw JSON by value.
func zzEqualJSON[T ~[]byte](a, b T) bool {
	return bytes.Equal(a, b) || zzCanonicalJSON(a) == zzCanonicalJSON(b)
}

func zzUnsetJSON(raw []byte) bool {
	raw = bytes.TrimSpace(raw)
	return len(raw) == 0 || string(raw) == "null"
}

// zzCanonicalJSON returns the same text for all spellings of a value. What is not JSON stays as it is.
func zzCanonicalJSON(raw []byte) string {
	if zzUnsetJSON(raw) {
		return "null"
	}
	var value any
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	if !json.Valid(raw) || decoder.Decode(&value) != nil {
		return string(raw)
	}
	return string(zzMarshal(zzCanonicalNumbers(value)))
}

// zzCanonicalNumbers reads numbers as the server does: as int64 if they are one, and else as float64.
func zzCanonicalNumbers(value any) any {
	switch v := value.(type) {
	case map[string]any:
		for key, item := range v {
			v[key] = zzCanonicalNumbers(item)
		}
	case []any:
		for i, item := range v {
			v[i] = zzCanonicalNumbers(item)
		}
	case json.Number:
		if n, err := v.Int64(); err == nil {
			return n
		}
		if f, err := v.Float64(); err == nil {
			return f + 0 // turns negative zero into zero
		}
	}
	return value
}

// zzMarshal returns the JSON of a copy of v. If there is none, it returns text that equals no JSON.
func zzMarshal[T any](v T) []byte {
	raw, err := json.Marshal(&v)
	if err != nil {
		return []byte("error " + strconv.Quote(err.Error()))
	}
	return raw
}

// zzEqualMarshaled compares values by their own JSON form.
func zzEqualMarshaled[T any](a, b T) bool { return zzEqualJSON(zzMarshal(a), zzMarshal(b)) }

func zzUnsetMarshaled[T any](v T) bool {
	var unset T
	return zzEqualMarshaled(v, unset)
}

// zzCopyMarshaled copies a value through its JSON form. One that has none can only be assigned.
func zzCopyMarshaled[T any](in, out *T) {
	var fresh T
	if json.Unmarshal(zzMarshal(*in), &fresh) != nil {
		fresh = *in
	}
	*out = fresh
}

// zzSent returns the JSON of a field with omitzero and an IsZero method, or nil if it is left out.
func zzSent[T any](v T) []byte {
	for _, receiver := range []any{v, &v} {
		if optional, ok := receiver.(interface{ IsZero() bool }); ok && optional.IsZero() {
			return nil
		}
	}
	return zzMarshal(v)
}

func zzEqualOptional[T any](a, b T) bool { return zzEqualJSON(zzSent(a), zzSent(b)) }

func zzCopyOptional[T any](in, out *T) {
	if zzSent(in) == nil {
		*out = *new(T)
	} else {
		zzCopyMarshaled(in, out)
	}
}

// zzMustUnmarshal reads the default of a type with a JSON form of its own.
func zzMustUnmarshal[T any](text string) (v T) {
	if err := json.Unmarshal([]byte(text), &v); err != nil {
		panic("the default " + strconv.Quote(text) + " does not fit its field: " + err.Error())
	}
	return v
}

func zzEqualRawExtension(a, b runtime.RawExtension) bool {
	return zzEqualJSON(zzRawOf(a), zzRawOf(b))
}

// zzRawOf returns the JSON that is sent for v.
func zzRawOf(v runtime.RawExtension) []byte {
	if v.Raw == nil && v.Object != nil {
		return zzMarshal(v.Object)
	}
	return v.Raw
}
