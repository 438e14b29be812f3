package bench

import (
	"crypto/sha256"
	"encoding/json"
	"testing"

	"github.com/reconcilegen/reconcile-gen/test/hashes"
	"github.com/reconcilegen/reconcile-gen/zz_generated_examples/builtin"
)

func BenchmarkChangesAndHashes(b *testing.B) {
	deployment := createObjects(b).deployment
	versus(b, "NoChanges/EqualSpec",
		func() bool { return builtin.DeploymentChanges(deployment.live, deployment.desired).Fields == nil },
		func() bool { return builtin.DeploymentEqualSpec(deployment.live, deployment.desired) })

	for name, template := range map[string]*hashes.PodTemplate{"Sent": &deployment.desired.Spec.Template, "Stored": &deployment.live.Spec.Template} {
		versus(b, name+"Template/json", func() bool { return hashes.PodTemplateHashSpec(template) != "" }, func() bool {
			document, err := json.Marshal(template)
			return err == nil && sha256.Sum256(document) != [sha256.Size]byte{}
		})
	}
}
