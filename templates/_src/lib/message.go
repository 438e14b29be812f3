package lib

import (
	"bytes"
	"fmt"
	"strconv"
	"time"

	"google.golang.org/protobuf/types/known/structpb"
)

// These serve the messages that protobuf's JSON mapping sends as single values.

func zzEqualWrapped[V comparable, P interface{ GetValue() V }](a, b P) bool {
	return a.GetValue() == b.GetValue()
}

func zzEqualWrappedFloat[V float32 | float64, P interface{ GetValue() V }](a, b P) bool {
	return zzEqualFloat(a.GetValue(), b.GetValue())
}

func zzEqualWrappedBytes[P interface{ GetValue() []byte }](a, b P) bool {
	return bytes.Equal(a.GetValue(), b.GetValue())
}

func zzEqualSeconds[P interface {
	GetSeconds() int64
	GetNanos() int32
}](a, b P) bool {
	return a.GetSeconds() == b.GetSeconds() && a.GetNanos() == b.GetNanos()
}

func zzEqualProtoStruct(a, b *structpb.Struct) bool {
	return zzEqualMap(a.GetFields(), b.GetFields(), zzEqualProtoValue)
}

func zzEqualProtoList(a, b *structpb.ListValue) bool {
	return zzEqualList(a.GetValues(), b.GetValues(), func(a, b **structpb.Value) bool { return zzEqualProtoValue(*a, *b) })
}

func zzEqualProtoValue(a, b *structpb.Value) bool {
	return zzKindOfValue(a) == zzKindOfValue(b) &&
		a.GetStringValue() == b.GetStringValue() && a.GetBoolValue() == b.GetBoolValue() && zzEqualFloat(a.GetNumberValue(), b.GetNumberValue()) &&
		zzEqualProtoStruct(a.GetStructValue(), b.GetStructValue()) && zzEqualProtoList(a.GetListValue(), b.GetListValue())
}

func zzKindOfValue(v *structpb.Value) string {
	switch v.GetKind().(type) {
	case *structpb.Value_NumberValue:
		return "number"
	case *structpb.Value_StringValue:
		return "string"
	case *structpb.Value_BoolValue:
		return "bool"
	case *structpb.Value_StructValue:
		return "struct"
	case *structpb.Value_ListValue:
		return "list"
	}
	return "null"
}

// zzDiffAs shows two values as something else.
func zzDiffAs[T, V any](d zzDiff, live, merged *T, equal func(a, b *T) bool, as func(*T) V) {
	if !zzEqualPtr(live, merged, equal) {
		zzReport(d, zzShownAs(live, as), zzShownAs(merged, as))
	}
}

func zzShownAs[T, V any](v *T, as func(*T) V) *V {
	if v == nil {
		return nil
	}
	return zzPtr(as(v))
}

func zzSeconds[P interface{ AsDuration() time.Duration }](d P) string {
	return strconv.FormatFloat(d.AsDuration().Seconds(), 'f', -1, 64) + "s"
}

func zzEnumNames[E fmt.Stringer](values []E) (names []string) {
	for _, value := range values {
		names = append(names, value.String())
	}
	return names
}
