package lib

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

func zzNow() metav1.Time { return metav1.Now() }

// zzTransitionTime returns the time of a condition whose status changes.
func zzTransitionTime(live, desired metav1.Time) metav1.Time {
	if desired.After(live.Time) {
		return desired
	}
	return metav1.Now()
}
