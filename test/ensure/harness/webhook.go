// Package harness has what the tests of Ensure and the comparison share: a mutating webhook on a real
// API server, and Ensure for an object of any built-in kind.
package harness

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"sync"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/reconcilegen/reconcile-gen/test/internal/apiserver"
	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

// Server is an API server with a mutating webhook that edits the objects it is told about.
type Server struct {
	*apiserver.Server
	stopWebhook func()

	mu    sync.Mutex
	rules map[client.ObjectKey]cases.Rule
}

// Start starts the server, and returns once it calls the webhook.
func Start(ctx context.Context, opts apiserver.Options) (*Server, error) {
	opts.Mutating = append(opts.Mutating, configuration())
	server, err := apiserver.Start(opts)
	if err != nil {
		return nil, err
	}
	s := &Server{Server: server, rules: map[client.ObjectKey]cases.Rule{}}
	if s.stopWebhook, err = server.ServeWebhooks(&admission.Webhook{Handler: admission.HandlerFunc(s.handle)}); err != nil {
		return nil, errors.Join(err, server.Stop())
	}
	if err := s.awaitWebhook(ctx); err != nil {
		return nil, errors.Join(err, s.Stop())
	}
	return s, nil
}

// Stop stops the server and the webhook.
func (s *Server) Stop() error {
	defer s.stopWebhook()
	return s.Server.Stop()
}

// SetRule replaces what the webhook does to obj. Real admission seldom goes by an object's exact name, so
// the rule also holds for that name with a dash and one more word.
func (s *Server) SetRule(obj client.Object, rule cases.Rule) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.rules[client.ObjectKeyFromObject(obj)] = rule
}

func (s *Server) rule(key client.ObjectKey) cases.Rule {
	s.mu.Lock()
	defer s.mu.Unlock()
	if dash := strings.LastIndex(key.Name, "-"); s.rules[key] == nil && dash > 0 {
		key.Name = key.Name[:dash]
	}
	return s.rules[key]
}

func (s *Server) handle(_ context.Context, req admission.Request) admission.Response {
	rule := s.rule(client.ObjectKey{Namespace: req.Namespace, Name: req.Name})
	if rule == nil {
		return admission.Allowed("")
	}
	edited, err := edit(req.Object.Raw, rule, req.Operation == admissionv1.Create)
	if err != nil {
		return admission.Errored(http.StatusInternalServerError, err)
	}
	return admission.PatchResponseFromRaw(req.Object.Raw, edited)
}

func edit(raw []byte, rule cases.Rule, create bool) ([]byte, error) {
	var doc cases.Document
	if err := json.Unmarshal(raw, &doc); err != nil {
		return nil, err
	}
	doc, err := rule(doc, create).Apply(doc)
	if err != nil {
		return nil, err
	}
	return json.Marshal(doc)
}

func (s *Server) awaitWebhook(ctx context.Context) error {
	namespace, err := s.NewNamespace(ctx)
	if err != nil {
		return err
	}
	meta := metav1.ObjectMeta{Namespace: namespace, Name: "probe"}
	s.SetRule(&corev1.ConfigMap{ObjectMeta: meta}, cases.Edits{"/data/admitted": "yes"}.Rule(""))
	return wait.PollUntilContextTimeout(ctx, 20*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
		probe := &corev1.ConfigMap{ObjectMeta: meta}
		err := s.Client.Create(ctx, probe, client.DryRunAll)
		return len(probe.Data) > 0, err
	})
}

func configuration() *admissionregistrationv1.MutatingWebhookConfiguration {
	return &admissionregistrationv1.MutatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: "edits"},
		Webhooks: []admissionregistrationv1.MutatingWebhook{{
			Name:                    "edits.example.test",
			AdmissionReviewVersions: []string{"v1"},
			SideEffects:             new(admissionregistrationv1.SideEffectClassNone),
			TimeoutSeconds:          new(int32(30)),
			ClientConfig:            admissionregistrationv1.WebhookClientConfig{Service: &admissionregistrationv1.ServiceReference{Path: new("/edit")}},
			NamespaceSelector: &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{{
				Key: corev1.LabelMetadataName, Operator: metav1.LabelSelectorOpNotIn, Values: []string{"default", "kube-system"},
			}}},
			Rules: []admissionregistrationv1.RuleWithOperations{{
				Operations: []admissionregistrationv1.OperationType{admissionregistrationv1.Create, admissionregistrationv1.Update},
				Rule: admissionregistrationv1.Rule{
					APIGroups: []string{"*"}, APIVersions: []string{"*"}, Resources: []string{"*"},
					Scope: new(admissionregistrationv1.NamespacedScope),
				},
			}},
		}},
	}
}
