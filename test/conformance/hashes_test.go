package conformance

import (
	"encoding/json"
	"os"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/test/internal/apiserver"
	"github.com/reconcilegen/reconcile-gen/test/internal/laws"
	"github.com/reconcilegen/reconcile-gen/zz_generated_examples/builtin"
	"github.com/reconcilegen/reconcile-gen/zz_generated_examples/rare"
)

// tracker is a kind's Changes and HashSpec.
type tracker struct {
	hash  func(obj client.Object) string
	check func(t *testing.T, k kind, fixtures []client.Object)
}

func trackerOf[T, S, H any](changes func(live, desired *T) S, hash H) tracker {
	typed := laws.Tracker[T]{Changes: laws.ChangesOf(changes), Hashes: map[string]any{"": hash}}
	object := func(x *T) client.Object { return any(x).(client.Object) }
	return tracker{
		hash: func(obj client.Object) string { return typed.Hash("", any(obj).(*T)) },
		check: func(t *testing.T, k kind, fixtures []client.Object) {
			typed.Equal = func(live, desired *T) bool { return k.equal(object(live), object(desired)) }
			typed.Diff = func(live, desired *T) []string { return k.diff(object(live), object(desired)) }
			opts := laws.Options[T]{Rounds: 60}
			for _, obj := range fixtures {
				opts.Fixtures = append(opts.Fixtures, any(obj).(*T))
			}
			typed.CheckTracking(t, opts)
		},
	}
}

