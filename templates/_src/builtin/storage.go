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

// The default of preventPodSchedulingIfMissing is not proved: no server up to 1.34 has that field.
//
// +reconcile:kind
// +reconcile:default("spec.preventPodSchedulingIfMissing")=false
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

// The kubelet adds the drivers.
//
// +reconcile:kind
// +reconcile:listKey("spec.drivers")=name
// +reconcile:preserve("spec.drivers")
// +reconcile:immutable("spec.drivers[*].nodeID")
// +reconcile:immutable("spec.drivers[*].topologyKeys")
type CSINode = storagev1.CSINode

// +reconcile:kind
// +reconcile:immutable("nodeTopology")
// +reconcile:immutable("storageClassName")
type CSIStorageCapacity = storagev1.CSIStorageCapacity

// +reconcile:kind
// +reconcile:immutable("spec")
type VolumeAttachment = storagev1.VolumeAttachment

// +reconcile:kind
// +reconcile:immutable("driverName")
// +reconcile:immutable("parameters")
type VolumeAttributesClass = storagev1.VolumeAttributesClass
