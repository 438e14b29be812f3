package conformance

import (
	"maps"
	"slices"
	"testing"
)

// tally counts the oracle's work on one kind.
type tally struct{ fixtures, judged, refused, invalid int }

// floors has the least number of updates that the oracle must judge for each kind, and that the server must refuse.
// The oracle leaves out the variants that a server would not create, and so could pass by judging nothing.
// Each floor is nine tenths of the lower count on servers 1.31 and 1.34.
var floors = map[string]struct{ judged, refused int }{
	"APIService":                       {13, 0},
	"CSIDriver":                        {36, 12},
	"CSINode":                          {22, 7},
	"CSIStorageCapacity":               {13, 8},
	"CertificateSigningRequest":        {16, 0},
	"ClusterRole":                      {49, 0},
	"ClusterRoleBinding":               {19, 2},
	"ConfigMap":                        {36, 11},
	"ControllerRevision":               {10, 8},
	"CoreEvent":                        {41, 0},
	"CronJob":                          {50, 0},
	"CustomResourceDefinition":         {114, 8},
	"DaemonSet":                        {30, 0},
	"Deployment":                       {607, 10},
	"DeviceClass":                      {13, 0},
	"EndpointSlice":                    {63, 1},
	"Endpoints":                        {52, 0},
	"Event":                            {36, 33},
	"FlowSchema":                       {38, 0},
	"HorizontalPodAutoscaler":          {60, 0},
	"HorizontalPodAutoscalerV1":        {13, 0},
	"IPAddress":                        {9, 9},
	"Ingress":                          {41, 0},
	"IngressClass":                     {15, 3},
	"Job":                              {192, 81},
	"Lease":                            {15, 0},
	"LimitRange":                       {51, 0},
	"MutatingWebhookConfiguration":     {72, 0},
	"Namespace":                        {14, 0},
	"NetworkPolicy":                    {83, 0},
	"Node":                             {34, 5},
	"PersistentVolume":                 {80, 45},
	"PersistentVolumeClaim":            {64, 50},
	"Pod":                              {589, 531},
	"PodDisruptionBudget":              {17, 0},
	"PodTemplate":                      {27, 0},
	"PriorityClass":                    {9, 5},
	"PriorityLevelConfiguration":       {18, 0},
	"ReplicaSet":                       {12, 3},
	"ReplicationController":            {16, 0},
	"ResourceClaim":                    {78, 74},
	"ResourceClaimTemplate":            {62, 54},
	"ResourceQuota":                    {26, 9},
	"ResourceSlice":                    {41, 5},
	"Role":                             {33, 0},
	"RoleBinding":                      {24, 3},
	"RuntimeClass":                     {27, 1},
	"Secret":                           {41, 14},
	"Service":                          {176, 19},
	"ServiceAccount":                   {32, 0},
	"ServiceCIDR":                      {9, 8},
	"StatefulSet":                      {167, 40},
	"StorageClass":                     {25, 12},
	"ValidatingAdmissionPolicy":        {78, 0},
	"ValidatingAdmissionPolicyBinding": {53, 0},
	"ValidatingWebhookConfiguration":   {69, 0},
	"VolumeAttachment":                 {11, 11},
	"VolumeAttributesClass":            {8, 8},
}

func checkFloors(t *testing.T, tallies map[string]*tally) {
	fixtures := map[string]int{}
	for _, f := range loadFixtures(t) {
		if f.Since <= stockServer(t).Minor {
			fixtures[f.kindName()]++
		}
	}
	var total tally
	for _, kind := range slices.Sorted(maps.Keys(tallies)) {
		got, floor := tallies[kind], floors[kind]
		total.judged, total.refused, total.invalid = total.judged+got.judged, total.refused+got.refused, total.invalid+got.invalid
		if got.fixtures < fixtures[kind] || got.fixtures == 0 {
			continue // -run has left some out, or the server is too old for all
		}
		if floor.judged == 0 || got.judged < floor.judged || got.refused < floor.refused {
			t.Errorf("%s: %d updates judged and %d refused; floors has %+v", kind, got.judged, got.refused, floor)
		}
	}
	t.Logf("%d updates judged, %d of them refused; %d invalid variants left out", total.judged, total.refused, total.invalid)
}
