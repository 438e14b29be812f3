package marker

import (
	"regexp"
	"strings"

	"k8s.io/gengo/v2/codetags"

	"github.com/reconcilegen/reconcile-gen/markers"
)

// The names of upstream tags. A default keeps the name of our own marker.
const (
	ListType           markers.Name = "listType"
	ListMapKey         markers.Name = "listMapKey"
	MergeType          markers.Name = "mapType"
	Nullable           markers.Name = "nullable"
	ObjectRoot         markers.Name = "object:root"
	DeepCopyInterfaces markers.Name = "k8s:deepcopy-gen:interfaces"
	K8sImmutable       markers.Name = "k8s:immutable"
	K8sUpdate          markers.Name = "k8s:update"
	Schemaless         markers.Name = "schemaless"
	// Union stands on a struct, and the other two on its fields.
	Union              markers.Name = "union"
	UnionMember        markers.Name = "unionMember"
	UnionDiscriminator markers.Name = "unionDiscriminator"
	// Transition is any other rule that reads oldSelf. It refuses nothing here, and explain mentions it.
	Transition    markers.Name = "transition rule"
	SelfEqualsOld markers.Name = "self == oldSelf"
)

// The values of ListType that say how items pair.
const (
	SetList = "set"
	MapList = "map"
)

// The values of K8sUpdate.
const (
	NoSet        = "NoSet"
	NoUnset      = "NoUnset"
	NoModify     = "NoModify"
	NoAddItem    = "NoAddItem"
	NoRemoveItem = "NoRemoveItem"
)

var upstreamNames = map[string]markers.Name{
	"default":                           markers.Default,
	"kubebuilder:default":               markers.Default,
	"listType":                          ListType,
	"k8s:listType":                      ListType,
	"listMapKey":                        ListMapKey,
	"k8s:listMapKey":                    ListMapKey,
	"mapType":                           MergeType,
	"structType":                        MergeType,
	"nullable":                          Nullable,
	"kubebuilder:object:root":           ObjectRoot,
	"k8s:deepcopy-gen:interfaces":       DeepCopyInterfaces,
	"kubebuilder:validation:Schemaless": Schemaless,
	"k8s:immutable":                     K8sImmutable,
	"k8s:update":                        K8sUpdate,

	"kubebuilder:validation:ExactlyOneOf": markers.OneOf,
	"kubebuilder:validation:AtMostOneOf":  markers.OneOf,
	"union":                               Union,
	"unionMember":                         UnionMember,
	"k8s:unionMember":                     UnionMember,
	"k8s:zeroOrOneOfMember":               UnionMember,
	"oneOf":                               UnionMember,
	"zeroOrOneOf":                         UnionMember,
	"unionDiscriminator":                  UnionDiscriminator,
	"k8s:unionDiscriminator":              UnionDiscriminator,
}

var validation = regexp.MustCompile(`^\+kubebuilder:validation:(items:)?XValidation:(.*)`)

// ParseUpstream reads a kubebuilder or Kubernetes tag. It returns nil for a line that says nothing to us:
// other tools own those, and report their faults.
func ParseUpstream(line string) *Marker {
	if len(line) > MaxLength {
		return nil
	}
	if m := validation.FindStringSubmatch(line); m != nil {
		return parseValidation(m[1] != "", m[2])
	}
	m := &Marker{}
	for {
		body, ok := strings.CutPrefix(line, "+")
		if !ok {
			return nil
		}
		if strings.HasPrefix(body, "k8s:") {
			body = withoutComment(body)
		}
		if rest, ok := strings.CutPrefix(body, "unionMember,"); ok { // an option without a value
			body = "unionMember=," + rest
		}
		tag, err := codetags.Parse(body, codetags.RawValues(true))
		if err != nil {
			return nil
		}
		line = strings.TrimSpace(tag.Value)
		switch name := strings.TrimSuffix(tag.Name, ":"); name {
		case "k8s:alpha", "k8s:beta", "k8s:stable":
			m.Wrapped = true
		case "k8s:eachVal":
			m.Path = append(m.Path, Each)
		case "k8s:subfield":
			field, ok := tag.PositionalArg()
			if !ok {
				return nil
			}
			m.Path = append(m.Path, field.Value)
		default:
			if m.Name = upstreamNames[name]; m.Name == "" || (m.Name == markers.Default && line == "") {
				return nil
			}
			m.Kubebuilder = strings.HasPrefix(name, "kubebuilder:")
			m.Value, m.HasValue, m.Off = line, line != "", line == "false" && m.Name != markers.Default
			if m.Name == UnionMember || m.Name == UnionDiscriminator {
				m.readUnionTag(name, tag)
			}
			if m.Name == ListType || m.Name == ListMapKey || m.Name == K8sUpdate || m.Name == markers.OneOf {
				if m.Names, err = splitNames(line); err != nil {
					return nil
				}
			}
			return m
		}
	}
}

// readUnionTag reads +oneOf=Union, +unionMember=Value,optional and +k8s:unionMember(union: "Union", memberName: "Value").
func (m *Marker) readUnionTag(name string, tag codetags.Tag) {
	if name == "oneOf" || name == "zeroOrOneOf" {
		m.Union, m.Value = m.Value, ""
		return
	}
	m.Value, _, _ = strings.Cut(m.Value, ",")
	if union, ok := tag.NamedArg("union"); ok {
		m.Union = union.Value
	}
	if value, ok := tag.NamedArg("memberName"); ok {
		m.Value = value.Value
	}
}

// parseValidation gives the rule as Value.
func parseValidation(items bool, args string) *Marker {
	given := map[string]string{}
	for _, arg := range splitOutside(args, ',') {
		name, value, _ := strings.Cut(arg, "=")
		given[strings.TrimSpace(name)], _, _ = Unquote(value)
	}
	m := &Marker{Name: Transition, Value: given["rule"], Message: given["message"]}
	switch rule := strings.Trim(strings.Join(strings.Fields(m.Value), ""), "()"); {
	case !strings.Contains(rule, "oldSelf"):
		return nil
	case (rule == "self==oldSelf" || rule == "oldSelf==self") && given["optionalOldSelf"] != "true":
		m.Name = SelfEqualsOld
	}
	if items {
		m.Path = Path{Each}
	}
	return m
}
