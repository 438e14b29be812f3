// Command demo shows the generated functions at work. It needs no cluster.
package main

import (
	"fmt"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"

	infrav1 "github.com/reconcilegen/reconcile-gen/examples/api/v1"
)

func main() {
	reconcileBackend()
	updateCluster()
	updateCloudCluster()
	classifyChanges()
}

func reconcileBackend() {
	desired := &infrav1.Backend{Spec: infrav1.BackendSpec{Host: "a.example.com", Token: "old secret"}}
	live := desired.DeepCopy()
	live.Spec.Port, live.Spec.CABundle = 443, []byte("injected")

	fmt.Println("A Backend whose port was defaulted and whose CA bundle was injected:")
	fmt.Println("  EqualSpec:", desired.EqualSpec(live))

	fmt.Println("Its host and token change:")
	desired.Spec.Host, desired.Spec.Token = "b.example.com", "new secret"
	for _, line := range desired.DiffSpec(live) {
		fmt.Println("  DiffSpec:", line)
	}
	fmt.Println("  MergeInto:", desired.MergeInto(live))
	fmt.Printf("  live has host %s, port %d, CA bundle %q\n", live.Spec.Host, live.Spec.Port, live.Spec.CABundle)
}

func updateCluster() {
	oldObj := &infrav1.Cluster{Spec: infrav1.ClusterSpec{
		Region:  "north",
		Subnets: []infrav1.Subnet{{CIDR: "10.0.0.0/24"}, {CIDR: "10.0.1.0/24"}},
	}}
	newObj := oldObj.DeepCopy()
	newObj.Spec.Subnets = []infrav1.Subnet{{CIDR: "10.0.1.0/24", DNSNameservers: []string{"10.0.0.2"}}, {CIDR: "10.0.0.0/24"}}
	report("A Cluster's subnets change places, and one gets a DNS server:", newObj.ValidateUpdate(oldObj))

	newObj.Spec.Region = "south"
	newObj.Spec.Subnets[1].AllocationPools = []infrav1.AllocationPool{{Start: "10.0.0.10", End: "10.0.0.99"}}
	report("Its region and a subnet's pools change too:", newObj.ValidateUpdate(oldObj))
}

func updateCloudCluster() {
	oldObj := &infrav1.CloudCluster{Spec: infrav1.CloudClusterSpec{
		Bastion:  &infrav1.Bastion{Enabled: true},
		DiskSize: resource.MustParse("2Gi"),
	}}
	newObj := oldObj.DeepCopy()
	newObj.Spec.Bastion, newObj.Spec.DiskSize = nil, resource.MustParse("1024Mi")
	report("A CloudCluster loses its enabled bastion and half its disk:", newObj.ValidateUpdate(oldObj))
}

// classifyChanges compares a spec with what a cloud's API might have returned.
func classifyChanges() {
	actual := &infrav1.CloudCluster{Spec: infrav1.CloudClusterSpec{
		Subnets: []infrav1.Subnet{{CIDR: "10.0.0.0/24"}},
		Workers: infrav1.Machine{Flavor: "small"},
	}}
	act := func(edit string, desired *infrav1.CloudCluster) {
		changes := desired.Changes(actual)
		fmt.Println(edit)
		fmt.Printf("  Changes: Update %t, Replace %t, with the mask %q\n", changes.Update, changes.Replace, changes.Mask())
		fmt.Printf("  HashReplace: from %s to %s\n", actual.HashReplace(), desired.HashReplace())
	}
	desired := actual.DeepCopy()
	desired.Spec.Subnets[0].DNSNameservers = []string{"10.0.0.2"}
	act("A CloudCluster gets new DNS servers:", desired)

	desired = actual.DeepCopy()
	desired.Spec.Workers.Flavor = "large"
	act("Its workers get a new flavor:", desired)
}

func report(update string, errs field.ErrorList) {
	fmt.Println(update)
	if len(errs) == 0 {
		fmt.Println("  ValidateUpdate: allowed")
	}
	for _, err := range errs {
		fmt.Println("  ValidateUpdate:", err)
	}
}
