package builtin

import (
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// +reconcile:kind
// +reconcile:default(path: "spec.names.singular", func: "zzSingularName")
// +reconcile:default(path: "spec.names.listKind", func: "zzListKind")
// +reconcile:default("spec.conversion")={"strategy":"None"}
// +reconcile:default("spec.conversion.webhook.clientConfig.service.port")=443
// +reconcile:preserve("spec.conversion.webhook.clientConfig.caBundle")
// +reconcile:listKey("spec.versions")=name
// +reconcile:ordered("spec.versions")
// +reconcile:immutable("spec.group")
// +reconcile:immutable("spec.names.plural")
// +reconcile:immutable(path: "spec.names.kind", when: "zzIsEstablished")
// +reconcile:immutable(path: "spec.scope", when: "zzIsEstablished")
// +reconcile:refuse(path: "spec.versions", when: "zzDropsStoredVersion")=may not lose a version that is in status.storedVersions
// +reconcile:refuse(path: "spec.preserveUnknownFields", when: "zzStopsPruning")=cannot become true
type CustomResourceDefinition = apiextensionsv1.CustomResourceDefinition

// zzSingularName returns the kind in lower case.
func zzSingularName(n *apiextensionsv1.CustomResourceDefinitionNames) string {
	same := len(n.Singular) == len(n.Kind)
	for i := 0; same && i < len(n.Kind); i++ {
		c := n.Kind[i]
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		same = c < 0x80 && n.Singular[i] == c
	}
	if same {
		return n.Singular // saves building the same string
	}
	return strings.ToLower(n.Kind)
}

// zzListKind returns the kind followed by List.
func zzListKind(n *apiextensionsv1.CustomResourceDefinitionNames) string {
	if n.Kind == "" {
		return ""
	}
	if kind, ok := strings.CutSuffix(n.ListKind, "List"); ok && kind == n.Kind {
		return n.ListKind // saves building the same string
	}
	return n.Kind + "List"
}

// zzIsEstablished reports whether the old object has the condition Established.
func zzIsEstablished(oldObj, _ *apiextensionsv1.CustomResourceDefinition) bool {
	return slices.ContainsFunc(oldObj.Status.Conditions, func(c apiextensionsv1.CustomResourceDefinitionCondition) bool {
		return c.Type == apiextensionsv1.Established && c.Status == apiextensionsv1.ConditionTrue
	})
}

// zzDropsStoredVersion reports whether a version in the old status.storedVersions is removed.
func zzDropsStoredVersion(oldObj, newObj *apiextensionsv1.CustomResourceDefinition) bool {
	for _, stored := range oldObj.Status.StoredVersions {
		named := func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return v.Name == stored }
		if slices.ContainsFunc(oldObj.Spec.Versions, named) && !slices.ContainsFunc(newObj.Spec.Versions, named) {
			return true
		}
	}
	return false
}

// zzStopsPruning reports whether it goes from false to true.
func zzStopsPruning(oldObj, newObj *apiextensionsv1.CustomResourceDefinition) bool {
	return !oldObj.Spec.PreserveUnknownFields && newObj.Spec.PreserveUnknownFields
}
