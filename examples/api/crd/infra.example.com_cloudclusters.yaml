---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: cloudclusters.infra.example.com
spec:
  group: infra.example.com
  names:
    kind: CloudCluster
    listKind: CloudClusterList
    plural: cloudclusters
    singular: cloudcluster
  scope: Namespaced
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        description: CloudCluster has the update rules that real infrastructure providers
          write by hand.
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
            description: CloudClusterSpec is the desired state of a CloudCluster.
              A field without a marker is immutable.
            properties:
              availabilityZones:
                items:
                  type: string
                type: array
              bastion:
                description: Bastion must be disabled before it is removed.
                properties:
                  enabled:
                    type: boolean
                  flavor:
                    type: string
                type: object
              controlPlane:
                description: Machine describes a kind of server.
                properties:
                  flavor:
                    type: string
                  image:
                    type: string
                  network:
                    description: MachineNetwork attaches a machine to a subnet.
                    properties:
                      subnet:
                        type: string
                      tags:
                        items:
                          type: string
                        type: array
                    type: object
                required:
                - flavor
                type: object
              credentials:
                description: SecretReference names a key of a Secret.
                properties:
                  key:
                    type: string
                  name:
                    type: string
                required:
                - name
                type: object
              disableFloatingIPs:
                type: boolean
              diskSize:
                anyOf:
                - type: integer
                - type: string
                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                x-kubernetes-int-or-string: true
              dnsDomain:
                description: DNSDomain is defaulted by a webhook, so older objects
                  are stored without it.
                type: string
              endpoint:
                description: Endpoint is filled in by the controller, unless it is
                  given.
                properties:
                  host:
                    type: string
                  port:
                    format: int32
                    type: integer
                type: object
              fixedIP:
                type: string
              gateway:
                description: Machine describes a kind of server.
                properties:
                  flavor:
                    type: string
                  image:
                    type: string
                  network:
                    description: MachineNetwork attaches a machine to a subnet.
                    properties:
                      subnet:
                        type: string
                      tags:
                        items:
                          type: string
                        type: array
                    type: object
                required:
                - flavor
                type: object
              loadBalancer:
                description: LoadBalancer cannot be added or removed later.
                properties:
                  allowedCIDRs:
                    items:
                      type: string
                    type: array
                  provider:
                    type: string
                type: object
              mtu:
                default: 1500
                description: MTU is defaulted by the schema.
                format: int32
                type: integer
              network:
                description: |-
                  Network may be pinned to the ID that its name resolved to. The marker stands on CloudCluster,
                  where its condition can read the status.
                properties:
                  id:
                    type: string
                  name:
                    type: string
                type: object
              region:
                type: string
              securityGroups:
                description: SecurityGroups may be added. Of those that exist, only
                  the rules may change.
                items:
                  description: SecurityGroup is a named set of firewall rules.
                  properties:
                    egress:
                      items:
                        description: FirewallRule admits traffic.
                        properties:
                          cidr:
                            type: string
                          port:
                            format: int32
                            type: integer
                        required:
                        - port
                        type: object
                      type: array
                    ingress:
                      items:
                        description: FirewallRule admits traffic.
                        properties:
                          cidr:
                            type: string
                          port:
                            format: int32
                            type: integer
                        required:
                        - port
                        type: object
                      type: array
                    name:
                      type: string
                    stateful:
                      type: boolean
                  required:
                  - name
                  type: object
                maxItems: 100
                type: array
              subnets:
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
                maxItems: 500
                type: array
              workers:
                description: Machine describes a kind of server.
                properties:
                  flavor:
                    type: string
                  image:
                    type: string
                  network:
                    description: MachineNetwork attaches a machine to a subnet.
                    properties:
                      subnet:
                        type: string
                      tags:
                        items:
                          type: string
                        type: array
                    type: object
                required:
                - flavor
                type: object
            required:
            - controlPlane
            - credentials
            - diskSize
            - region
            - workers
            type: object
          status:
            description: CloudClusterStatus is the observed state of a CloudCluster.
            properties:
              networkID:
                description: NetworkID is what spec.network resolved to.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
