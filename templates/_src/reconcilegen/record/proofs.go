package record

import (
	"crypto/hmac"
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/diff"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
)

// A sensitive value has no digest, since anyone who can read the annotation could test a guess against it. Where admission
// has changed such a value, the record has a proof instead: a keyed hash of desired's value, whose key is the live one.

const proofSize = 9

// Prover makes the proofs for one live object.
type Prover struct {
	// Live returns the sums of that object.
	Live func() *Sums
	Name string
}

// Proof returns the proof that admission turned desired's value into live's. Where live's is no secret, or missing, the key
// is all of the object's sensitive values. It is empty if there are none.
func (p Prover) Proof(change diff.Change) string {
	key := []byte(change.Live.String())
	if !change.Has(layout.Sensitive) || change.Live.IsZero() || change.Order {
		key = p.Live().sensitive
	}
	if len(key) == 0 {
		return ""
	}
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(jsondoc.EncodeValue([]string{p.Name, change.Key(), change.Live.String(), change.Merged.String()}).String()))
	return string(mac.Sum(nil)[:proofSize])
}

// JoinProofs returns the form in which an entry holds proofs.
func JoinProofs(proofs []string) []byte {
	return []byte(strings.Join(slices.Sorted(slices.Values(proofs)), ""))
}

// Proves reports whether any manager has left the proof for a change.
func (r Record) Proves(p Prover, change diff.Change) bool {
	for _, entry := range r.Managers {
		if len(entry.Proofs) == 0 {
			continue
		}
		wanted := p.Proof(change)
		for proof := range slices.Chunk(entry.Proofs, proofSize) {
			if string(proof) == wanted {
				return true
			}
		}
	}
	return false
}
