package children

import (
	"sync"
	"sync/atomic"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/request"
)

// family has the children that an Ensurer has ensured for one owner and not yet pruned. A cache may not show them yet.
type family struct {
	mu      sync.Mutex
	members map[childID]member
	// labels has the label values of the members, as true, and of the objects that Prune has seen and leaves alone.
	labels map[string]bool
	// listed is when a listing last found no other child, in Unix nanoseconds. It is zero if there may be one.
	listed atomic.Int64
	// orphaned says that the owner was seen with the orphan finalizer, which the garbage collector soon removes.
	orphaned atomic.Bool
}

type member struct {
	kind *request.Kind
	// label is the value of the child's label.
	label string
}

func (f *family) member(id childID) member {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.members[id]
}

func (f *family) add(id childID, child member) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.members[id], f.labels[child.label] = child, true
}

// remove leaves it to the next listing whether the object is still a child.
func (f *family) remove(id childID) {
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.labels, f.members[id].label)
	delete(f.members, id)
	f.listed.Store(0)
}

// leave notes a label on an object that is no member, and that Prune leaves alone.
func (f *family) leave(label string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.labels[label] {
		f.labels[label] = false
	}
}

// knows reports whether a label is a member's, and whether it has been seen at all.
func (f *family) knows(label string) (isMember, seen bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	isMember, seen = f.labels[label]
	return isMember, seen
}

func (f *family) size() int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return len(f.members)
}

// except returns the members whose labels are not wanted.
func (f *family) except(wanted map[string]bool) map[childID]candidate {
	f.mu.Lock()
	defer f.mu.Unlock()
	rest := map[childID]candidate{}
	for id, child := range f.members {
		if !wanted[child.label] {
			rest[id] = candidate{kind: child.kind}
		}
	}
	return rest
}
