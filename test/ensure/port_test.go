package ensure

import (
	"errors"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	"github.com/go-logr/logr/funcr"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/reconcilegen/reconcile-gen/test/ensure/kinds"
	"github.com/reconcilegen/reconcile-gen/test/ensure/shared"
)

// broker has the desired children of an operator that is being ported.
type broker struct {
	set     *appsv1.StatefulSet
	service *corev1.Service
	secret  *corev1.Secret
}

func (w *world) broker() broker {
	template, claim, service := w.deployment().Spec.Template, w.claim("1Gi"), w.service()
	template.Spec.Containers = []corev1.Container{{Name: "broker", Image: "broker:1", Args: []string{"--legacy"}}}
	claim.ObjectMeta, service.Spec.Type = metav1.ObjectMeta{Name: "data"}, corev1.ServiceTypeLoadBalancer
	return broker{
		set: &appsv1.StatefulSet{ObjectMeta: w.meta(), Spec: appsv1.StatefulSetSpec{
			ServiceName: "thing", Selector: w.deployment().Spec.Selector, Template: template, VolumeClaimTemplates: []corev1.PersistentVolumeClaim{*claim},
		}},
		service: service, secret: &corev1.Secret{ObjectMeta: w.meta(), Data: map[string][]byte{"user": []byte("admin")}},
	}
}

// runOldOperator makes the objects with CreateOrUpdate, and has someone edit them by hand.
func (w *world) runOldOperator(owner client.Object) {
	old := w.broker()
	old.set.Spec.VolumeClaimTemplates[0].Annotations = map[string]string{"example.test/created-by": "1.0"}
	for _, obj := range []client.Object{old.set, old.service, old.secret, w.configMap()} {
		_, err := controllerutil.CreateOrUpdate(w.ctx, client.WithFieldOwner(server.Client, "manager"), obj, func() error {
			return controllerutil.SetControllerReference(owner, obj, server.Scheme)
		})
		w.must(err)
	}
	w.outside(old.set, `/spec/replicas: 5, /spec/template/metadata/annotations/restartedAt: noon, /spec/template/spec/containers/0/env: [{name: DEBUG}]`)
	w.outside(old.service, `/spec/loadBalancerSourceRanges: [192.0.2.0/24]`)
	w.outside(old.secret, `/data/extra: MQ==`)
}

// contents has each object's identity, and all of it but the metadata.
func (w *world) contents(b broker) (lines []string) {
	for _, obj := range []client.Object{b.set, b.service, b.secret} {
		stored := w.stored(obj)
		stored.Object["metadata"] = string(stored.GetUID())
		lines = append(lines, text(stored))
	}
	return lines
}

// port makes one pass with the three methods, and returns its actions.
func port(
	w *world, b broker, set ensureFunc[*appsv1.StatefulSet], service ensureFunc[*corev1.Service], secret ensureFunc[*corev1.Secret],
) (actions []string, err error) {
	_, ofSet, setErr := set(w.ctx, b.set, recreate)
	_, ofService, serviceErr := service(w.ctx, b.service)
	_, ofSecret, secretErr := secret(w.ctx, b.secret)
	return []string{string(ofSet.Action), string(ofService.Action), string(ofSecret.Action)}, errors.Join(setErr, serviceErr, secretErr)
}

