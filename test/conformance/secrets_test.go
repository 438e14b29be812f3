package conformance

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/reconcilegen/reconcile-gen/zz_generated_examples/builtin"
)

func TestSecretValuesAreNeverShown(t *testing.T) {
	live := &corev1.Secret{Immutable: new(true), Data: map[string][]byte{"changed": []byte("old-value"), "gone": []byte("gone-value")}}
	desired := &corev1.Secret{
		Immutable:  new(true),
		Data:       map[string][]byte{"added": []byte("added-value")},
		StringData: map[string]string{"changed": "new-value"},
	}
	diff, errs := builtin.SecretDiffSpec(live, desired), builtin.SecretValidateUpdate(live, desired)
	if len(diff) == 0 || len(errs) != 1 || errs[0].Field != "data" {
		t.Fatalf("got the diff %q and the errors %v, want some lines and one error at data", diff, errs)
	}
	shown := fmt.Sprint(diff, errs[0].Error(), errs[0].BadValue)
	for _, value := range []string{"old-value", "gone-value", "added-value", "new-value"} {
		if strings.Contains(shown, value) || strings.Contains(shown, base64.StdEncoding.EncodeToString([]byte(value))) {
			t.Errorf("%s is shown in %s", value, shown)
		}
	}
}
