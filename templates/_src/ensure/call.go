package ensure

import (
	"context"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

// zzObject is a pointer to an API object.
type zzObject[T any] interface {
	*T
	client.Object
}

// zzKind is what Ensure knows about an alias.
type zzKind[T any] struct {
	name     string
	equal    func(live, desired *T) bool
	merge    func(live, desired *T) bool
	validate func(oldObj, newObj *T) field.ErrorList
	diff     func(live, merged *T) []string
	// ownable copies the parts of an object that hold preserved maps and lists.
	ownable func(out, in *T)
	layouts zzLayoutTable
	layout  zzPlace
}

// zzCall is one call of an Ensure method.
type zzCall[T any, P zzObject[T]] struct {
	*Ensurer
	zzKind[T]
	zzEnsureOptions
	// desired is a shallow copy of the caller's object, with the owner and without a record.
	desired P
	// owned has the keys that desired sets in preserved maps and lists.
	owned zzOwnedKeys
}

// zzEnsure makes the object that desired names as desired.
func zzEnsure[T any, P zzObject[T]](
	ctx context.Context, e *Ensurer, desired P, opts []EnsureOption, kind zzKind[T],
) (P, EnsureResult, error) {
	if desired == nil || desired.GetName() == "" {
		return nil, EnsureResult{Action: EnsureUnchanged}, errors.New("ensure " + kind.name + ": desired has no name")
	}
	c := &zzCall[T, P]{Ensurer: e, zzKind: kind, desired: zzWithRecord(desired, "")}
	for _, opt := range opts {
		opt(&c.zzEnsureOptions)
	}
	live, result, err := c.run(ctx)
	if err != nil {
		result.Action = EnsureUnchanged
		err = fmt.Errorf("ensure %s %q: %w", kind.name, c.objectName(), err)
	}
	return live, result, err
}

func (c *zzCall[T, P]) run(ctx context.Context) (P, EnsureResult, error) {
	if err := c.prepare(); err != nil {
		return nil, EnsureResult{}, err
	}
	live := P(new(T))
	err := c.client.Get(ctx, client.ObjectKeyFromObject(c.desired), live)
	if apierrors.IsNotFound(err) {
		created, err := c.create(ctx)
		return created, EnsureResult{Action: EnsureCreated}, err
	}
	if err != nil {
		return nil, EnsureResult{}, err
	}
	if err := c.checkController(live); err != nil {
		return live, EnsureResult{}, err
	}
	return c.update(ctx, live)
}

// prepare adds the owner to desired and finds the keys that desired owns.
func (c *zzCall[T, P]) prepare() error {
	if c.owner != nil {
		if err := c.setController(c.desired); err != nil {
			return err
		}
	}
	// Merging into nothing gives desired as the server will hold it: a Secret's stringData as data.
	var whole, part T
	c.merge(&whole, c.desired)
	c.ownable(&part, &whole)
	doc, err := zzEncode(&part)
	c.owned = zzOwnedKeys{}
	c.owned.collect(c.root(), doc)
	return err
}

// setController makes the owner obj's controller, without writing to memory that obj may share.
func (c *zzCall[T, P]) setController(obj P) error {
	obj.SetOwnerReferences(slices.Clone(obj.GetOwnerReferences()))
	return controllerutil.SetControllerReference(c.owner, obj, c.client.Scheme())
}

// checkController refuses an object that has another controller than the desired one.
func (c *zzCall[T, P]) checkController(live P) error {
	have, want := metav1.GetControllerOfNoCopy(live), metav1.GetControllerOfNoCopy(c.desired)
	if have != nil && want != nil && (have.UID != want.UID || have.Kind != want.Kind || have.Name != want.Name) {
		return &controllerutil.AlreadyOwnedError{Object: live, Owner: *have}
	}
	return nil
}

func (c *zzCall[T, P]) root() *zzSpot {
	return &zzSpot{zzPlace: c.layout, layouts: c.layouts}
}

func (c *zzCall[T, P]) objectName() string {
	if c.desired.GetNamespace() == "" {
		return c.desired.GetName()
	}
	return c.desired.GetNamespace() + "/" + c.desired.GetName()
}
