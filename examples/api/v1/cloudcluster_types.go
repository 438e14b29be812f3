package v1

import (
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +reconcile:generate
// +reconcile:changes
// +reconcile:hash
// +reconcile:policy
// +reconcile:mutable(path: "spec.network", when: "pinsNetwork")

// CloudCluster has the update rules that real infrastructure providers write by hand.
type CloudCluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   CloudClusterSpec   `json:"spec"`
	Status CloudClusterStatus `json:"status,omitzero"`
}

// CloudClusterSpec is the desired state of a CloudCluster. A field without a marker is immutable.
type CloudClusterSpec struct {
	Region string `json:"region"`

	// +reconcile:mutable
	Credentials SecretReference `json:"credentials"`

	// +reconcile:mutable
	// +reconcile:unordered
	AvailabilityZones []string `json:"availabilityZones,omitempty"`

	// Bastion must be disabled before it is removed.
	// +reconcile:mutable
	// +reconcile:noUnset(when: "bastionWasEnabled", message: "cannot be removed before disabling it")
	Bastion *Bastion `json:"bastion,omitempty"`

	// SecurityGroups may be added. Of those that exist, only the rules may change.
	// +reconcile:listKey=name
	// +reconcile:noRemoveItem
	// +reconcile:immutable("[*]")
	// +kubebuilder:validation:MaxItems=100
	SecurityGroups []SecurityGroup `json:"securityGroups,omitempty"`

	// +reconcile:listKey=cidr
	// +reconcile:onChange("[*].dnsNameservers")=Update
	// +kubebuilder:validation:MaxItems=500
	Subnets []Subnet `json:"subnets,omitempty"`

	// LoadBalancer cannot be added or removed later.
	LoadBalancer *LoadBalancer `json:"loadBalancer,omitempty"`

	// Endpoint is filled in by the controller, unless it is given.
	// +reconcile:preserve
	// +reconcile:mutable(when: "hostWasUnset")
	Endpoint Endpoint `json:"endpoint,omitzero"`

	DisableFloatingIPs bool `json:"disableFloatingIPs,omitempty"`

	// +reconcile:setOnce(when: "floatingIPsWereOff")
	FixedIP string `json:"fixedIP,omitempty"`

	// Network may be pinned to the ID that its name resolved to. The marker stands on CloudCluster,
	// where its condition can read the status.
	Network Network `json:"network,omitzero"`

	// +reconcile:growOnly
	DiskSize resource.Quantity `json:"diskSize"`

	ControlPlane Machine `json:"controlPlane"`

	// +reconcile:mutable
	Workers Machine `json:"workers"`

	// +reconcile:mutable("network.tags")
	Gateway *Machine `json:"gateway,omitempty"`

	// MTU is defaulted by the schema.
	// +kubebuilder:default=1500
	MTU int32 `json:"mtu,omitempty"`

	// DNSDomain is defaulted by a webhook, so older objects are stored without it.
	// +reconcile:default(func: "DefaultDNSDomain")
	DNSDomain string `json:"dnsDomain,omitempty"`
}

// SecretReference names a key of a Secret.
type SecretReference struct {
	Name string `json:"name"`
	Key  string `json:"key,omitempty"`
}

// Bastion is a host for logging in to the cluster.
type Bastion struct {
	Enabled bool   `json:"enabled,omitempty"`
	Flavor  string `json:"flavor,omitempty"`
}

// SecurityGroup is a named set of firewall rules.
type SecurityGroup struct {
	Name     string `json:"name"`
	Stateful bool   `json:"stateful,omitempty"`

	// +reconcile:mutable
	Ingress []FirewallRule `json:"ingress,omitempty"`

	// +reconcile:mutable
	Egress []FirewallRule `json:"egress,omitempty"`
}

// FirewallRule admits traffic.
type FirewallRule struct {
	Port int32  `json:"port"`
	CIDR string `json:"cidr,omitempty"`
}

// LoadBalancer stands before the control plane.
type LoadBalancer struct {
	Provider string `json:"provider,omitempty"`

	// +reconcile:mutable
	// +reconcile:unordered
	AllowedCIDRs []string `json:"allowedCIDRs,omitempty"`
}

// Endpoint is the address of the control plane.
type Endpoint struct {
	Host string `json:"host,omitempty"`
	Port int32  `json:"port,omitempty"`
}

// Network finds a network by its ID or its name.
type Network struct {
	ID   string `json:"id,omitempty"`
	Name string `json:"name,omitempty"`
}

// Machine describes a kind of server.
type Machine struct {
	// +reconcile:onChange=Replace
	Flavor string `json:"flavor"`
	// +reconcile:onChange=Replace
	Image   string         `json:"image,omitempty"`
	Network MachineNetwork `json:"network,omitzero"`
}

// MachineNetwork attaches a machine to a subnet.
type MachineNetwork struct {
	Subnet string   `json:"subnet,omitempty"`
	Tags   []string `json:"tags,omitempty"`
}

// CloudClusterStatus is the observed state of a CloudCluster.
type CloudClusterStatus struct {
	// NetworkID is what spec.network resolved to.
	NetworkID string `json:"networkID,omitempty"`
}

// +kubebuilder:object:root=true

// CloudClusterList is a list of CloudClusters.
type CloudClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []CloudCluster `json:"items"`
}
