package builtin

import storagev1 "k8s.io/api/storage/v1"

// +reconcile:kind
// +reconcile:default("reclaimPolicy")=Delete
// +reconcile:default("volumeBindingMode")=Immediate
// +reconcile:immutable("provisioner")
// +reconcile:immutable("parameters")
// +reconcile:immutable("reclaimPolicy")
// +reconcile:immutable("volumeBindingMode")
type StorageClass = storagev1.StorageClass

// +reconcile:kind
// +reconcile:default("spec.attachRequired")=true
// +reconcile:default("spec.podInfoOnMount")=false
// +reconcile:default("spec.storageCapacity")=false
// +reconcile:default("spec.requiresRepublish")=false
// +reconcile:default("spec.seLinuxMount")=false
// +reconcile:default("spec.fsGroupPolicy")=ReadWriteOnceWithFSType
// +reconcile:default("spec.volumeLifecycleModes")=["Persistent"]
// +reconcile:immutable("spec.attachRequired")
// +reconcile:immutable("spec.volumeLifecycleModes")
type CSIDriver = storagev1.CSIDriver
