---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: sites.web.example.com
spec:
  group: web.example.com
  names:
    kind: Site
    listKind: SiteList
    plural: sites
    singular: site
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Site is a static web site.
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
            description: SiteSpec says what to serve, and to whom. A field without
              a marker is frozen after creation.
            properties:
              domain:
                description: Domain is the name that the site is known by.
                type: string
              image:
                description: Image is the web server.
                type: string
              pages:
                additionalProperties:
                  type: string
                description: Pages are the site's files, by name.
                type: object
              port:
                default: 8080
                description: Port is where the web server listens.
                format: int32
                type: integer
              replicas:
                description: Replicas is the number of servers. Leave it out to let
                  an autoscaler decide.
                format: int32
                type: integer
            required:
            - domain
            - image
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
