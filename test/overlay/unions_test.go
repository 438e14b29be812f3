package overlay

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/reconcilegen/reconcile-gen/test/internal/apiserver"
	"github.com/reconcilegen/reconcile-gen/test/internal/rules"
)

// unionTable has the built-in oneOf rules by the qualified name of their type.
type unionTable map[string][]rules.Rule

func loadUnions(t *testing.T) unionTable {
	t.Helper()
	set, err := rules.Unions()
	if err != nil {
		t.Fatal(err)
	}
	table := unionTable{}
	for _, alias := range set.Aliases {
		table[alias.PkgPath+"."+alias.Type] = alias.Rules
	}
	return table
}

func qualified(t reflect.Type) string { return t.PkgPath() + "." + t.Name() }

// settle does by reflection what the manual says of unions, to a struct that an override was merged into.
func (table unionTable) settle(merged, override reflect.Value) {
	for _, rule := range table[qualified(merged.Type())] {
		members, values := rule.Members()
		sets := func(name string) bool { return !isUnset(fieldNamed(override, name)) }
		by, chosen := rule.Args["by"], slices.IndexFunc(members, sets)
		for _, name := range members {
			deselected := by != "" && sets(by) && !slices.Contains(values[name], fieldNamed(override, by).String())
			if !sets(name) && (chosen >= 0 || deselected) {
				fieldNamed(merged, name).SetZero()
			}
		}
		if by == "" || chosen < 0 || sets(by) {
			continue
		}
		if selector := fieldNamed(merged, by); !selector.IsZero() && !slices.Contains(values[members[chosen]], selector.String()) {
			selector.SetString(values[members[chosen]][0])
		}
	}
}

// beside lists the fields of each union's struct that are no part of it.
var beside = map[string]string{
	"ClusterTrustBundleProjection": "optional path user", "DownwardAPIVolumeFile": "path mode user", "FCVolumeSource": "lun fsType readOnly",
	"VolumeMount": "name readOnly recursiveReadOnly mountPath mountPropagation bindMountOptions",
	"EnvVar":      "name", "EnvFromSource": "prefix", "PodResourceClaim": "name", "Toleration": "key effect tolerationSeconds",
	"PodFailurePolicyRule": "action", "IngressClassParametersReference": "apiGroup kind name",
	"PodDisruptionBudgetSpec": "selector unhealthyPodEvictionPolicy", "WebhookClientConfig": "caBundle", "ParamRef": "namespace parameterNotFoundAction",
	"ExactDeviceRequest": "deviceClassName selectors adminAccess tolerations capacity derivedAttributes",
	"DeviceSubRequest":   "name deviceClassName selectors tolerations capacity derivedAttributes",
}

// TestEveryMemberIsKnown fails when k8s.io/api adds a field to a union's struct. Add it to the union, or else to beside.
func TestEveryMemberIsKnown(t *testing.T) {
	structs := apiStructs(t)
	for name, unions := range loadUnions(t) {
		typ, found := structs[name]
		if !found {
			t.Errorf("no built-in kind holds a %s", name)
			continue
		}
		known := strings.Fields(beside[typ.Name()])
		for _, union := range unions {
			members, _ := union.Members()
			known = slices.Concat(known, members, strings.Fields(union.Args["by"]))
		}
		var fields []string
		for field := range typ.Fields() {
			fields = append(fields, jsonName(field))
		}
		slices.Sort(known)
		if slices.Sort(fields); !slices.Equal(fields, slices.Compact(known)) {
			t.Errorf("%s has the fields %q, but these are known: %q", name, fields, slices.Compact(known))
		}
	}
}

// apiStructs returns the structs that the built-in kinds are made of.
func apiStructs(t *testing.T) map[string]reflect.Type {
	scheme, err := apiserver.NewScheme()
	if err != nil {
		t.Fatal(err)
	}
	structs := map[string]reflect.Type{}
	var visit func(typ reflect.Type)
	visit = func(typ reflect.Type) {
		switch kind := typ.Kind(); {
		case kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map:
			visit(typ.Elem())
		case kind == reflect.Struct && structs[qualified(typ)] == nil:
			structs[qualified(typ)] = typ
			for field := range typ.Fields() {
				visit(field.Type)
			}
		}
	}
	for _, typ := range scheme.AllKnownTypes() {
		visit(typ)
	}
	return structs
}
