fixtures:
  - name: minimal
    object: &volume
      apiVersion: v1
      kind: PersistentVolume
      spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /data}}
    changes:
      - {/spec/claimRef: {namespace: shop, name: data}}
      - {/spec/hostPath: null, /spec/nfs: {server: nfs.example.test, path: /data}}
      - {/spec/capacity/storage: "0.0001"}
  - name: rich
    object: *volume
    with:
      /spec/hostPath: null
      /spec/csi:
        driver: disk.example.test
        volumeHandle: disk-1
        fsType: ext4
        readOnly: true
        volumeAttributes: {tier: fast}
        controllerExpandSecretRef: {namespace: shop, name: expand}
        nodeExpandSecretRef: {namespace: shop, name: expand}
        nodePublishSecretRef: {namespace: shop, name: publish}
      /spec/claimRef: {namespace: shop, name: data, uid: 6f1c9a52-0000-4000-8000-000000000001}
      /spec/persistentVolumeReclaimPolicy: Delete
      /spec/storageClassName: fast
      /spec/volumeMode: Block
      /spec/mountOptions: [noatime]
      /spec/nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}
    changes: [{/spec/claimRef: {namespace: shop, name: other}}]
  - name: with-class
    since: 34
    object: *volume
    with: {/spec/hostPath: null, /spec/csi: {driver: disk.example.test, volumeHandle: disk-1}, /spec/volumeAttributesClassName: gold}
  - name: iscsi
    object: *volume
    with: {/spec/hostPath: null, /spec/iscsi: {targetPortal: "192.0.2.1:3260", iqn: "iqn.2001-04.test.example:disk", lun: 1}}
  - name: rbd
    object: *volume
    with: {/spec/hostPath: null, /spec/rbd: {monitors: ["192.0.2.1:6789"], image: disk}}
  - name: azure-disk
    object: *volume
    with: {/spec/hostPath: null, /spec/azureDisk: {diskName: disk, diskURI: "https://example.test/disk.vhd"}}
  - name: scale-io
    object: *volume
    with: {/spec/hostPath: null, /spec/scaleIO: {gateway: "https://example.test", system: one, volumeName: disk, secretRef: {name: login}}}

  - name: minimal
    object: &attachment
      apiVersion: storage.k8s.io/v1
      kind: VolumeAttachment
      spec: {attacher: disk.example.test, nodeName: node-1, source: {persistentVolumeName: disk-1}}
  - name: rich
    object: *attachment
    with:
      /spec/source:
        inlineVolumeSpec: {accessModes: [ReadWriteOnce], mountOptions: [noatime], csi: {driver: disk.example.test, volumeHandle: disk-1}}

  - name: minimal
    object: &csiNode {apiVersion: storage.k8s.io/v1, kind: CSINode, spec: {}}
  - name: rich
    object: *csiNode
    with:
      /spec/drivers:
        - {name: disk.example.test, nodeID: node-1, topologyKeys: [example.test/zone], allocatable: {count: 8}}
        - {name: file.example.test, nodeID: node-1}

  - name: minimal
    object: &capacity {apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, storageClassName: fast}
  - name: rich
    object: *capacity
    with: {/nodeTopology: {matchLabels: {zone: a}}, /capacity: 1Ti, /maximumVolumeSize: 16Gi}

  - name: minimal
    since: 34
    object: &attributes {apiVersion: storage.k8s.io/v1, kind: VolumeAttributesClass, driverName: disk.example.test, parameters: {iops: "1"}}
  - name: rich
    since: 34
    object: *attributes
    with: {/parameters/tier: gold}
