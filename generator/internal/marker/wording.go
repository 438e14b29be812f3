package marker

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/reconcilegen/reconcile-gen/markers"
)

// Words reports whether the marker says anything about its errors.
func (m *Marker) Words() bool { return m.Message != "" || m.Error != "" }

// braced matches what a reader would take for a placeholder.
var braced = regexp.MustCompile(`\{ *[\w.]+ *\}`)

// readWording reads one of the arguments about an update marker's errors.
func (m *Marker) readWording(arg Arg, value string) error {
	switch {
	case arg == errorArg && value != markers.Invalid && value != markers.Forbidden:
		return fmt.Errorf("error is %q or %q, not %q; write one of them", markers.Invalid, markers.Forbidden, value)
	case arg == errorArg:
		m.Error = value
		return nil
	case strings.TrimSpace(value) == "":
		return errors.New("the message is empty; write what the user should know, or leave it out")
	case m.Message != "":
		return errors.New("the marker has both message and messagef; keep one")
	}
	m.Message, m.Fills = value, arg == messagefArg
	for _, name := range braced.FindAllString(value, -1) {
		if m.Fills && name != "{old}" && name != "{new}" {
			return fmt.Errorf("messagef has no value %s; write {old} or {new}", name)
		}
	}
	return nil
}
