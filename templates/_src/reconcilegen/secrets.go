package reconcilegen

import (
	"encoding/base64"
	"errors"
	"sort"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
)

// hideSecrets returns the server's error without the sensitive values of the documents, which validation quotes.
func (c *call) hideSecrets(err error, docs ...jsondoc.Doc) error {
	var server apierrors.APIStatus
	if !errors.As(err, &server) {
		return err
	}
	var secrets []string
	for _, doc := range docs {
		secrets = spellSecrets(secrets, c.root(), doc)
	}
	sort.Slice(secrets, func(i, j int) bool { return len(secrets[i]) > len(secrets[j]) }) // one may start with another
	pairs := make([]string, 0, 2*len(secrets))
	for _, secret := range secrets {
		pairs = append(pairs, secret, "<hidden>")
	}
	hide := strings.NewReplacer(pairs...).Replace

	status := server.Status()
	if hide(status.Message) == status.Message && status.Details == nil || len(secrets) == 0 {
		return err
	}
	status.Message, status.Details = hide(status.Message), status.Details.DeepCopy()
	for i := 0; status.Details != nil && i < len(status.Details.Causes); i++ {
		status.Details.Causes[i].Message = hide(status.Details.Causes[i].Message)
	}
	return &apierrors.StatusError{ErrStatus: status}
}

// spellSecrets appends the ways in which a message may spell each sensitive value in doc.
func spellSecrets(secrets []string, s *layout.Path, doc jsondoc.Doc) []string {
	if s.Has(layout.Sensitive) {
		s.Is &^= layout.Opaque
	}
	s.Each(doc, func(child *layout.Path, value jsondoc.Doc) { secrets = spellSecrets(secrets, child, value) })
	if !s.Has(layout.Sensitive) || doc.IsZero() || doc.IsObject() || doc.IsList() {
		return secrets
	}
	text, isText := doc.Text()
	if !isText {
		return append(secrets, string(doc))
	}
	texts := []string{text}
	if decoded, err := base64.StdEncoding.DecodeString(text); err == nil && len(decoded) > 0 {
		texts = append(texts, string(decoded))
	}
	for _, text := range texts {
		secrets = append(secrets, strconv.Quote(text), string(jsondoc.Quote(text)), jsondoc.Quote(text).Escaped())
		if len(text) > 3 { // a shorter one is in most words
			secrets = append(secrets, text)
		}
	}
	return secrets
}
