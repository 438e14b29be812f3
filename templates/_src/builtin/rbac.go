package builtin

import rbacv1 "k8s.io/api/rbac/v1"

// +reconcile:kind
type Role = rbacv1.Role

// +reconcile:kind
// +reconcile:preserve(path: "rules", while: "zzIsAggregated")
type ClusterRole = rbacv1.ClusterRole

// zzIsAggregated reports whether the role has an aggregationRule.
func zzIsAggregated(merged, _ *rbacv1.ClusterRole) bool {
	return merged.AggregationRule != nil
}

// +reconcile:kind
// +reconcile:immutable("roleRef")
type RoleBinding = rbacv1.RoleBinding

// +reconcile:kind
// +reconcile:immutable("roleRef")
type ClusterRoleBinding = rbacv1.ClusterRoleBinding

// +reconcile:default("apiGroup")=rbac.authorization.k8s.io
type RoleRef = rbacv1.RoleRef

// +reconcile:default(path: "apiGroup", func: "zzSubjectAPIGroup")
type Subject = rbacv1.Subject

// zzSubjectAPIGroup returns rbac.authorization.k8s.io for a User or a Group.
func zzSubjectAPIGroup(s *rbacv1.Subject) string {
	if s.Kind == rbacv1.UserKind || s.Kind == rbacv1.GroupKind {
		return rbacv1.GroupName
	}
	return ""
}
