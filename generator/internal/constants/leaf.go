package constants

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"go/types"
	"math"
	"regexp"
	"strconv"
	"time"

	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

var quantityText = regexp.MustCompile(`^[+-]?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?$`)

// readLeaf reads a single value, and checks it as its type would.
func readLeaf(v *Value, text string) error {
	content, quoted, err := marker.Unquote(text)
	if err != nil {
		return fmt.Errorf("%w; write it in straight double quotes", err)
	}
	v.Text, v.JSON = content, quoteJSON(content)
	want := ""
	switch s := v.Shape; s.Kind {
	case shapes.Scalar, shapes.Float:
		if s.BasicInfo()&types.IsString == 0 {
			v.Text, want = readBasic(content, s.Type.Underlying().(*types.Basic))
			v.JSON = v.Text
		}
	case shapes.IntOrString:
		n, err := strconv.ParseInt(content, 10, 32)
		if v.Quoted = quoted || err != nil; !v.Quoted {
			v.Text = strconv.FormatInt(n, 10)
			v.JSON = v.Text
		}
	case shapes.Quantity:
		want = unless(quantityText.MatchString(content), "a quantity such as 1Gi")
	case shapes.Duration:
		_, err := time.ParseDuration(content)
		want = unless(err == nil, "a duration such as 1m30s")
	case shapes.Time, shapes.MicroTime:
		_, err := time.Parse(time.RFC3339, content)
		want = unless(err == nil, "a time such as 2030-01-31T12:00:00Z")
	case shapes.Bytes:
		decoded, err := base64.StdEncoding.DecodeString(content)
		v.Text, want = string(decoded), unless(err == nil, "the bytes in base64")
	default:
		want = `default(func: "f")`
	}
	if _, composite := marker.Items(text); composite && want == "" && v.Shape.Kind != shapes.Scalar {
		want = "a single value"
	}
	if want != "" {
		return fmt.Errorf("it is %q; write %s", content, want)
	}
	return nil
}

// readBasic returns a bool or number as Go source, or else what to write instead.
func readBasic(text string, t *types.Basic) (source, want string) {
	bits := 8 * int(types.SizesFor("gc", "amd64").Sizeof(t))
	switch info := t.Info(); {
	case info&types.IsBoolean != 0:
		return text, unless(text == "true" || text == "false", "true or false")
	case info&types.IsFloat != 0:
		f, err := strconv.ParseFloat(text, bits)
		return strconv.FormatFloat(f, 'g', -1, bits), unless(err == nil && !math.IsNaN(f) && !math.IsInf(f, 0), "a number")
	case info&types.IsUnsigned != 0:
		n, err := strconv.ParseUint(text, 10, bits)
		return strconv.FormatUint(n, 10), unless(err == nil, "a whole number that fits "+t.Name())
	default:
		n, err := strconv.ParseInt(text, 10, bits)
		return strconv.FormatInt(n, 10), unless(err == nil, "a whole number that fits "+t.Name())
	}
}

func unless(ok bool, text string) string {
	if ok {
		return ""
	}
	return text
}

func quoteJSON(text string) string {
	quoted, _ := json.Marshal(text) // a string always marshals
	return string(quoted)
}
