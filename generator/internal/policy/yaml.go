package policy

import (
	"bytes"
	"strconv"

	"go.yaml.in/yaml/v3"

	"github.com/reconcilegen/reconcile-gen/generator/internal/explain"
	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
)

// The files beside the policies.
const (
	KustomizationFile = "kustomization.yaml"
	// Older releases of kustomize add a name prefix to a policy, but not to the binding's reference to it.
	NameReferenceFile = "name-reference.conf"
)

const (
	admissionGroup = "admissionregistration.k8s.io"
	policyKind     = "ValidatingAdmissionPolicy"
	bindingKind    = policyKind + "Binding"
)

// message drops the last separator. The server would discard a message of more than 5,120 bytes.
const message = `size(bytes(variables.errors)) <= 5000
? variables.errors.substring(0, size(variables.errors) - 2)
: variables.errors.substring(0, 1200) + ' ...'`

type manifest[Spec any] struct {
	APIVersion string `yaml:"apiVersion"`
	Kind       string
	Metadata   struct{ Name string }
	Spec       Spec
}

type policySpec struct {
	FailurePolicy    string `yaml:"failurePolicy"`
	MatchConstraints struct {
		MatchPolicy string `yaml:"matchPolicy"`
		// The server would add these two and each rule's scope, and a tool that compares would then see a difference.
		NamespaceSelector struct{}       `yaml:"namespaceSelector"`
		ObjectSelector    struct{}       `yaml:"objectSelector"`
		ResourceRules     []resourceRule `yaml:"resourceRules"`
	} `yaml:"matchConstraints"`
	Variables   []variable
	Validations []validation
}

type resourceRule struct {
	APIGroups   []string `yaml:"apiGroups,flow"`
	APIVersions []string `yaml:"apiVersions,flow"`
	Operations  []string `yaml:",flow"`
	Resources   []string `yaml:",flow"`
	Scope       string
}

type validation struct {
	Expression, Reason, Message string
	MessageExpression           string `yaml:"messageExpression"`
}

// MarshalYAML writes the expression as a block, in which no quote is doubled.
func (v variable) MarshalYAML() (any, error) {
	return struct {
		Name       string
		Expression yaml.Node
	}{v.Name, yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Style: yaml.LiteralStyle, Value: v.Expression}}, nil
}

type bindingSpec struct {
	PolicyName        string   `yaml:"policyName"`
	ValidationActions []string `yaml:"validationActions,flow"`
}

func manifests(p *model.Policy, resources []string, variables []variable) []byte {
	name := p.Plural + "." + p.Group // without the version, so that the policy of a newer one replaces it
	spec := policySpec{FailurePolicy: "Fail", Variables: variables, Validations: []validation{{
		Expression: "variables.errors == ''", Reason: "Invalid", Message: "a field of this " + p.Kind + " may not change so", MessageExpression: message,
	}}}
	// Equivalent has the server convert the requests for other versions.
	spec.MatchConstraints.MatchPolicy = "Equivalent"
	spec.MatchConstraints.ResourceRules = []resourceRule{{[]string{p.Group}, []string{p.Version}, []string{"UPDATE"}, resources, "*"}}
	return append(append(object(policyKind, name, spec), "---\n"...), object(bindingKind, name, bindingSpec{name, []string{"Deny"}})...)
}

// leftOut returns a comment that names the fields which are left to a webhook, if there are any.
func leftOut(root *model.Root) (comment []byte) {
	for i, path := range explain.LeftOut(root) {
		if i == 0 {
			comment = append(comment, "# This policy does not check these fields, which are marked policy=false:\n"...)
		}
		comment = append(comment, "#   "+strconv.QuoteToASCII(path)+"\n"...)
	}
	return comment
}

func object[Spec any](kind, name string, spec Spec) []byte {
	return encode(manifest[Spec]{admissionGroup + "/v1", kind, struct{ Name string }{name}, spec})
}

// Kustomization returns the content of KustomizationFile.
func Kustomization(files []string) []byte {
	return encode(struct {
		APIVersion                string `yaml:"apiVersion"`
		Kind                      string
		Resources, Configurations []string
	}{"kustomize.config.k8s.io/v1beta1", "Kustomization", files, []string{NameReferenceFile}})
}

// NameReference returns the content of NameReferenceFile.
func NameReference() []byte {
	type fieldSpec struct{ Group, Kind, Path string }
	type reference struct {
		Group, Kind string
		FieldSpecs  []fieldSpec `yaml:"fieldSpecs"`
	}
	return encode(map[string][]reference{"nameReference": {{admissionGroup, policyKind, []fieldSpec{{admissionGroup, bindingKind, "spec/policyName"}}}}})
}

func encode[T any](document T) []byte {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	_ = encoder.Encode(document) // these types have a YAML form, and a buffer takes all
	return out.Bytes()
}
