package ensure

// each visits the members of an object, or the items of a list, in order. Raw JSON has neither.
func (s *zzPlace) each(doc zzDoc, visit func(child *zzPlace, value zzDoc)) {
	if s.has(zzIsOpaque) {
		return
	}
	for in := doc.open(); in.inObject && in.next(); {
		visit(s.member(in.name()), in.value)
	}
	items := doc.items()
	for i, id := range s.itemIDs(items) {
		visit(s.listItem(id), items[i])
	}
}

// rewrite returns doc with each member or item as edit returns it, and without those for which that is absent.
func (s *zzPlace) rewrite(doc zzDoc, edit func(child *zzPlace, value zzDoc) zzDoc) zzDoc {
	out := zzBuilder{make([]byte, 0, 256)} // most fit, and stay on the stack
	switch {
	case s.has(zzIsOpaque):
	case doc.isObject():
		for in := doc.open(); in.next(); {
			out.add(in.key, edit(s.member(in.name()), in.value))
		}
		return out.object()
	case doc.isList():
		s.each(doc, func(child *zzPlace, value zzDoc) { out.add(zzAbsent, edit(child, value)) })
		return out.list()
	}
	return doc
}

// zzView looks up places in a document, and opens each object or list in it at most once.
type zzView struct {
	doc    zzDoc
	opened map[string]map[string]zzDoc
}

func zzNewView(doc zzDoc) *zzView { return &zzView{doc, map[string]map[string]zzDoc{}} }

func (v *zzView) at(s *zzPlace) zzDoc {
	if s.parent == nil {
		return v.doc
	}
	inside, found := v.opened[s.parent.path]
	if !found && !s.parent.has(zzIsOpaque) {
		doc := v.at(s.parent)
		items := doc.items()
		inside = doc.members()
		for i, id := range s.parent.itemIDs(items) {
			inside[id] = items[i]
		}
		v.opened[s.parent.path] = inside
	}
	return inside[s.name]
}

// zzChangeSet answers whether there is a change at some place.
type zzChangeSet struct {
	all   []zzChange
	byKey map[string]zzChange
	// around has the paths above the changes.
	around map[string]bool
}

func zzNewChangeSet(changes []zzChange) zzChangeSet {
	set := zzChangeSet{changes, map[string]zzChange{}, map[string]bool{}}
	for _, change := range changes {
		set.byKey[change.key()] = change
		for s := change.parent; s != nil; s = s.parent {
			set.around[s.path] = true
		}
	}
	return set
}

// touches reports whether the set has a change at, above or below the given one.
func (set zzChangeSet) touches(change zzChange) bool {
	_, found := set.byKey[change.key()]
	for s := change.parent; s != nil && !found; s = s.parent {
		_, found = set.byKey[s.path]
	}
	return found || set.around[change.key()]
}
