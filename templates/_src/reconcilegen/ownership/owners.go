// Package ownership reads from managedFields who set a value.
//
// The server notes who changed what before admission runs. So what another client sets or removes leaves our entry, what
// admission adds belongs to nobody, and what admission changes or removes stays ours.
package ownership

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
)

// Owner is who has a field in managedFields.
type Owner uint8

// The owners.
const (
	// Untracked says that managedFields prove nothing about the field.
	Untracked Owner = iota
	// Nobody has what admission adds, and what another client removes.
	Nobody
	// Self is this manager.
	Self
	// Peer is an Ensurer with another name.
	Peer
	// Author created the object before Ensure had a field manager on it. Other programs may share its name.
	Author
	// Other is any other client.
	Other
)

// fieldManagerPrefix starts the name of each Ensurer in managedFields. The user agent would not do: many operators'
// binaries are called "manager".
const fieldManagerPrefix = "reconcile-gen"

// FieldManager returns the name of a manager in managedFields.
func FieldManager(manager string) string {
	if manager == "" {
		return fieldManagerPrefix
	}
	if manager = layout.PathWord(manager); len(manager) > 100 { // the server takes 128 printable characters
		sum := sha256.Sum256([]byte(manager))
		manager = hex.EncodeToString(sum[:])
	}
	return fieldManagerPrefix + "/" + manager
}

// Object is an object whose managedFields are to be read.
type Object struct {
	metav1.Object
	Root    *layout.Path
	Manager record.Manager
	Record  record.Record
	// Status picks the entries of the status subresource in place of all others.
	Status bool
	// Live and Merged are the JSON of the object, and of what desired makes of it. Only claims on items need them.
	Live, Merged jsondoc.Doc
	// APIVersion returns the version in which the object was read.
	APIVersion func() string
}

// Owners answers questions about the managedFields of one object.
type Owners struct {
	// Author is the field manager that created the object, unless that is an Ensurer.
	Author string
	// Replaced says that another client created the object under a copied record.
	Replaced bool
	// Restored says that the entries are older than the object, and so were copied from an earlier one.
	Restored bool

	obj     Object
	entries []*fieldSet
	views   []*layout.View
	// recordMissing says that an entry claims a record that the object lacks.
	recordMissing bool
}

// Read opens the managedFields of an object.
func Read(obj Object) *Owners {
	o := &Owners{obj: obj, views: []*layout.View{layout.NewView(obj.Live), layout.NewView(obj.Merged)}}
	for _, entry := range obj.GetManagedFields() {
		if (entry.Subresource == "status") == obj.Status {
			o.entries = append(o.entries, o.identify(newFieldSet(entry)))
		}
	}
	if !obj.Status {
		o.findAuthor()
		o.findRestore()
	}
	return o
}

func (o *Owners) identify(set *fieldSet) *fieldSet {
	is := func(manager string) bool { return FieldManager(manager) == set.Manager }
	switch prefix, _, _ := strings.Cut(set.Manager, "/"); {
	case is(o.obj.Manager.Name), slices.ContainsFunc(o.obj.Manager.Former, is):
		set.owner = Self
	case prefix == fieldManagerPrefix:
		set.owner = Peer
		for name, entry := range o.obj.Record.Managers {
			if is(name) {
				set.peer = entry
			}
		}
	case set.Manager == "before-first-apply", set.Manager == "ancient-changes": // the server's own catch-alls
		set.owner = Untracked
	}
	return set
}

func (o *Owners) findAuthor() {
	rec, annotation := o.obj.Record, o.obj.Root.Member("metadata").Member("annotations").Member(record.Annotation)
	ensured := slices.ContainsFunc(o.entries, (*fieldSet).ensured)
	existed := ensured || slices.ContainsFunc(o.entries, func(set *fieldSet) bool { return set.owner == Untracked })
	// The copier is a stranger that wrote the record: a release without a field manager, or a client that copied the object.
	var copier, largest *fieldSet
	for _, set := range o.entries {
		if claim, whole := set.at(annotation, nil); claim != jsondoc.Absent && !whole {
			// Applying an export to the same object claims the record too, beside entries from before that.
			if o.recordMissing = rec.Text == ""; set.owner == Other && len(rec.Managers) > 0 && !(set.applied() && existed) {
				copier = set
			}
		}
		if largest == nil || len(set.fields.String()) > len(largest.fields.String()) {
			largest = set
		}
	}
	switch {
	case copier != nil && rec.PredatesFieldManagers():
		o.Author = copier.Manager
	case copier != nil && copier == largest:
		o.Author, o.Replaced = copier.Manager, true
	case !ensured && largest != nil:
		o.Author = largest.Manager
	default:
		o.Author = rec.Author
	}
	for _, set := range o.entries {
		// What a copy has kept of Ensure's entries is about the old object.
		if set.owner == Other && set.Manager == o.Author || o.Replaced && set.owner != Other {
			set.owner = Author
		}
	}
}

// findRestore goes by the times of the entries. The server takes such a time before admission and the object's after it, both
// in whole seconds, so a difference of one second says nothing. After a slower creation, Ensure says so by a second write.
// Other clients do not, so their entries count only if they are older than any request can take.
func (o *Owners) findRestore() {
	if rec := o.obj.Record; rec.UID != "" && rec.UID == o.obj.GetUID() {
		return
	}
	stale, fresh := false, false
	for _, set := range o.entries {
		if set.Time == nil {
			continue
		}
		early := o.obj.GetCreationTimestamp().Sub(set.Time.Time)
		stale, fresh = stale || early > time.Minute || set.ensured() && early > time.Second, fresh || set.ensured() && early <= time.Second
	}
	o.Restored = stale && !fresh
}

// Tracked reports whether the object has managedFields.
func (o *Owners) Tracked() bool { return len(o.entries) > 0 }

// LooksStripped reports whether managedFields are missing, or a part of the object that they list.
func (o *Owners) LooksStripped() bool {
	for _, set := range o.entries {
		for in := set.fields.Open(); in.Next(); {
			part := o.obj.Live.Member(strings.TrimPrefix(in.Name(), "f:"))
			if o.obj.Live != jsondoc.Absent && in.Name() != "f:status" && (part.IsNull() || part.IsEmpty() && !in.Value.IsEmpty()) {
				return true
			}
		}
	}
	return !o.Tracked() || o.recordMissing
}