var trackers = map[string]tracker{
	"Deployment":                       trackerOf(builtin.DeploymentChanges, builtin.DeploymentHashSpec),
	"StatefulSet":                      trackerOf(builtin.StatefulSetChanges, builtin.StatefulSetHashSpec),
	"DaemonSet":                        trackerOf(builtin.DaemonSetChanges, builtin.DaemonSetHashSpec),
	"Job":                              trackerOf(builtin.JobChanges, builtin.JobHashSpec),
	"CronJob":                          trackerOf(builtin.CronJobChanges, builtin.CronJobHashSpec),
	"Pod":                              trackerOf(builtin.PodChanges, builtin.PodHashSpec),
	"Service":                          trackerOf(builtin.ServiceChanges, builtin.ServiceHashSpec),
	"ConfigMap":                        trackerOf(builtin.ConfigMapChanges, builtin.ConfigMapHashSpec),
	"Secret":                           trackerOf(builtin.SecretChanges, builtin.SecretHashSpec),
	"ServiceAccount":                   trackerOf(builtin.ServiceAccountChanges, builtin.ServiceAccountHashSpec),
	"PersistentVolumeClaim":            trackerOf(builtin.PersistentVolumeClaimChanges, builtin.PersistentVolumeClaimHashSpec),
	"Namespace":                        trackerOf(builtin.NamespaceChanges, builtin.NamespaceHashSpec),
	"ResourceQuota":                    trackerOf(builtin.ResourceQuotaChanges, builtin.ResourceQuotaHashSpec),
	"LimitRange":                       trackerOf(builtin.LimitRangeChanges, builtin.LimitRangeHashSpec),
	"Ingress":                          trackerOf(builtin.IngressChanges, builtin.IngressHashSpec),
	"IngressClass":                     trackerOf(builtin.IngressClassChanges, builtin.IngressClassHashSpec),
	"NetworkPolicy":                    trackerOf(builtin.NetworkPolicyChanges, builtin.NetworkPolicyHashSpec),
	"EndpointSlice":                    trackerOf(builtin.EndpointSliceChanges, builtin.EndpointSliceHashSpec),
	"Role":                             trackerOf(builtin.RoleChanges, builtin.RoleHashSpec),
	"ClusterRole":                      trackerOf(builtin.ClusterRoleChanges, builtin.ClusterRoleHashSpec),
	"RoleBinding":                      trackerOf(builtin.RoleBindingChanges, builtin.RoleBindingHashSpec),
	"ClusterRoleBinding":               trackerOf(builtin.ClusterRoleBindingChanges, builtin.ClusterRoleBindingHashSpec),
	"HorizontalPodAutoscaler":          trackerOf(builtin.HorizontalPodAutoscalerChanges, builtin.HorizontalPodAutoscalerHashSpec),
	"PodDisruptionBudget":              trackerOf(builtin.PodDisruptionBudgetChanges, builtin.PodDisruptionBudgetHashSpec),
	"MutatingWebhookConfiguration":     trackerOf(builtin.MutatingWebhookConfigurationChanges, builtin.MutatingWebhookConfigurationHashSpec),
	"ValidatingWebhookConfiguration":   trackerOf(builtin.ValidatingWebhookConfigurationChanges, builtin.ValidatingWebhookConfigurationHashSpec),
	"ValidatingAdmissionPolicy":        trackerOf(builtin.ValidatingAdmissionPolicyChanges, builtin.ValidatingAdmissionPolicyHashSpec),
	"ValidatingAdmissionPolicyBinding": trackerOf(builtin.ValidatingAdmissionPolicyBindingChanges, builtin.ValidatingAdmissionPolicyBindingHashSpec),
	"StorageClass":                     trackerOf(builtin.StorageClassChanges, builtin.StorageClassHashSpec),
	"CSIDriver":                        trackerOf(builtin.CSIDriverChanges, builtin.CSIDriverHashSpec),
	"PriorityClass":                    trackerOf(builtin.PriorityClassChanges, builtin.PriorityClassHashSpec),
	"CustomResourceDefinition":         trackerOf(builtin.CustomResourceDefinitionChanges, builtin.CustomResourceDefinitionHashSpec),
	"APIService":                       trackerOf(builtin.APIServiceChanges, builtin.APIServiceHashSpec),
	"PersistentVolume":                 trackerOf(rare.PersistentVolumeChanges, rare.PersistentVolumeHashSpec),
	"PodTemplate":                      trackerOf(rare.PodTemplateChanges, rare.PodTemplateHashSpec),
	"ReplicationController":            trackerOf(rare.ReplicationControllerChanges, rare.ReplicationControllerHashSpec),
	"Endpoints":                        trackerOf(rare.EndpointsChanges, rare.EndpointsHashSpec),
	"Node":                             trackerOf(rare.NodeChanges, rare.NodeHashSpec),
	"CoreEvent":                        trackerOf(rare.CoreEventChanges, rare.CoreEventHashSpec),
	"Event":                            trackerOf(rare.EventChanges, rare.EventHashSpec),
	"ReplicaSet":                       trackerOf(rare.ReplicaSetChanges, rare.ReplicaSetHashSpec),
	"ControllerRevision":               trackerOf(rare.ControllerRevisionChanges, rare.ControllerRevisionHashSpec),
	"HorizontalPodAutoscalerV1":        trackerOf(rare.HorizontalPodAutoscalerV1Changes, rare.HorizontalPodAutoscalerV1HashSpec),
	"CertificateSigningRequest":        trackerOf(rare.CertificateSigningRequestChanges, rare.CertificateSigningRequestHashSpec),
	"Lease":                            trackerOf(rare.LeaseChanges, rare.LeaseHashSpec),
	"FlowSchema":                       trackerOf(rare.FlowSchemaChanges, rare.FlowSchemaHashSpec),
	"PriorityLevelConfiguration":       trackerOf(rare.PriorityLevelConfigurationChanges, rare.PriorityLevelConfigurationHashSpec),
	"IPAddress":                        trackerOf(rare.IPAddressChanges, rare.IPAddressHashSpec),
	"ServiceCIDR":                      trackerOf(rare.ServiceCIDRChanges, rare.ServiceCIDRHashSpec),
	"RuntimeClass":                     trackerOf(rare.RuntimeClassChanges, rare.RuntimeClassHashSpec),
	"DeviceClass":                      trackerOf(rare.DeviceClassChanges, rare.DeviceClassHashSpec),
	"ResourceClaim":                    trackerOf(rare.ResourceClaimChanges, rare.ResourceClaimHashSpec),
	"ResourceClaimTemplate":            trackerOf(rare.ResourceClaimTemplateChanges, rare.ResourceClaimTemplateHashSpec),
	"ResourceSlice":                    trackerOf(rare.ResourceSliceChanges, rare.ResourceSliceHashSpec),
	"CSINode":                          trackerOf(rare.CSINodeChanges, rare.CSINodeHashSpec),
	"CSIStorageCapacity":               trackerOf(rare.CSIStorageCapacityChanges, rare.CSIStorageCapacityHashSpec),
	"VolumeAttachment":                 trackerOf(rare.VolumeAttachmentChanges, rare.VolumeAttachmentHashSpec),
	"VolumeAttributesClass":            trackerOf(rare.VolumeAttributesClassChanges, rare.VolumeAttributesClassHashSpec),
	"MutatingAdmissionPolicy":          trackerOf(rare.MutatingAdmissionPolicyChanges, rare.MutatingAdmissionPolicyHashSpec),
	"MutatingAdmissionPolicyBinding":   trackerOf(rare.MutatingAdmissionPolicyBindingChanges, rare.MutatingAdmissionPolicyBindingHashSpec),
	"ClusterTrustBundle":               trackerOf(rare.ClusterTrustBundleChanges, rare.ClusterTrustBundleHashSpec),
	"PodCertificateRequest":            trackerOf(rare.PodCertificateRequestChanges, rare.PodCertificateRequestHashSpec),
	"DeviceTaintRule":                  trackerOf(rare.DeviceTaintRuleChanges, rare.DeviceTaintRuleHashSpec),
	"StorageVersionMigration":          trackerOf(rare.StorageVersionMigrationChanges, rare.StorageVersionMigrationHashSpec),
}

