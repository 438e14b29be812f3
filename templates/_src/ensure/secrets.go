package ensure

import (
	"encoding/base64"
	"errors"
	"sort"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// hideSecrets returns the server's error without the sensitive values of the documents, which validation quotes.
func (c *zzCall) hideSecrets(err error, docs ...zzDoc) error {
	var server apierrors.APIStatus
	if !errors.As(err, &server) {
		return err
	}
	var secrets []string
	for _, doc := range docs {
		secrets = zzSpellSecrets(secrets, c.root(), doc)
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

// zzSpellSecrets appends the ways in which a message may spell each sensitive value in doc.
func zzSpellSecrets(secrets []string, s *zzPlace, doc zzDoc) []string {
	if s.has(zzIsSensitive) {
		s.is &^= zzIsOpaque
	}
	s.each(doc, func(child *zzPlace, value zzDoc) { secrets = zzSpellSecrets(secrets, child, value) })
	if !s.has(zzIsSensitive) || doc.isZero() || doc.isObject() || doc.isList() {
		return secrets
	}
	text, isText := doc.text()
	if !isText {
		return append(secrets, string(doc))
	}
	texts := []string{text}
	if decoded, err := base64.StdEncoding.DecodeString(text); err == nil && len(decoded) > 0 {
		texts = append(texts, string(decoded))
	}
	for _, text := range texts {
		secrets = append(secrets, strconv.Quote(text), string(zzQuote(text)), zzQuote(text).escaped())
		if len(text) > 3 { // a shorter one is in most words
			secrets = append(secrets, text)
		}
	}
	return secrets
}
