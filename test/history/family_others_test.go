package history

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

// meddle is another controller's turn with a member.
func (f *family) meddle(m *member) {
	doc := f.recall(m.desired)
	if doc == nil {
		if f.chance(2) {
			f.createStranger(m)
		}
		return
	}
	live := object(doc)
	switch turn := f.random.IntN(7); {
	case terminating(doc) || m.theirs || m.stranger || turn == 0:
		f.logf("%s is removed", m.name())
		f.remove(m)
	case turn == 1:
		f.logf("%s starts to terminate", m.name())
		live.SetFinalizers([]string{theirFinalizer})
		f.must(f.Client.Update(f.ctx, live))
		f.must(f.Client.Delete(f.ctx, live))
	case turn == 2:
		f.logf("%s is taken over", m.name())
		f.replaceReferences(m, live, metav1.OwnerReference{APIVersion: "v1", Kind: "Node", Name: "theirs", UID: "theirs", Controller: new(true)})
		m.theirs = true
	case turn == 3:
		f.logf("%s loses its owner references", m.name())
		f.replaceReferences(m, live)
	case turn == 4:
		f.logf("%s is replaced by a copy", m.name())
		f.must(f.Client.Delete(f.ctx, live))
		f.createCopy(live)
		m.copied = true
		for h := range m.held {
			m.held[h] = 0 // this object was written for no version
		}
	default:
		f.logf("%s is copied", m.name())
		live.SetName(fmt.Sprint(m.name(), "-copy", len(f.copies)))
		f.createCopy(live)
		f.copies = append(f.copies, f.document(live))
	}
}

func (f *family) replaceReferences(m *member, live *unstructured.Unstructured, refs ...metav1.OwnerReference) {
	live.SetOwnerReferences(refs)
	f.must(f.Client.Update(f.ctx, live))
	m.lostReferences(func(types.UID) bool { return true })
}

// createStranger makes an object by hand. It may have some or all of desired's labels, or refer to an owner.
func (f *family) createStranger(m *member) {
	obj := m.desired.DeepCopyObject().(client.Object)
	obj.SetLabels(pick(f.random, []map[string]string{nil, {"app": "web"}, {"app": "web", "part": m.name(), "more": "theirs"}}))
	if o := pick(f.random, f.owners); f.chance(3) && m.mayRefer(o) && !o.gone && !o.latest().terminating() {
		f.must(controllerutil.SetOwnerReference(o.latest().Object, obj, f.server.Scheme))
		m.vouched = o.latest().GetUID()
	}
	f.logf("a stranger creates %s, with the labels %v and the owners %s", m.name(), obj.GetLabels(), text(obj.GetOwnerReferences()))
	f.must(f.Client.Create(f.ctx, obj, client.FieldOwner("kubectl")))
	m.stranger = true
}

func (f *family) createCopy(obj *unstructured.Unstructured) {
	obj.SetResourceVersion("")
	obj.SetUID("")
	f.must(f.Client.Create(f.ctx, obj, client.FieldOwner("manager")))
}

func (f *family) remove(m *member) {
	live := object(f.recall(m.desired))
	if live.GetFinalizers() != nil {
		f.must(f.Client.Patch(f.ctx, live, withoutFinalizers))
	}
	f.must(client.IgnoreNotFound(f.Client.Delete(f.ctx, live)))
	f.known[m.name()] = nil
	m.forget()
}
