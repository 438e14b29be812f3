// Package volumes is the manual's recipe for growing the volumes of a StatefulSet.
package volumes

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// +reconcile:ensure
type ConfigMap = corev1.ConfigMap

// +reconcile:ensure
// +reconcile:growOnly("spec.volumeClaimTemplates[*].spec.resources.requests[storage]")
type StatefulSet = appsv1.StatefulSet

func ensureGrowing(ctx context.Context, c client.Client, ensurer *Ensurer, owner client.Object, desired *StatefulSet) error {
	note, meta := &ConfigMap{}, metav1.ObjectMeta{Namespace: desired.Namespace, Name: desired.Name + "-growing"}
	if err := c.Get(ctx, client.ObjectKey{Namespace: meta.Namespace, Name: meta.Name}, note); client.IgnoreNotFound(err) != nil {
		return err
	}
	orphan, check := WithRecreate(metav1.DeletePropagationOrphan), WithCheck(func(live, next *StatefulSet, action EnsureAction) error {
		if saved := (&StatefulSet{}); action == EnsureCreated && json.Unmarshal(note.BinaryData["next"], saved) == nil {
			return c.Create(ctx, saved) // it has what others had set on the old one, such as the replica count
		} else if action != EnsureRecreated {
			return nil
		} else if errs := StatefulSetValidateUpdate(live, next); len(errs) > 0 { // more has changed than the sizes
			return &ForbiddenUpdateError{Errors: errs}
		}
		claims := &corev1.PersistentVolumeClaimList{}
		err := c.List(ctx, claims, client.InNamespace(live.Namespace), client.MatchingLabels(live.Spec.Selector.MatchLabels))
		for _, claim := range claims.Items {
			for _, template := range next.Spec.VolumeClaimTemplates {
				requests, size := claim.Spec.Resources.Requests, template.Spec.Resources.Requests["storage"]
				if strings.TrimRight(claim.Name, "0123456789") == template.Name+"-"+live.Name+"-" && size.Cmp(requests["storage"]) > 0 {
					requests["storage"] = size
					err = errors.Join(err, c.Update(ctx, &claim))
				}
			}
		}
		saved, _ := json.Marshal(next)
		_, _, noted := ensurer.EnsureConfigMap(ctx, &ConfigMap{ObjectMeta: meta, BinaryData: map[string][]byte{"next": saved}}, WithOwner(owner))
		return errors.Join(err, noted)
	})
	if _, _, err := ensurer.EnsureStatefulSet(ctx, desired, WithOwner(owner), orphan, check); err != nil || note.UID == "" {
		return err
	}
	return client.IgnoreNotFound(c.Delete(ctx, note))
}
