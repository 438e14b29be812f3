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
}

var exceptions = []exception{
	{kind: "Service", fixture: "headless", pointer: "/spec/selector"},
	{kind: "PersistentVolumeClaim", fixture: "class-annotation", pointer: "/metadata/annotations"},
	{kind: "PersistentVolumeClaim", fixture: "bound", pointer: "/spec/resources/requests/storage", before: 34},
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
			if strings.HasPrefix(pointer, e.pointer) && strings.HasPrefix(fault, onlyServerRefuses) {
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
