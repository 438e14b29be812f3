// Package api uses every marker, argument and upstream tag of the release.
//
// +reconcile:generate
package api

import (
	"encoding/json"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// +kubebuilder:object:root=true
// +reconcile:mutable(path: "spec.zone", when: "NotPlaced")
type Database struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   DatabaseSpec   `json:"spec"`
	Status DatabaseStatus `json:"status"`
}

type DatabaseSpec struct {
	Engine string `json:"engine"`
	Zone   string `json:"zone,omitempty"`
	Paused bool   `json:"paused,omitempty"`

	// +reconcile:mutable
	// +reconcile:default=5432
	Port int32 `json:"port,omitempty"`

	// +reconcile:mutable
	// +reconcile:default(func: "AdminPort")
	AdminPort int32 `json:"adminPort,omitempty"`

	// +reconcile:mutable
	// +reconcile:sensitive
	Password string `json:"password,omitempty"`

	// +reconcile:setOnce
	// +reconcile:preserve
	Address string `json:"address,omitempty"`

	// +reconcile:noUnset
	KeyName string `json:"keyName,omitempty"`

	// +reconcile:growOnly
	Size resource.Quantity `json:"size"`

	// +reconcile:mutable
	// +reconcile:ignore
	Note string `json:"note,omitempty"`

	// +reconcile:mutable
	// +reconcile:preserve(when: "IsPaused")
	Replicas *int32 `json:"replicas,omitempty"`

	// +reconcile:mutable
	// +reconcile:preserve
	// +reconcile:preserve("window")=false
	// +reconcile:immutable("bucket")
	Backup *Backup `json:"backup,omitempty"`

	// +reconcile:listKey=name,host
	// +reconcile:noRemoveItem
	Users []User `json:"users,omitempty"`

	// +reconcile:listKey=name
	// +reconcile:ordered
	// +reconcile:mutable("[*].host")
	Peers []User `json:"peers,omitempty"`

	// +reconcile:unordered
	// +reconcile:noAddItem
	Networks []string `json:"networks,omitempty"`

	// +reconcile:mutable
	// +reconcile:preserve
	Settings map[string]string `json:"settings,omitempty"`

	// +reconcile:mutable
	Tagged Tagged `json:"tagged"`
}

type Backup struct {
	Bucket   string `json:"bucket,omitempty"`
	Schedule string `json:"schedule,omitempty"`
	Window   string `json:"window,omitempty"`
}

type User struct {
	Name  string `json:"name"`
	Host  string `json:"host,omitempty"`
	Admin bool   `json:"admin,omitempty"`
}

// Tagged has only upstream's tags.
type Tagged struct {
	// +kubebuilder:default="25%"
	Surge *intstr.IntOrString `json:"surge,omitempty"`

	// +default="fast"
	Class string `json:"class,omitempty"`

	// +k8s:immutable
	Region string `json:"region,omitempty"`

	// +k8s:update=NoUnset
	Owner string `json:"owner,omitempty"`

	// +kubebuilder:validation:XValidation:rule="self == oldSelf"
	Tier string `json:"tier,omitempty"`

	// +listType=map
	// +listMapKey=name
	Readers []User `json:"readers,omitempty"`

	Config runtime.RawExtension `json:"config"`
}

type DatabaseStatus struct {
	Placed bool `json:"placed,omitempty"`
}

// +kubebuilder:object:root=true
type DatabaseList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Database `json:"items"`
}

// +kubebuilder:object:root=true
// +reconcile:generate=false
type Snapshot struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
}

func NotPlaced(oldObj, _ *Database) bool { return !oldObj.Status.Placed }

func IsPaused(desired *DatabaseSpec) bool { return desired.Paused }

func AdminPort(spec *DatabaseSpec) int32 { return max(spec.Port, 5432) + 1 }

// The release leaves these names to the user.

func (*Snapshot) EqualSpec() {}

func (*DatabaseList) EqualSpec() {}

func (d *Database) EqualStatus(other DatabaseStatus) bool { return d.Status == other }

func (d *Database) DeepCopyObject() runtime.Object { return viaJSON(d) }

func (l *DatabaseList) DeepCopyObject() runtime.Object { return viaJSON(l) }

func viaJSON[T any](in *T) *T {
	out := new(T)
	document, err := json.Marshal(in)
	if err == nil {
		err = json.Unmarshal(document, out)
	}
	if err != nil {
		panic(err)
	}
	return out
}
