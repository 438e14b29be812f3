package reconcilegen

import (
	"context"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/diff"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/request"
)

var errNoResize = errors.New("the server has no resize subresource, or the object is gone")

// patch sends an edit. The part that only the resize subresource takes goes there first, so that the record never has
// the digest of a value that was not sent.
func (r *review) patch(ctx context.Context, edit request.Edit) (client.Object, error) {
	c := r.call
	resizes := func(change diff.Change) bool { return c.kind.lifecycle.Resizable(change.Text()) }
	if !slices.ContainsFunc(r.changes, resizes) || !slices.ContainsFunc(diff.Changes(c.kind.root(), edit.From, edit.To), resizes) {
		return c.object().Patch(ctx, edit)
	}
	withSizes := func(doc, sizes jsondoc.Doc) client.Object {
		return c.decode(diff.Blend(c.kind.root(), doc, sizes, func(change diff.Change) jsondoc.Doc { return change.LiveIf(!resizes(change)) }))
	}
	next := withSizes(edit.From, edit.To)
	resize := request.Edit{From: edit.From, To: c.encode(next), Next: next, Subresource: "resize", DryRun: edit.DryRun}
	resized, err := c.object().Patch(ctx, resize)
	if apierrors.IsNotFound(err) {
		return nil, fmt.Errorf("%w: %w", errNoResize, err)
	} else if err != nil {
		return nil, err
	}

	stored := !edit.DryRun && resized.GetResourceVersion() != r.read.GetResourceVersion()
	if edit.From = resize.To; stored {
		edit.Next = c.kind.shallow(edit.Next)
		edit.Next.SetResourceVersion(resized.GetResourceVersion())
	}
	reply, err := c.object().Patch(ctx, edit)
	if err != nil || stored {
		return reply, err
	}
	return withSizes(c.encode(reply), c.encode(resized)), nil // as if the first dry run had been stored
}
