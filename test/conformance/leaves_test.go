package conformance

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	storagev1 "k8s.io/api/storage/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"
	apiregistrationv1 "k8s.io/kube-aggregator/pkg/apis/apiregistration/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/test/internal/laws"
)

// TestEveryLeaf changes and removes every field of every kind, also those that no fixture or server has.
// Each must be noticed, but for the exceptions below.
func TestEveryLeaf(t *testing.T) {
	for _, k := range kinds {
		t.Run(k.alias, func(t *testing.T) {
			found := false
			for _, c := range slices.Concat(leafCases, rareLeafCases) {
				if c.goType == k.goType {
					found = true
					c.run(t, k)
				}
			}
			if !found {
				t.Error("leafCases lacks this kind")
			}
		})
	}
}

type leafCase struct {
	goType reflect.Type
	run    func(*testing.T, kind)
}

// leaves returns the case for a filled object, which prepare adjusts if it is not nil.
func leaves[T any, P interface {
	*T
	client.Object
}](want exceptedLeaves, prepare func(*T)) leafCase {
	return leafCase{reflect.TypeFor[T](), func(t *testing.T, k kind) {
		laws.Subject[T]{
			Equal:    func(a, b *T) bool { return k.equal(P(a), P(b)) },
			Merge:    func(a, b *T) bool { return k.merge(P(a), P(b)) },
			Diff:     func(a, b *T) []string { return k.diff(P(a), P(b)) },
			Validate: func(a, b *T) field.ErrorList { return k.validate(P(a), P(b)) },
		}.EveryLeaf(t, laws.Leaves[T]{
			Ignored:  strings.Fields(want.ignored),
			Kept:     strings.Fields(want.kept),
			Mutable:  slices.Concat(laws.Paths{""}, opposite(strings.Fields(want.frozen))),
			Mirrored: strings.Fields(want.mirrored),
			Prepare:  prepare,
		})
	}}
}

// exceptedLeaves has laws.Paths, separated by spaces.
type exceptedLeaves struct{ ignored, kept, frozen, mirrored string }

func opposite(paths laws.Paths) (flipped laws.Paths) {
	for _, path := range paths {
		flipped = append(flipped, strings.TrimPrefix("!"+path, "!!"))
	}
	return flipped
}

// under puts a prefix before each of some paths.
func under(prefix, paths string) (prefixed string) {
	for path := range strings.FieldsSeq(paths) {
		prefixed += " " + prefix + path
	}
	return prefixed + " "
}

func templateMetadata(template string) string {
	return under(template+".metadata.", "labels annotations")
}

// withOneMemberOfEachUnion is for a preserved container, in which the other members would displace one that is cleared.
func withOneMemberOfEachUnion(c *corev1.EphemeralContainer) {
	c.Env[0].ValueFrom, c.VolumeMounts[0].SubPathExpr = nil, ""
	for _, probe := range []*corev1.Probe{c.LivenessProbe, c.ReadinessProbe, c.StartupProbe} {
		probe.ProbeHandler = corev1.ProbeHandler{HTTPGet: probe.HTTPGet}
	}
	for _, hook := range []*corev1.LifecycleHandler{c.Lifecycle.PostStart, c.Lifecycle.PreStop} {
		*hook = corev1.LifecycleHandler{HTTPGet: hook.HTTPGet}
	}
	c.SecurityContext.SeccompProfile.Type, c.SecurityContext.AppArmorProfile.Type = corev1.SeccompProfileTypeLocalhost, corev1.AppArmorProfileTypeLocalhost
}

// withoutOldSpelling clears serviceAccount, which would stand in for a removed serviceAccountName.
func withoutOldSpelling(spec *corev1.PodSpec) { spec.DeprecatedServiceAccount = "" }

// These are frozen by upstream's tags.
const jobScheduling = "scheduling.schedulingConstraints scheduling.resourceClaims"

