package history

import (
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// meddle is another controller's turn with a member.
func (f *family) meddle(m *member) {
	doc := f.read(m.desired)
	if doc == nil {
		return
	}
	live := object(doc)
	switch turn := f.random.IntN(6); {
	case terminating(doc) || m.theirs || turn == 0:
		f.logf("%s is removed", live.GetName())
		f.remove(m)
	case turn == 1:
		f.logf("%s starts to terminate", live.GetName())
		live.SetFinalizers([]string{theirFinalizer})
		f.must(f.Client.Update(f.ctx, live))
		f.must(f.Client.Delete(f.ctx, live))
	case turn == 2:
		f.logf("%s is taken over", live.GetName())
		live.SetOwnerReferences([]metav1.OwnerReference{{APIVersion: "v1", Kind: "Node", Name: "theirs", UID: "theirs", Controller: new(true)}})
		f.must(f.Client.Update(f.ctx, live))
		m.theirs = true
	case turn == 3:
		f.logf("%s is replaced by a copy", live.GetName())
		f.must(f.Client.Delete(f.ctx, live))
		f.createCopy(live)
		m.copied = true
	default:
		f.logf("%s is copied", live.GetName())
		live.SetName(fmt.Sprint(live.GetName(), "-copy", len(f.copies)))
		f.createCopy(live)
		f.copies = append(f.copies, live)
	}
}

func (f *family) createCopy(obj *unstructured.Unstructured) {
	obj.SetResourceVersion("")
	obj.SetUID("")
	f.must(f.Client.Create(f.ctx, obj, client.FieldOwner("manager")))
}

func (f *family) remove(m *member) {
	live := object(f.read(m.desired))
	f.must(f.Client.Patch(f.ctx, live, client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`))))
	f.must(client.IgnoreNotFound(f.Client.Delete(f.ctx, live)))
	m.forget()
}

// makeAnew deletes an owner without a last pass, collects its garbage, and creates another of the same name.
func (f *family) makeAnew(o *owner) {
	old := o.latest()
	f.logf("%s is made anew", old.Name)
	f.must(f.Client.Delete(f.ctx, old.ConfigMap))
	for _, m := range f.members {
		doc := f.read(m.desired)
		if doc == nil {
			continue
		}
		live := object(doc)
		rest := slices.DeleteFunc(live.GetOwnerReferences(), func(ref metav1.OwnerReference) bool { return ref.UID == old.UID })
		if len(rest) == 0 && len(live.GetOwnerReferences()) > 0 {
			f.remove(m)
		} else if len(rest) < len(live.GetOwnerReferences()) {
			live.SetOwnerReferences(rest)
			f.must(f.Client.Update(f.ctx, live))
		}
		for h := range m.held {
			if h.owner == o {
				if delete(m.held, h); live.GetNamespace() != old.Namespace {
					m.abandoned[h] = true
				}
			}
		}
	}
	o.versions = []ownerVersion{{f.newOwner(old.Namespace, old.Name), map[want]bool{}}}
	for _, op := range f.operators {
		op.seen[o] = 0
	}
}
