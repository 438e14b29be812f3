package conformance

import (
	"context"
	"maps"
	"os"
	"reflect"
	"slices"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/test/conformance/overrides"
	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

// strictKinds have their kept fields switched off.
var strictKinds = []kind{
	kindOf(overrides.StrictDeploymentEqualSpec, overrides.StrictDeploymentMergeInto,
		overrides.StrictDeploymentDiffSpec, overrides.StrictDeploymentValidateUpdate),
	kindOf(overrides.StrictJobEqualSpec, overrides.StrictJobMergeInto,
		overrides.StrictJobDiffSpec, overrides.StrictJobValidateUpdate),
	kindOf(overrides.StrictPodEqualSpec, overrides.StrictPodMergeInto,
		overrides.StrictPodDiffSpec, overrides.StrictPodValidateUpdate),
	kindOf(overrides.StrictServiceEqualSpec, overrides.StrictServiceMergeInto,
		overrides.StrictServiceDiffSpec, overrides.StrictServiceValidateUpdate),
	kindOf(overrides.StrictSecretEqualSpec, overrides.StrictSecretMergeInto,
		overrides.StrictSecretDiffSpec, overrides.StrictSecretValidateUpdate),
	kindOf(overrides.StrictServiceAccountEqualSpec, overrides.StrictServiceAccountMergeInto,
		overrides.StrictServiceAccountDiffSpec, overrides.StrictServiceAccountValidateUpdate),
	kindOf(overrides.StrictClaimEqualSpec, overrides.StrictClaimMergeInto,
		overrides.StrictClaimDiffSpec, overrides.StrictClaimValidateUpdate),
	kindOf(overrides.StrictIngressEqualSpec, overrides.StrictIngressMergeInto,
		overrides.StrictIngressDiffSpec, overrides.StrictIngressValidateUpdate),
	kindOf(overrides.StrictClusterRoleEqualSpec, overrides.StrictClusterRoleMergeInto,
		overrides.StrictClusterRoleDiffSpec, overrides.StrictClusterRoleValidateUpdate),
	kindOf(overrides.StrictWebhooksEqualSpec, overrides.StrictWebhooksMergeInto,
		overrides.StrictWebhooksDiffSpec, overrides.StrictWebhooksValidateUpdate),
	kindOf(overrides.StrictCRDEqualSpec, overrides.StrictCRDMergeInto,
		overrides.StrictCRDDiffSpec, overrides.StrictCRDValidateUpdate),
	kindOf(overrides.StrictAPIServiceEqualSpec, overrides.StrictAPIServiceMergeInto,
		overrides.StrictAPIServiceDiffSpec, overrides.StrictAPIServiceValidateUpdate),
}

// sharedKinds leave more fields to others.
var sharedKinds = map[string]kind{
	"SharedDeployment": kindOf(overrides.SharedDeploymentEqualSpec, overrides.SharedDeploymentMergeInto,
		overrides.SharedDeploymentDiffSpec, overrides.SharedDeploymentValidateUpdate),
	"SharedService": kindOf(overrides.SharedServiceEqualSpec, overrides.SharedServiceMergeInto,
		overrides.SharedServiceDiffSpec, overrides.SharedServiceValidateUpdate),
	"SharedSecret": kindOf(overrides.SharedSecretEqualSpec, overrides.SharedSecretMergeInto,
		overrides.SharedSecretDiffSpec, overrides.SharedSecretValidateUpdate),
	"SeededSecret": kindOf(overrides.SeededSecretEqualSpec, overrides.SeededSecretMergeInto,
		overrides.SeededSecretDiffSpec, overrides.SeededSecretValidateUpdate),
}

// TestKeptFieldsCanBeSwitchedOff takes one field out of a stored object to make desired. The plain alias
// must keep the field, and the alias with preserve=false must remove it.
func TestKeptFieldsCanBeSwitchedOff(t *testing.T) {
	const bundle = "/spec/conversion/webhook/clientConfig/caBundle"
	tests := map[string]struct {
		with     cases.Edits // of the stored object
		pointers []string
	}{
		"Deployment/rich": {pointers: []string{
			"/metadata/labels/team", "/spec/replicas", "/spec/template/metadata/labels/tier",
			"/spec/template/metadata/annotations",
		}},
		"Job/minimal": {pointers: []string{"/spec/selector", "/spec/template/metadata/labels"}},
		"Pod/minimal": {
			cases.Edits{"/spec/nodeName": "node"},
			[]string{
				"/spec/nodeName", "/spec/priority", "/spec/preemptionPolicy", "/spec/volumes", "/spec/tolerations",
				"/spec/containers/0/volumeMounts", "/spec/serviceAccountName",
			},
		},
		"Pod/admitted": {pointers: []string{
			"/spec/priorityClassName", "/spec/imagePullSecrets", "/spec/nodeSelector/sandbox", "/spec/overhead",
			"/spec/tolerations", "/spec/containers/0/resources/limits/cpu", "/spec/containers/0/resources/requests/cpu",
		}},
		"Service/rich": {pointers: []string{
			"/spec/clusterIP", "/spec/clusterIPs", "/spec/ipFamilies", "/spec/ipFamilyPolicy", "/spec/ports/1/nodePort",
			"/spec/healthCheckNodePort", "/spec/loadBalancerClass",
		}},
		"Secret/rich":                         {cases.Edits{"/type": "kubernetes.io/service-account-token"}, []string{"/data"}},
		"ServiceAccount/rich":                 {pointers: []string{"/imagePullSecrets", "/secrets"}},
		"PersistentVolumeClaim/rich":          {pointers: []string{"/spec/volumeName", "/spec/storageClassName"}},
		"Ingress/rich":                        {pointers: []string{"/spec/ingressClassName"}},
		"ClusterRole/aggregated":              {pointers: []string{"/rules"}},
		"ValidatingWebhookConfiguration/rich": {pointers: []string{"/webhooks/1/clientConfig/caBundle"}},
		"CustomResourceDefinition/rich":       {cases.Edits{bundle: "YQ=="}, []string{bundle}},
		"APIService/rich":                     {pointers: []string{"/spec/caBundle"}},
	}
	fixtures := loadFixtures(t)
	for _, name := range slices.Sorted(maps.Keys(tests)) {
		t.Run(name, func(t *testing.T) {
			s := newStage(t, fixtures[slices.IndexFunc(fixtures, func(f fixture) bool { return f.kindName()+"/"+f.Name == name })])
			strict := strictKinds[slices.IndexFunc(strictKinds, func(k kind) bool { return k.goType == s.goType })]
			created := s.create(t, s.object(t, s.Object))
			s.remove(t, created)
			identity := cases.Edits{"/apiVersion": s.Object["apiVersion"], "/kind": s.Object["kind"], "/spec/serviceAccount": nil}
			stored := must(tests[name].with.Apply(must(identity.Apply(must(cases.DocumentOf(created))(t)))(t)))(t)

			for _, pointer := range tests[name].pointers {
				desired := s.object(t, must(cases.Edits{pointer: nil}.Apply(stored))(t))
				merged := func(k kind) cases.Value {
					live := s.object(t, stored)
					k.merge(live, desired)
					return must(cases.DocumentOf(live))(t).Get(pointer)
				}
				if was, is := stored.Get(pointer), merged(s.kind); was == nil || !reflect.DeepEqual(was, is) {
					t.Errorf("%s was %v and is %v, want it set and kept", pointer, was, is)
				}
				if is := merged(strict); is != nil {
					t.Errorf("%s is still %v with preserve=false", pointer, is)
				}
			}
		})
	}
}

func TestMarkersCombineWithTheRules(t *testing.T) {
	for _, c := range must(cases.Parse(must(os.ReadFile("testdata/override-cases.yaml"))(t)))(t) {
		runner := cases.Runner{Server: stockServer(t), New: func(through client.Client) cases.Reconcile {
			return func(ctx context.Context, desired client.Object) error {
				return sharedKinds[c.Name].reconcile(ctx, through, desired)
			}
		}}
		runner.Test(t, []cases.Case{c})
	}
}

func TestLawsHoldWithOverrides(t *testing.T) {
	objects := lawFixtures(t)
	for _, k := range strictKinds {
		t.Run("Strict"+k.goType.Name(), func(t *testing.T) { k.checkLaws(t, objects(t, k)) })
	}
	for _, name := range slices.Sorted(maps.Keys(sharedKinds)) {
		t.Run(name, func(t *testing.T) { sharedKinds[name].checkLaws(t, objects(t, sharedKinds[name])) })
	}
}
