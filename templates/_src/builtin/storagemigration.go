package builtin

import storagemigrationv1 "k8s.io/api/storagemigration/v1"

// Not proved: no server up to 1.34 has this kind.
//
// +reconcile:kind
// +reconcile:immutable("spec")
type StorageVersionMigration = storagemigrationv1.StorageVersionMigration
