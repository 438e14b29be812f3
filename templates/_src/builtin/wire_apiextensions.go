package builtin

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// These unions marshal themselves, but are compared by their fields wherever they occur. Marshaling a
// schema at each of its levels would be slow, and a diff could not point into it.

// +reconcile:structural
type JSONSchemaPropsOrArray = apiextensionsv1.JSONSchemaPropsOrArray

// +reconcile:structural
type JSONSchemaPropsOrStringArray = apiextensionsv1.JSONSchemaPropsOrStringArray

// +reconcile:structural
// +reconcile:default(path: "Allows", func: "zzSchemaAllows")
type JSONSchemaPropsOrBool = apiextensionsv1.JSONSchemaPropsOrBool

// zzSchemaAllows is what decoding gives: a schema implies Allows.
func zzSchemaAllows(s *apiextensionsv1.JSONSchemaPropsOrBool) bool {
	return s.Schema != nil
}
