package history

import (
	"context"
	"encoding/base64"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

const storageClass = "expandable"

// subject is a kind, and the fields of it that the actors touch.
type subject struct {
	base   string
	ensure func(ensurer) ensureFunc
	fields []field
	// kept has places where the other client sets a value that stands.
	kept      map[string]valueFunc
	holdsData bool
	// controlled says that kube-controller-manager writes to such an object.
	controlled bool
	// queued says that admission suspends a new object, and the other client starts it.
	queued bool
	// variants are what the seeds that are not rare choose from instead.
	variants []subject
}

// ensurer is an Ensurer, or a pass over an owner's children.
type ensurer interface {
	EnsureDeployment(context.Context, *kinds.Deployment, ...kinds.EnsureOption) (*kinds.Deployment, kinds.EnsureResult, error)
	EnsureStatefulSet(context.Context, *kinds.StatefulSet, ...kinds.EnsureOption) (*kinds.StatefulSet, kinds.EnsureResult, error)
	EnsureQueuedJob(context.Context, *kinds.Job, ...kinds.EnsureOption) (*kinds.Job, kinds.EnsureResult, error)
	EnsureConfigMap(context.Context, *kinds.ConfigMap, ...kinds.EnsureOption) (*kinds.ConfigMap, kinds.EnsureResult, error)
	EnsureSecret(context.Context, *kinds.Secret, ...kinds.EnsureOption) (*kinds.Secret, kinds.EnsureResult, error)
	EnsurePersistentVolumeClaim(context.Context, *kinds.PersistentVolumeClaim, ...kinds.EnsureOption) (*kinds.PersistentVolumeClaim, kinds.EnsureResult, error)
	EnsureRoleBinding(context.Context, *kinds.RoleBinding, ...kinds.EnsureOption) (*kinds.RoleBinding, kinds.EnsureResult, error)
	EnsureGuardedWidget(context.Context, *kinds.Widget, ...kinds.EnsureOption) (*kinds.Widget, kinds.EnsureResult, error)
}

type ensureFunc func(context.Context, client.Object, ...kinds.EnsureOption) (kinds.EnsureResult, error)

// valueFunc makes a value from a number. Each actor has numbers of its own, so no value has two authors.
type valueFunc func(n int) cases.Value

type field struct {
	pointer  string
	value    valueFunc
	optional bool
	// immutable is nil for a field that can always change.
	immutable func(live cases.Document) bool
	// marked says that only the alias makes it immutable.
	marked bool
	// foreign says that desired never has it, and plain that admission leaves it alone.
	foreign, plain        bool
	size, seal, sensitive bool
	// item says that the value is a list of one item, in which only one field varies.
	item bool
}

func word(n int) cases.Value   { return fmt.Sprint("w", n) }
func number(n int) cases.Value { return float64(n) }
func gibibytes(n int) cases.Value {
	return fmt.Sprint(n, "Gi")
}
func secret(n int) cases.Value { return base64.StdEncoding.EncodeToString(fmt.Append(nil, "s", n)) }
func env(n int) cases.Value {
	return []cases.Value{map[string]cases.Value{"name": "V", "value": word(n)}}
}

func always(cases.Document) bool       { return true }
func sealed(live cases.Document) bool  { return live.Get("/immutable") == true }
func started(live cases.Document) bool { return live.Get("/spec/suspend") != true }

func untyped[P client.Object](ensure func(context.Context, P, ...kinds.EnsureOption) (P, kinds.EnsureResult, error)) ensureFunc {
	return func(ctx context.Context, desired client.Object, opts ...kinds.EnsureOption) (kinds.EnsureResult, error) {
		_, result, err := ensure(ctx, desired.(P), opts...)
		return result, err
	}
}

const (
	pod       = "/spec/template/spec"
	container = pod + "/containers/0"
	workload  = `selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app}]}}`
)

var scaled = map[string]valueFunc{"/spec/replicas": number, "/spec/template/metadata/annotations/restartedAt": word}

// secretWith returns a Secret in which admission may change desired's value, or add one.
func secretWith(property string, immutable func(cases.Document) bool) subject {
	return subject{
		base:   `{apiVersion: v1, kind: Secret, ` + property + `}`,
		ensure: func(e ensurer) ensureFunc { return untyped(e.EnsureSecret) },
		fields: []field{
			{pointer: "/data/key", value: secret, immutable: immutable, sensitive: true},
			{pointer: "/data/injected", value: secret, optional: true, immutable: immutable, foreign: true, sensitive: true},
		},
	}
}

var subjects = []subject{
	{
		base:       `{apiVersion: apps/v1, kind: Deployment, spec: {` + workload + `}}`,
		ensure:     func(e ensurer) ensureFunc { return untyped(e.EnsureDeployment) },
		controlled: true,
		kept:       scaled,
		fields: []field{
			{pointer: container + "/image", value: word},
			{pointer: container + "/env", value: env, item: true, optional: true},
			{pointer: container + "/resources/limits/memory", value: gibibytes, optional: true},
			{pointer: pod + "/hostname", value: word, optional: true},
			{pointer: pod + "/nodeSelector/zone", value: word, optional: true},
		},
	},
	{
		base: `{apiVersion: apps/v1, kind: StatefulSet, spec: {` + workload + `,
			volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce]}}]}}`,
		ensure: func(e ensurer) ensureFunc { return untyped(e.EnsureStatefulSet) },
		kept:   scaled,
		fields: []field{
			{pointer: container + "/image", value: word},
			{pointer: container + "/env", value: env, item: true, optional: true},
			{pointer: "/spec/serviceName", value: word, immutable: always},
			{pointer: "/spec/volumeClaimTemplates/0/spec/resources/requests/storage", value: gibibytes, immutable: always},
		},
	},
	{
		base:       `{apiVersion: batch/v1, kind: Job, spec: {parallelism: 0, template: {spec: {restartPolicy: Never, containers: [{name: run}]}}}}`,
		ensure:     func(e ensurer) ensureFunc { return untyped(e.EnsureQueuedJob) },
		controlled: true,
		queued:     true,
		fields: []field{
			{pointer: container + "/image", value: word, immutable: always},
			{pointer: container + "/env", value: env, item: true, optional: true, immutable: always},
			{pointer: pod + "/nodeSelector/zone", value: word, optional: true, immutable: started, plain: true},
			{pointer: "/spec/backoffLimit", value: number},
		},
	},
	{
		base:   `{apiVersion: v1, kind: ConfigMap}`,
		ensure: func(e ensurer) ensureFunc { return untyped(e.EnsureConfigMap) },
		fields: []field{
			{pointer: "/data/a", value: word, immutable: sealed},
			{pointer: "/data/b", value: word, optional: true, immutable: sealed},
			{pointer: "/immutable", value: func(int) cases.Value { return true }, immutable: sealed, foreign: true, plain: true, seal: true},
		},
	},
	{
		base:   `{apiVersion: v1, kind: Secret, immutable: true}`,
		ensure: func(e ensurer) ensureFunc { return untyped(e.EnsureSecret) },
		fields: []field{
			{pointer: "/data/key", value: secret, immutable: always, plain: true},
			{pointer: "/data/injected", value: secret, optional: true, immutable: always, foreign: true},
		},
		variants: []subject{secretWith("immutable: true", always), secretWith("type: Opaque", nil)},
	},
	{
		base:       `{apiVersion: v1, kind: PersistentVolumeClaim, spec: {accessModes: [ReadWriteOnce], storageClassName: ` + storageClass + `}}`,
		ensure:     func(e ensurer) ensureFunc { return untyped(e.EnsurePersistentVolumeClaim) },
		controlled: true,
		holdsData:  true,
		fields: []field{
			{pointer: "/spec/resources/requests/storage", value: gibibytes, immutable: always, plain: true, size: true},
			{pointer: "/spec/selector/matchLabels/tier", value: word, immutable: always},
		},
	},
	{
		base:   `{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, roleRef: {kind: Role}, subjects: [{kind: Group}]}`,
		ensure: func(e ensurer) ensureFunc { return untyped(e.EnsureRoleBinding) },
		fields: []field{
			{pointer: "/roleRef/name", value: word, immutable: always},
			{pointer: "/subjects/0/name", value: word},
		},
	},
	{
		base:   `{apiVersion: ensure.example.test/v1, kind: Widget}`,
		ensure: func(e ensurer) ensureFunc { return untyped(e.EnsureGuardedWidget) },
		fields: []field{
			{pointer: "/spec/limits/cpu", value: number, optional: true, immutable: always, marked: true},
			{pointer: "/spec/zone", value: word, immutable: always},
			{pointer: "/spec/size", value: number},
		},
	},
}