var leafCases = []leafCase{
	leaves(exceptedLeaves{kept: "spec.replicas" + templateMetadata("spec.template"), frozen: "spec.selector"},
		func(d *appsv1.Deployment) { withoutOldSpelling(&d.Spec.Template.Spec) }),
	leaves(exceptedLeaves{
		ignored: under("spec.volumeClaimTemplates[*].", "apiVersion kind"),
		kept:    "spec.replicas" + templateMetadata("spec.template"),
		frozen: under("spec.", "selector serviceName podManagementPolicy volumeClaimTemplates") +
			under("!spec.volumeClaimTemplates[*].", "apiVersion kind"),
	}, func(s *appsv1.StatefulSet) { withoutOldSpelling(&s.Spec.Template.Spec) }),
	leaves[appsv1.DaemonSet](exceptedLeaves{
		// With both spellings set, the new one wins, and the old one stands in when that is removed.
		ignored: "spec.template.spec.serviceAccount",
		kept:    "spec.template.spec.serviceAccountName" + templateMetadata("spec.template"),
		frozen:  "spec.selector",
	}, nil),
	leaves(exceptedLeaves{
		kept: "spec.selector" + under("!spec.selector.", "matchLabels matchExpressions") + templateMetadata("spec.template"),
		frozen: under("spec.", "completions completionMode podFailurePolicy successPolicy backoffLimitPerIndex managedBy") +
			under("spec.", "selector template "+jobScheduling),
	}, func(j *batchv1.Job) { withoutOldSpelling(&j.Spec.Template.Spec) }),
	leaves(exceptedLeaves{
		kept:   templateMetadata("spec.jobTemplate.spec.template"),
		frozen: under("spec.jobTemplate.spec.", jobScheduling),
	}, func(c *batchv1.CronJob) { withoutOldSpelling(&c.Spec.JobTemplate.Spec.Template.Spec) }),
	leaves(exceptedLeaves{
		kept: under("spec.", "nodeName priority priorityClassName preemptionPolicy ephemeralContainers imagePullSecrets") +
			under("!spec.", "imagePullSecrets[*]") +
			// Preserve stops at keys, and at items that have none.
			under("!spec.ephemeralContainers[*].", `name ports[*].containerPort ports[*].protocol env[*].name envFrom[*]
				resources.claims[*].name resizePolicy[*] restartPolicyRules[*] volumeMounts[*].mountPath volumeDevices[*].devicePath
				lifecycle.postStart.httpGet.httpHeaders[*] lifecycle.preStop.httpGet.httpHeaders[*] livenessProbe.httpGet.httpHeaders[*]
				readinessProbe.httpGet.httpHeaders[*] startupProbe.httpGet.httpHeaders[*]`),
		frozen: "spec" + under("!spec.", "containers[*].image initContainers[*].image tolerations[*].tolerationSeconds") +
			"!spec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution", // while it has a scheduling gate
	}, func(p *corev1.Pod) {
		withoutOldSpelling(&p.Spec)
		withOneMemberOfEachUnion(&p.Spec.EphemeralContainers[0])
		p.Spec.HostNetwork, p.Spec.RuntimeClassName, p.Spec.EnableServiceLinks = false, nil, new(false)
		for _, r := range []*corev1.ResourceRequirements{&p.Spec.Containers[0].Resources, &p.Spec.InitContainers[0].Resources, p.Spec.Resources} {
			r.Limits["a"] = resource.MustParse("5Gi") // else it would stand in for a removed request
		}
		// Nor must the containers' total.
		p.Spec.Resources.Requests["a"], p.Spec.Resources.Limits["a"] = resource.MustParse("4Gi"), resource.MustParse("6Gi")
	}),

	leaves[corev1.Service](exceptedLeaves{
		kept:   under("spec.", "clusterIP clusterIPs ipFamilies ipFamilyPolicy"),
		frozen: under("spec.", "clusterIP clusterIPs ipFamilies"),
	}, nil),
	leaves(exceptedLeaves{
		kept: under("spec.", `clusterIP clusterIPs ipFamilies ipFamilyPolicy ports[*].nodePort healthCheckNodePort loadBalancerClass`) +
			"spec.allocateLoadBalancerNodePorts", // true is its default
		frozen: under("spec.", "clusterIP clusterIPs ipFamilies healthCheckNodePort loadBalancerClass"),
	}, func(s *corev1.Service) {
		s.Spec.Type, s.Spec.ExternalTrafficPolicy = corev1.ServiceTypeLoadBalancer, corev1.ServiceExternalTrafficPolicyLocal
	}),
	leaves[corev1.ConfigMap](exceptedLeaves{frozen: "data binaryData immutable"}, nil),
	leaves(exceptedLeaves{}, func(c *corev1.ConfigMap) { c.Immutable = new(false) }),
	leaves(exceptedLeaves{frozen: "type data immutable"}, func(s *corev1.Secret) { s.StringData = nil }),
	leaves(exceptedLeaves{frozen: "type"}, func(s *corev1.Secret) { s.Data, s.Immutable = nil, new(false) }),
	leaves[corev1.ServiceAccount](exceptedLeaves{
		ignored: under("secrets[*].", "apiVersion kind namespace uid resourceVersion fieldPath"),
		kept:    "secrets !secrets[*].name imagePullSecrets !imagePullSecrets[*].name",
	}, nil),
	leaves[corev1.PersistentVolumeClaim](exceptedLeaves{
		kept: "spec.volumeName spec.storageClassName", frozen: "spec", mirrored: "spec.dataSourceRef",
	}, nil),
	leaves[corev1.Namespace](exceptedLeaves{ignored: "spec.finalizers"}, nil),
	leaves[corev1.ResourceQuota](exceptedLeaves{frozen: "spec.scopes"}, nil),
	leaves[corev1.LimitRange](exceptedLeaves{}, nil),

	leaves[networkingv1.Ingress](exceptedLeaves{kept: "spec.ingressClassName"}, nil),
	leaves[networkingv1.IngressClass](exceptedLeaves{frozen: "spec.controller"}, nil),
	leaves[networkingv1.NetworkPolicy](exceptedLeaves{}, nil),
	leaves[discoveryv1.EndpointSlice](exceptedLeaves{ignored: "endpoints[*].deprecatedTopology", frozen: "addressType"}, nil),

	leaves[rbacv1.Role](exceptedLeaves{}, nil),
	leaves[rbacv1.ClusterRole](exceptedLeaves{kept: "rules !rules[*]"}, nil),
	leaves(exceptedLeaves{}, func(r *rbacv1.ClusterRole) { r.AggregationRule = nil }),
	leaves[rbacv1.RoleBinding](exceptedLeaves{frozen: "roleRef"}, nil),
	leaves[rbacv1.ClusterRoleBinding](exceptedLeaves{frozen: "roleRef"}, nil),

	leaves[autoscalingv2.HorizontalPodAutoscaler](exceptedLeaves{}, nil),
	leaves[policyv1.PodDisruptionBudget](exceptedLeaves{}, nil),
	leaves[admissionv1.MutatingWebhookConfiguration](exceptedLeaves{kept: "webhooks[*].clientConfig.caBundle"}, nil),
	leaves[admissionv1.ValidatingWebhookConfiguration](exceptedLeaves{kept: "webhooks[*].clientConfig.caBundle"}, nil),
	leaves[admissionv1.ValidatingAdmissionPolicy](exceptedLeaves{}, nil),
	leaves[admissionv1.ValidatingAdmissionPolicyBinding](exceptedLeaves{}, nil),
	leaves[storagev1.StorageClass](exceptedLeaves{frozen: "provisioner parameters reclaimPolicy volumeBindingMode"}, nil),
	leaves(exceptedLeaves{frozen: "spec.attachRequired spec.volumeLifecycleModes"},
		func(d *storagev1.CSIDriver) { d.Spec.AttachRequired = new(false) }),
	leaves[schedulingv1.PriorityClass](exceptedLeaves{frozen: "value preemptionPolicy"}, nil),
	leaves(exceptedLeaves{
		kept:   "spec.conversion.webhook.clientConfig.caBundle",
		frozen: under("spec.", "group names.plural versions[*].name"),
	}, func(c *apiextensionsv1.CustomResourceDefinition) { c.Spec.Names.Singular = "other" }),
	leaves[apiregistrationv1.APIService](exceptedLeaves{frozen: "spec.group spec.version"}, nil),
	leaves(exceptedLeaves{kept: "spec.caBundle", frozen: "spec.group spec.version"},
		func(s *apiregistrationv1.APIService) { s.Spec.InsecureSkipTLSVerify = false }),
}
