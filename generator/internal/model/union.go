package model

// Union is a set of a struct's fields, of which at most one is set. A field may be in several.
//
// One object displaces a member in another if it leaves that member unset, and either sets another member or
// gives the selector a value that does not select it.
type Union struct {
	Members []UnionMember
	// Selector is the string field, such as type, whose value says which member may be set. It may be nil.
	Selector *UnionMember
	// Native marks a protobuf one-of. Its Go type holds one member only, so there is never another to clear.
	Native bool
}

// UnionMember is a field of a union.
type UnionMember struct {
	// Way has the inline structs that lead to the field, and then the field itself.
	Way []*Field
	// Values are those of the selector that select it.
	Values []string
	// Guessed says that Values has only the field's Go name, as the convention is. So a selector that stays
	// as it is never displaces the member, and the value is never written.
	Guessed bool
	// Ignored says that MergeInto may never write the field, so that it displaces nothing there.
	Ignored bool
	// Preserved says that MergeInto would keep live's value, and so has to clear it where it is displaced.
	Preserved bool
	// Refilled says that a default may set the field again, so that being set is no difference.
	Refilled bool
}

// Field is the member itself.
func (m UnionMember) Field() *Field { return m.Way[len(m.Way)-1] }
