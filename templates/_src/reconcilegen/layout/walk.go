package layout

import "github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"

// Each visits the members of an object, or the items of a list, in order. Raw JSON has neither.
func (s *Path) Each(doc jsondoc.Doc, visit func(child *Path, value jsondoc.Doc)) {
	if s.Has(Opaque) {
		return
	}
	for in := doc.Open(); in.InObject && in.Next(); {
		visit(s.Member(in.Name()), in.Value)
	}
	items := doc.Items()
	for i, id := range s.ItemIDs(items) {
		visit(s.ListItem(id), items[i])
	}
}

// Rewrite returns doc with each member or item as edit returns it, and without those for which that is absent.
func (s *Path) Rewrite(doc jsondoc.Doc, edit func(child *Path, value jsondoc.Doc) jsondoc.Doc) jsondoc.Doc {
	if s.Has(Opaque) || !doc.IsObject() && !doc.IsList() {
		return doc
	}
	in, parts := doc.Open(), make([]jsondoc.Part, 0, 16)
	s.Each(doc, func(child *Path, value jsondoc.Doc) {
		in.Next()
		parts = append(parts, jsondoc.Part{Key: in.Key, Value: edit(child, value)})
	})
	return doc.Refilled(parts...)
}

// View looks up paths in a document, and opens each map or list in it at most once.
type View struct {
	Doc    jsondoc.Doc
	opened map[string]map[string]jsondoc.Doc
}

// NewView returns a view of doc, which may be absent.
func NewView(doc jsondoc.Doc) *View { return &View{doc, map[string]map[string]jsondoc.Doc{}} }

// At returns the value at a path.
func (v *View) At(s *Path) jsondoc.Doc {
	switch {
	case s.Parent == nil:
		return v.Doc
	case s.Parent.Has(Opaque):
		return jsondoc.Absent
	case !s.Parent.Has(Map | List | Set):
		return v.At(s.Parent).Member(s.Name)
	}
	inside, found := v.opened[s.Parent.Text()]
	if !found {
		doc := v.At(s.Parent)
		items := doc.Items()
		inside = doc.Members()
		for i, id := range s.Parent.ItemIDs(items) {
			inside[id] = items[i]
		}
		v.opened[s.Parent.Text()] = inside
	}
	return inside[s.Name]
}
