package conformance

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/reconcilegen/reconcile-gen/test/conformance/unions"
	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
	"github.com/reconcilegen/reconcile-gen/test/internal/rules"
)

// unionFixture has a valid value of a union's struct for each member, and an object to put it in.
type unionFixture struct {
	Object cases.Document `json:"object"`
	With   cases.Edits    `json:"with"`
	At     string         `json:"at"`
	// Common has the fields that every value has, and Beside those of a struct that embeds the union's.
	Common  cases.Document   `json:"common"`
	Beside  cases.Document   `json:"beside"`
	Choices []cases.Document `json:"choices"`
	// Gated names the members that the tests' servers drop before 1.34.
	Gated []string `json:"gated"`
	// Names has the name that the object must have, for a member that needs one.
	Names map[string]string `json:"names"`
	// Tolerant says that the server accepts two members, and uses one.
	Tolerant bool `json:"tolerant"`
	Since    int  `json:"since"`
}

// unionOverlay is the overlay of a struct, on documents.
type unionOverlay struct {
	typ   reflect.Type
	apply func(t *testing.T, base, override cases.Document) cases.Document
}

func overlayOf[T any](overlay func(base, override *T) field.ErrorList) unionOverlay {
	return unionOverlay{reflect.TypeFor[T](), func(t *testing.T, base, override cases.Document) (result cases.Document) {
		var typed [2]T
		check(t, yaml.UnmarshalStrict(must(json.Marshal([]cases.Document{base, override}))(t), &typed))
		check(t, overlay(&typed[0], &typed[1]).ToAggregate())
		check(t, json.Unmarshal(must(json.Marshal(&typed[0]))(t), &result))
		return result
	}}
}

var unionOverlays = map[string]unionOverlay{
	"VolumeSource":                    overlayOf(unions.VolumeSourceOverlay),
	"PersistentVolumeSource":          overlayOf(unions.PersistentVolumeSourceOverlay),
	"VolumeProjection":                overlayOf(unions.VolumeProjectionOverlay),
	"ClusterTrustBundleProjection":    overlayOf(unions.ClusterTrustBundleProjectionOverlay),
	"DownwardAPIVolumeFile":           overlayOf(unions.DownwardAPIVolumeFileOverlay),
	"FlockerVolumeSource":             overlayOf(unions.FlockerVolumeSourceOverlay),
	"FCVolumeSource":                  overlayOf(unions.FCVolumeSourceOverlay),
	"VolumeMount":                     overlayOf(unions.VolumeMountOverlay),
	"EnvVar":                          overlayOf(unions.EnvVarOverlay),
	"EnvVarSource":                    overlayOf(unions.EnvVarSourceOverlay),
	"EnvFromSource":                   overlayOf(unions.EnvFromSourceOverlay),
	"ProbeHandler":                    overlayOf(unions.ProbeHandlerOverlay),
	"LifecycleHandler":                overlayOf(unions.LifecycleHandlerOverlay),
	"PodResourceClaim":                overlayOf(unions.PodResourceClaimOverlay),
	"SeccompProfile":                  overlayOf(unions.SeccompProfileOverlay),
	"AppArmorProfile":                 overlayOf(unions.AppArmorProfileOverlay),
	"Toleration":                      overlayOf(unions.TolerationOverlay),
	"DeploymentStrategy":              overlayOf(unions.DeploymentStrategyOverlay),
	"StatefulSetUpdateStrategy":       overlayOf(unions.StatefulSetUpdateStrategyOverlay),
	"DaemonSetUpdateStrategy":         overlayOf(unions.DaemonSetUpdateStrategyOverlay),
	"MetricSpec":                      overlayOf(unions.MetricSpecOverlay),
	"MetricTarget":                    overlayOf(unions.MetricTargetOverlay),
	"PodFailurePolicyRule":            overlayOf(unions.PodFailurePolicyRuleOverlay),
	"IngressBackend":                  overlayOf(unions.IngressBackendOverlay),
	"ServiceBackendPort":              overlayOf(unions.ServiceBackendPortOverlay),
	"NetworkPolicyPeer":               overlayOf(unions.NetworkPolicyPeerOverlay),
	"IngressClassParametersReference": overlayOf(unions.IngressClassParametersReferenceOverlay),
	"PodDisruptionBudgetSpec":         overlayOf(unions.PodDisruptionBudgetSpecOverlay),
	"WebhookClientConfig":             overlayOf(unions.WebhookClientConfigOverlay),
	"ParamRef":                        overlayOf(unions.ParamRefOverlay),
	"ConversionClientConfig":          overlayOf(unions.ConversionClientConfigOverlay),
	"CustomResourceConversion":        overlayOf(unions.CustomResourceConversionOverlay),
	"Subject":                         overlayOf(unions.SubjectOverlay),
	"PriorityLevelConfigurationSpec":  overlayOf(unions.PriorityLevelConfigurationSpecOverlay),
	"LimitResponse":                   overlayOf(unions.LimitResponseOverlay),
	"VolumeAttachmentSource":          overlayOf(unions.VolumeAttachmentSourceOverlay),
	"ExactDeviceRequest":              overlayOf(unions.ExactDeviceRequestOverlay),
	"DeviceSubRequest":                overlayOf(unions.DeviceSubRequestOverlay),
	"DeviceRequest":                   overlayOf(unions.DeviceRequestOverlay),
	"DeviceAttribute":                 overlayOf(unions.DeviceAttributeOverlay),
	"ResourceSliceSpec":               overlayOf(unions.ResourceSliceSpecOverlay),
}