// TestPortingAnOperator follows docs/migrating.md.
func TestPortingAnOperator(t *testing.T) {
	w := newNamedWorld(t)
	owner, b := w.owner("o"), w.broker()
	w.runOldOperator(owner)
	before := w.contents(b)
	var report strings.Builder
	w.ctx = logr.NewContext(w.ctx, funcr.New(func(_, line string) { report.WriteString(strings.ReplaceAll(line, `\`, "") + "\n") }, funcr.Options{}))

	// A preview shows what aliases without markers would do.
	preview := w.newEnsurer(client.NewDryRunClient(w.client))
	for range 2 {
		c := preview.Children(owner)
		actions, err := port(w, b, c.EnsureStatefulSet, c.EnsureService, c.EnsureSecret)
		w.says(err, `mark the alias +reconcile:ignore("spec.volumeClaimTemplates")`)
		w.sameLines(actions, "unchanged", "updated", "updated")
	}
	for _, marker := range []string{
		`preserve("spec.template.spec.containers[name=broker].env[name=DEBUG]")`, `ignore("spec.volumeClaimTemplates")`,
		`preserve("spec.loadBalancerSourceRanges")`, `preserve("data[extra]")`,
	} {
		if !strings.Contains(report.String(), marker+" would keep the live value") {
			t.Errorf("the report lacks %s:\n%s", marker, report.String())
		}
	}
	if w.requests.Stores() != 0 {
		t.Errorf("the preview stored %d writes", w.requests.Stores())
	}

	// With shared, what the claim template has beside desired is refused until the alias leaves it alone.
	e := w.sharing()
	_, _, err := try(w, e.Children(owner).EnsureStatefulSet, b.set, 0, recreate)
	w.says(err, "spec.volumeClaimTemplates")
	_, _, err = e.Children(owner).EnsureConfigMap(w.ctx, &corev1.ConfigMap{ObjectMeta: w.meta()}, shared.WithoutCreate())
	w.must(err)
	w.has(w.configMap(), `/data: {a: "1"}`)
	for _, want := range [][]string{{"updated", "ConfigMap thing"}, {"unchanged"}} {
		c := e.Children(owner)
		actions, err := port(w, b, c.EnsurePortedStatefulSet, c.EnsureService, c.EnsureSecret)
		w.must(err)
		w.sameLines(actions, want[0], want[0], want[0])
		pruned, err := c.Prune(w.ctx)
		w.must(err)
		w.sameLines(names(pruned), want[1:]...)
		w.sameLines(w.contents(b), before...)
	}

	// The markers from the report take the place of shared.
	c := w.sharing().Children(owner)
	_, err = port(w, b, c.EnsureTightStatefulSet, c.EnsureTightService, c.EnsureTightSecret)
	w.must(err)
	w.sameLines(w.contents(b), before...)
}

func TestAPortedChildLosesWhatDesiredDrops(t *testing.T) {
	w := newNamedWorld(t)
	owner, b := w.owner("o"), w.broker()
	w.runOldOperator(owner)
	expect(w, w.sharing().EnsurePortedStatefulSet, b.set, kinds.EnsureUpdated, kinds.WithOwner(owner))
	b.set.Spec.Template.Spec.Containers[0].Args = nil
	expect(w, w.sharing().EnsurePortedStatefulSet, b.set, kinds.EnsureUpdated, kinds.WithOwner(owner))
	w.has(b.set, `/spec/template/spec/containers/0/args: null, /spec/template/spec/containers/0/env: [{name: DEBUG}]`)
}

func TestAPreviewOfPruning(t *testing.T) {
	w := newNamedWorld(t)
	owner := w.owner("o")
	w.pass(owner, w.account("a"), w.account("b"))
	w.Ensurer = w.newEnsurer(client.NewDryRunClient(w.client))
	for range 2 {
		w.sameLines(w.pass(owner, w.account("a"), w.account("new")), "ServiceAccount b")
	}
	w.exist(w.account("b"))
}

func TestAPreviewOfARecreation(t *testing.T) {
	w := newWorld(t)
	desired := w.deployment()
	live, _ := expect(w, w.EnsureDeployment, desired, kinds.EnsureCreated)
	w.Ensurer = w.newEnsurer(client.NewDryRunClient(w.client))
	desired.Spec.Selector.MatchLabels["app"] = "other"
	for range 2 {
		if _, result, err := w.EnsureDeployment(w.ctx, desired, recreate); err != nil || result.Action != kinds.EnsureRecreated || result.Diff == nil {
			t.Errorf("got %q and %v, want a recreation with its diff", result, err)
		}
	}
	w.has(desired, `/metadata/resourceVersion: "`+live.ResourceVersion+`"`)
}
