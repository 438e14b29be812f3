package reconcilegen

import (
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/record"
)

// withoutCopies returns an object and its JSON without any record.
func (c *call) withoutCopies(obj client.Object, doc jsondoc.Doc) (client.Object, jsondoc.Doc) {
	if record.HasCopy(doc) {
		obj = c.decode(record.DropCopies(c.root(), doc))
		doc = c.encode(obj)
	}
	return obj, doc
}
