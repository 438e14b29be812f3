package v1

// bastionWasEnabled reports whether the bastion is enabled.
func bastionWasEnabled(oldSpec, _ *CloudClusterSpec) bool {
	return oldSpec.Bastion != nil && oldSpec.Bastion.Enabled
}

// hostWasUnset reports whether the endpoint has no host yet.
func hostWasUnset(oldSpec, _ *CloudClusterSpec) bool { return oldSpec.Endpoint.Host == "" }

// floatingIPsWereOff reports whether floating IPs are disabled.
func floatingIPsWereOff(oldSpec, _ *CloudClusterSpec) bool { return oldSpec.DisableFloatingIPs }

// pinsNetwork reports whether the update names the network that is already in use, by its ID alone.
func pinsNetwork(oldObj, newObj *CloudCluster) bool {
	return oldObj.Status.NetworkID != "" && newObj.Spec.Network == Network{ID: oldObj.Status.NetworkID}
}

// DefaultDNSDomain is the domain of a cluster that names none.
func DefaultDNSDomain(spec *CloudClusterSpec) string {
	if spec.DisableFloatingIPs {
		return "internal.example.com"
	}
	return "public.example.com"
}