func TestChangesAndHashes(t *testing.T) {
	fixtures, scheme := loadFixtures(t), must(apiserver.NewScheme())(t)
	for _, k := range kinds {
		var objects []client.Object
		for _, f := range fixtures {
			if f.kindName() == k.alias {
				objects = append(objects, must(f.Object.Object(scheme))(t))
			}
		}
		t.Run(k.alias, func(t *testing.T) { trackers[k.alias].check(t, k, objects) })
	}
}

// hashedObject is what test/hashes/testdata/compare reads.
type hashedObject struct {
	Name, Kind, Hash string
	Object           client.Object
}

// TestServerLeavesTheHashAlone compares the hash of what is sent with that of what is stored. Where the server assigns
// a value, such as a cluster IP, the sent object is given that first. MergeInto writes no default, so those must not count.
// If HASHES_FILE names a file, the objects and their hashes are written there, for hack/test-matrix.sh.
func TestServerLeavesTheHashAlone(t *testing.T) {
	var asSent, assigned int
	var hashed []hashedObject
	eachFixture(t, func(t *testing.T, s *stage) {
		sent := s.object(t, s.Object)
		stored := s.create(t, sent)
		s.remove(t, stored)
		hash := trackers[s.kindName()].hash
		hashed = append(hashed,
			hashedObject{t.Name() + " as sent", s.kindName(), hash(sent), clone(sent)},
			hashedObject{t.Name() + " as stored", s.kindName(), hash(stored), stored})
		if hash(sent) == hash(stored) {
			asSent++
			return
		}
		assigned++
		if !s.equal(stored, sent) || !s.merge(sent, stored) || hash(sent) != hash(stored) {
			t.Errorf("the hashes differ, and the objects in %q", s.diff(stored, sent))
		}
	})
	if t.Logf("%d fixtures have the same hash as they are sent, and %d with what the server assigned", asSent, assigned); asSent < 2*assigned {
		t.Error("that is too few")
	}
	if file := os.Getenv("HASHES_FILE"); file != "" {
		check(t, os.WriteFile(file, must(json.Marshal(hashed))(t), 0o600))
	}
}
