package conformance

import (
	"slices"
	"strings"
	"testing"

	"github.com/reconcilegen/reconcile-gen/test/internal/cases"
)

// exception is an update that only the server refuses. The manual's page on built-in kinds lists each.
type exception struct {
	kind, fixture, pointer string
	// before is a minor version of the server from which on there is no exception.
	before int
	// silent turns it round: the server accepts the update and stores none of it, and only ValidateUpdate refuses.
	silent bool
}

var exceptions = []exception{
	{kind: "Service", fixture: "headless", pointer: "/spec/selector"},
	{kind: "PersistentVolumeClaim", fixture: "class-annotation", pointer: "/metadata/annotations"},
	{kind: "PersistentVolumeClaim", fixture: "bound", pointer: "/spec/resources/requests/storage", before: 34},
	{kind: "Job", fixture: "suspended", pointer: "/spec/template/spec/containers/0/resources", before: 36},
	{kind: "CSINode", fixture: "rich", pointer: "/spec/drivers/0/allocatable", before: 35},
	{kind: "CertificateSigningRequest", fixture: "minimal", pointer: "/spec", silent: true},
	{kind: "CertificateSigningRequest", fixture: "rich", pointer: "/spec", silent: true},
	{kind: "StatefulSet", fixture: "rich", pointer: "/spec/revisionHistoryLimit", before: 34},
}

func (e exception) isFor(f fixture) bool { return e.kind == f.kindName() && e.fixture == f.Name }

func TestEveryExceptionHasAFixture(t *testing.T) {
	fixtures := slices.DeleteFunc(loadFixtures(t), func(f fixture) bool { return f.CreateOnly })
	for _, e := range exceptions {
		if !slices.ContainsFunc(fixtures, e.isFor) {
			t.Errorf("the oracle judges no fixture for %+v", e)
		}
	}
}

// exceptions returns those that hold for the fixture on this server.
func (o oracle) exceptions() []exception {
	return slices.DeleteFunc(slices.Clone(exceptions), func(e exception) bool {
		return !e.isFor(o.fixture) || e.before != 0 && o.server.Minor >= e.before
	})
}

// useException reports whether an exception excuses a fault.
func (o oracle) useException(edits cases.Edits, fault string) bool {
	for _, e := range o.exceptions() {
		for pointer := range edits {
			excused := map[bool]string{false: onlyServerRefuses, true: onlyWeRefuse}[e.silent]
			if strings.HasPrefix(pointer, e.pointer) && strings.HasPrefix(fault, excused) {
				o.used[e] = true
				return true
			}
		}
	}
	return false
}

// checkExceptionsWereUsed fails on an exception that excused nothing, since it could hide a later fault.
func (o oracle) checkExceptionsWereUsed(t *testing.T) {
	for _, e := range o.exceptions() {
		if !o.used[e] {
			t.Errorf("server 1.%d needs no exception for %s; remove it, or lower its version", o.server.Minor, e.pointer)
		}
	}
}
