package record

import (
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
)

// Operators copy a parent's annotations into a pod template, and so its record, which would restart the
// pods whenever it changes. Such copies count neither in desired nor in live.

// HasCopy reports whether there is a record anywhere in doc.
func HasCopy(doc jsondoc.Doc) bool { return doc.Holds(`"` + Annotation + `":`) }

// DropCopies returns doc without any record.
func DropCopies(s *layout.Path, doc jsondoc.Doc) jsondoc.Doc {
	switch {
	case s.Name == Annotation && s.Parent.Name == "annotations":
		return jsondoc.Absent
	case !HasCopy(doc):
		return doc
	}
	return s.Rewrite(doc, DropCopies)
}

// KeepCopies returns next with the copies that stored has in those templates that do not change.
// Stored without its copies is live.
func KeepCopies(root *layout.Path, stored, live, next jsondoc.Doc) jsondoc.Doc {
	had, was := layout.NewView(stored), layout.NewView(live)
	var keep func(s *layout.Path, doc jsondoc.Doc) jsondoc.Doc
	keep = func(s *layout.Path, doc jsondoc.Doc) jsondoc.Doc {
		switch {
		case s.Name == "metadata" || !HasCopy(had.At(s)):
			return doc
		case was.At(s) == doc:
			return had.At(s)
		}
		return s.Rewrite(doc, keep)
	}
	return keep(root, next)
}
