package shapes

// Metadata returns the way to a struct's metadata, if it has the given type.
func (s *Shape) Metadata(name string) Route {
	if r := s.Route("metadata"); r != nil && QualifiedName(r.Field().Shape.Target().Type) == name {
		return r
	}
	return nil
}

func (s *Shape) hasTypeMeta() bool {
	r := s.Route("kind")
	return len(r) > 1 && QualifiedName(r[len(r)-2].Shape.Target().Type) == MetaPackage+".TypeMeta"
}

// IsObject reports whether a struct's TypeMeta, metadata and status belong to the API machinery.
func (s *Shape) IsObject() bool {
	return s.hasTypeMeta() || s.Metadata(MetaPackage+".ObjectMeta") != nil
}

// IsWholeObject reports whether a struct has both TypeMeta and ObjectMeta.
func (s *Shape) IsWholeObject() bool {
	return s.hasTypeMeta() && s.Metadata(MetaPackage+".ObjectMeta") != nil
}
