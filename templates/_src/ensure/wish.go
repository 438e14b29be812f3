package ensure

import (
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// zzWish is desired in the forms that a call needs once it is not idle.
type zzWish struct {
	doc, filled zzDoc
	// owned has the keys that desired sets in preserved maps and lists.
	owned zzOwnedKeys
	sums  *zzSums
}

// prepare sets the wish, and rids desired of the records that it has copied.
func (c *zzCall) prepare() {
	if c.wish != nil {
		return
	}
	c.wish = &zzWish{owned: zzOwnedKeys{}}
	c.desired, c.wish.doc = c.withoutCopies(c.desired, c.encode(c.desired))
	c.wish.filled = c.filled(c.desired)
	c.wish.owned.collect(c.root(), c.wish.filled)
}

// filled merges obj into nothing, which gives it as the server will hold it: a Secret's stringData as data.
func (c *zzCall) filled(obj client.Object) zzDoc { return c.mergedInto(c.kind.shallow(nil), obj) }

// mergedInto writes to target, and returns its JSON.
func (c *zzCall) mergedInto(target, obj client.Object) zzDoc {
	c.kind.merge(target, obj)
	return c.encode(target)
}

func (c *zzCall) desiredSums() *zzSums {
	if c.wish.sums == nil {
		c.wish.sums = c.sumUp(c.desired, c.wish.doc, c.wish.filled)
	}
	return c.wish.sums
}

// canonical returns obj without the defaults that it spells out. MergeInto writes none, except within
// what it copies whole, so it is given the outline to fill in.
func (c *zzCall) canonical(obj client.Object, filled zzDoc) zzDoc {
	sparse := c.mergedInto(c.decode(zzOutline(c.root(), filled)), obj)
	return c.mergedInto(c.decode(zzWithoutEmpty(c.root(), sparse)), obj)
}

// zzOutline returns the objects in doc, with no values but the keys of items.
func zzOutline(s *zzPlace, doc zzDoc) zzDoc {
	switch {
	case s.isKey():
		return doc
	case s.has(zzIsOpaque|zzIsSet) || !doc.isObject() && !doc.isListOfObjects():
		return zzAbsent
	}
	return s.rewrite(doc, zzOutline)
}

// zzWithoutEmpty drops the fields that are objects with nothing in them.
func zzWithoutEmpty(s *zzPlace, doc zzDoc) zzDoc {
	if !doc.holds("{}") {
		return doc
	}
	if doc = s.rewrite(doc, zzWithoutEmpty); doc.isEmpty() && s.parent != nil && !s.isItem() && !s.has(zzIsOpaque) {
		return zzAbsent
	}
	return doc
}
