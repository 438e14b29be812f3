---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: backends.infra.example.com
spec:
  group: infra.example.com
  names:
    kind: Backend
    listKind: BackendList
    plural: backends
    singular: backend
  scope: Namespaced
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        description: Backend is a server that is reached over TLS. All of it may change.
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
            description: BackendSpec is the desired state of a Backend.
            properties:
              caBundle:
                description: CABundle is injected by a certificate manager, unless
                  it is given.
                format: byte
                type: string
              host:
                type: string
              port:
                default: 443
                format: int32
                type: integer
              token:
                description: Token is sent with each request.
                type: string
            required:
            - host
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