// overlayFor takes the name of a fixture. A union that has several adds a word after a slash.
func overlayFor(fixture string) unionOverlay {
	name, _, _ := strings.Cut(fixture, "/")
	return unionOverlays[name]
}

func loadUnionFixtures(t *testing.T) map[string]unionFixture {
	var file struct {
		Bases  []cases.Value           `json:"bases"` // a place for YAML anchors
		Unions map[string]unionFixture `json:"unions"`
	}
	check(t, json.Unmarshal(must(yaml.YAMLToJSON(must(os.ReadFile("testdata/unions.yaml"))(t)))(t), &file))
	return file.Unions
}

func joined(docs ...cases.Document) cases.Document {
	all := cases.Document{}
	for _, doc := range docs {
		maps.Copy(all, doc)
	}
	return all
}

// TestServerAcceptsEachPairOfMembers overlays each member of a union onto each other. The server must also refuse
// some of the same pairs if both members stay, or else the table has a union that is none.
func TestServerAcceptsEachPairOfMembers(t *testing.T) {
	server := extendedServer(t)
	namespace := server.Namespace(t)
	for name, f := range loadUnionFixtures(t) {
		t.Run(name, func(t *testing.T) {
			if server.Minor < f.Since {
				t.Skipf("server 1.%d does not store these fields", server.Minor)
			}
			verdicts := map[string]error{} // most pairs give the same result
			create := func(value cases.Document) error {
				key := string(must(json.Marshal(value))(t))
				if _, known := verdicts[key]; !known {
					doc := must(cases.Edits{f.At: map[string]cases.Value(joined(f.Beside, value))}.Apply(must(f.With.Apply(f.Object))(t)))(t)
					obj := must(doc.Object(server.Scheme))(t)
					for member, name := range f.Names {
						if value[member] != nil {
							obj.SetName(name)
						}
					}
					if obj.SetName(cmp.Or(obj.GetName(), "union")); must(server.Client.IsObjectNamespaced(obj))(t) {
						obj.SetNamespace(namespace)
					}
					verdicts[key] = client.IgnoreAlreadyExists(server.Client.Create(t.Context(), obj, client.DryRunAll)) // which comes after validation
				}
				return verdicts[key]
			}
			choices := slices.DeleteFunc(f.Choices, func(choice cases.Document) bool {
				return server.Minor < 34 && slices.ContainsFunc(f.Gated, func(member string) bool { return choice[member] != nil })
			})
			refused := 0
			for i, base := range choices {
				for _, override := range choices {
					result := overlayFor(name).apply(t, joined(f.Common, base), override)
					if err := create(result); err != nil {
						t.Errorf("%v onto %v gives %v: %v", override, base, result, err)
					}
				}
				if apierrors.IsInvalid(create(joined(f.Common, base, choices[(i+1)%len(choices)]))) {
					refused++
				}
			}
			if (refused == 0) != f.Tolerant {
				t.Errorf("the server refuses %d values with two members", refused)
			}
		})
	}
}

func TestEveryMemberHasAFixture(t *testing.T) {
	choices := map[string][]cases.Document{}
	for name, f := range loadUnionFixtures(t) {
		typ := overlayFor(name).typ
		choices[typ.PkgPath()+"."+typ.Name()] = append(choices[typ.PkgPath()+"."+typ.Name()], f.Choices...)
	}
	for _, alias := range must(rules.Unions())(t).Aliases {
		if alias.Type == "Mutation" {
			continue // no server before 1.36 has it in v1
		}
		for _, rule := range alias.Rules {
			members, _ := rule.Members()
			for _, member := range members {
				if !slices.ContainsFunc(choices[alias.PkgPath+"."+alias.Type], func(choice cases.Document) bool { return choice[member] != nil }) {
					t.Errorf("%s has no choice with %s", alias.Type, member)
				}
			}
		}
	}
}
