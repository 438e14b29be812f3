---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: clusters.infra.example.com
spec:
  group: infra.example.com
  names:
    kind: Cluster
    listKind: ClusterList
    plural: clusters
    singular: cluster
  scope: Namespaced
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        description: Cluster is a network of machines. Only the DNS servers of its
          subnets may change.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: ClusterSpec is the desired state of a Cluster.
            properties:
              region:
                description: Region has no marker, so it is immutable after creation.
                type: string
              subnets:
                description: Subnets may come in any order.
                items:
                  description: Subnet is a range of addresses.
                  properties:
                    allocationPools:
                      items:
                        description: AllocationPool is a part of a subnet that machines
                          get their addresses from.
                        properties:
                          end:
                            type: string
                          start:
                            type: string
                        required:
                        - end
                        - start
                        type: object
                      type: array
                    cidr:
                      type: string
                    dnsNameservers:
                      description: DNSNameservers are asked in this order.
                      items:
                        type: string
                      type: array
                  required:
                  - cidr
                  type: object
                type: array
            required:
            - region
            type: object
          status:
            description: ClusterStatus is the observed state of a Cluster.
            properties:
              ready:
                type: boolean
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
