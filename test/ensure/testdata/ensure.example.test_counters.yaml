---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: counters.ensure.example.test
spec:
  group: ensure.example.test
  names:
    kind: Counter
    listKind: CounterList
    plural: counters
    singular: counter
  scope: Namespaced
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        description: Counter has a status whose zeros are sent, and a list that several
          controllers write.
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
          status:
            properties:
              count:
                format: int32
                type: integer
              parents:
                items:
                  properties:
                    name:
                      type: string
                    note:
                      type: string
                  required:
                  - name
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
            required:
            - count
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
