package controller

import (
	"net"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/examples/operator/api/v1alpha1"
)

// withStatus returns the site with the status that follows from its live children. Others' conditions stay.
func withStatus(site *Site, children []client.Object) *Site {
	ready := metav1.Condition{Type: "Ready", Status: metav1.ConditionFalse, Reason: "NoServerIsUp", ObservedGeneration: site.Generation}
	var address string
	for _, child := range children {
		switch child := child.(type) {
		case *Deployment:
			if child.Status.AvailableReplicas > 0 {
				ready.Status, ready.Reason = metav1.ConditionTrue, "Serving"
			}
		case *Service:
			address = net.JoinHostPort(child.Name+"."+child.Namespace+".svc", strconv.Itoa(int(child.Spec.Ports[0].Port)))
		}
	}
	return &Site{ObjectMeta: site.ObjectMeta, Status: v1alpha1.SiteStatus{Address: address, Conditions: []metav1.Condition{ready}}}
}
