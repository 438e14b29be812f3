package request

import (
	"encoding/base64"
	"errors"
	"slices"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/jsondoc"
	"github.com/reconcilegen/reconcile-gen/templates/_src/reconcilegen/layout"
)

// lastApplied is the annotation in which kubectl keeps a copy of a whole object, secrets included.
const lastApplied = "kubectl.kubernetes.io/last-applied-configuration"

// A value that is shorter than this is hidden only where it is quoted, since it is a part of too many words. Values that are
// only hidden by default, such as a container's arguments, are more often ordinary words.
const (
	shortestSensitive = 4
	shortestHidden    = 6
)

// hideSecrets returns the server's error without the hidden values of the documents, which validation quotes.
func (o Object) hideSecrets(err error, docs ...jsondoc.Doc) error {
	var server apierrors.APIStatus
	if !errors.As(err, &server) || apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) { // these quote no value
		return err
	}
	var secrets []string
	for _, doc := range docs {
		secrets = o.spellSecrets(secrets, o.Kind.Layout.Root(), doc)
	}
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) }) // one may start with another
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

// spellSecrets appends the ways in which a message may spell each hidden value in doc.
func (o Object) spellSecrets(secrets []string, s *layout.Path, doc jsondoc.Doc) []string {
	s.Is &^= layout.Opaque
	s.Each(doc, func(child *layout.Path, value jsondoc.Doc) { secrets = o.spellSecrets(secrets, child, value) })
	if !s.Has(layout.Hidden) && s.Name != lastApplied || doc.IsZero() || doc.IsObject() || doc.IsList() {
		return secrets
	}
	text, isText := doc.Text()
	switch {
	case !isText:
		return append(secrets, doc.String())
	case text == o.Key.Name, text == o.Key.Namespace: // every message shows these
		return secrets
	}
	texts, shortest := []string{text, base64.StdEncoding.EncodeToString([]byte(text))}, shortestHidden // a Secret's stringData is stored so
	if decoded, err := base64.StdEncoding.DecodeString(text); err == nil && len(decoded) > 0 {
		texts = append(texts, string(decoded))
	}
	if s.Has(layout.Sensitive) {
		shortest = shortestSensitive
	}
	for _, text := range texts {
		for _, quoted := range []string{strconv.Quote(text), jsondoc.Quote(text).String(), jsondoc.Quote(text).Escaped()} {
			// Strict field validation quotes the JSON of the whole object once more.
			for _, twice := range []string{strconv.Quote(quoted), jsondoc.Quote(quoted).Escaped()} {
				secrets = append(secrets, quoted, twice[1:len(twice)-1])
			}
		}
		if len(text) >= shortest {
			secrets = append(secrets, text)
		}
	}
	return secrets
}
