package ensure

import "sigs.k8s.io/controller-runtime/pkg/client"

// Operators copy a parent's annotations into a pod template, and so its record, which would restart the
// pods whenever it changes. Such copies count neither in desired nor in live.

func (d zzDoc) holdsRecord() bool { return d.holds(`"` + zzRecordKey + `":`) }

// withoutCopies returns an object and its JSON without any record.
func (c *zzCall) withoutCopies(obj client.Object, doc zzDoc) (client.Object, zzDoc) {
	if doc.holdsRecord() {
		obj = c.decode(zzDropCopies(c.root(), doc))
		doc = c.encode(obj)
	}
	return obj, doc
}

func zzDropCopies(s *zzPlace, doc zzDoc) zzDoc {
	switch {
	case s.name == zzRecordKey && s.parent.name == "annotations":
		return zzAbsent
	case !doc.holdsRecord():
		return doc
	}
	return s.rewrite(doc, zzDropCopies)
}

// zzKeepCopies returns next with the copies that stored has in those templates that do not change.
// Stored without its copies is live.
func zzKeepCopies(root *zzPlace, stored, live, next zzDoc) zzDoc {
	had, was := zzNewView(stored), zzNewView(live)
	var keep func(s *zzPlace, doc zzDoc) zzDoc
	keep = func(s *zzPlace, doc zzDoc) zzDoc {
		switch {
		case s.name == "metadata" || !had.at(s).holdsRecord():
			return doc
		case was.at(s) == doc:
			return had.at(s)
		}
		return s.rewrite(doc, keep)
	}
	return keep(root, next)
}
