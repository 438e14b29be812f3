package ensure

import (
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// zzWish is desired in the forms that a call needs once it is not idle.
type zzWish struct {
	doc zzDoc
	// owned has the keys that desired sets in preserved maps and lists.
	owned zzOwnedKeys
	sums  *zzSums
}

// prepare sets the wish, and rids desired of the records that it has copied.
func (c *zzCall) prepare() {
	if c.wish != nil {
		return
	}
	c.sumDesired() // as the next call will see it
	c.wish = &zzWish{owned: zzOwnedKeys{}}
	c.desired, c.wish.doc = c.withoutCopies(c.desired, c.encode(c.desired))
	// Merging into nothing gives desired as the server will hold it: a Secret's stringData as data.
	c.wish.owned.collect(c.root(), c.encode(c.merged(c.kind.shallow(nil), c.desired)))
}

func (c *zzCall) desiredSums() *zzSums {
	if c.wish.sums == nil {
		c.wish.sums = c.sumUp(c.desired, c.wish.doc)
	}
	return c.wish.sums
}

// canonical returns obj without the defaults that it spells out. MergeInto writes none, except within
// what it copies whole, so it is given the outline to fill in.
func (c *zzCall) canonical(obj client.Object) zzDoc {
	doc := c.encode(c.merged(c.kind.shallow(nil), obj))
	for _, strip := range []func(*zzPlace, zzDoc) zzDoc{zzOutline, zzWithoutEmpty} {
		doc = c.encode(c.merged(c.decode(strip(c.root(), doc)), obj))
	}
	return doc
}

// zzOutline returns the objects in doc, with no values but the keys of items.
func zzOutline(s *zzPlace, doc zzDoc) zzDoc {
	switch {
	case s.isKey():
		return doc
	case s.has(zzIsOpaque|zzIsSet) || !doc.isObject() && !doc.isListOfObjects():
		return nil
	}
	return s.rewrite(doc, zzOutline)
}

// zzWithoutEmpty drops the fields that are objects with nothing in them.
func zzWithoutEmpty(s *zzPlace, doc zzDoc) zzDoc {
	if doc = s.rewrite(doc, zzWithoutEmpty); doc.isEmpty() && s.parent != nil && !s.isItem() && !s.has(zzIsOpaque) {
		return nil
	}
	return doc
}
