package cases

import (
	"encoding/json"
	"maps"
	"strconv"
	"strings"
	"sync/atomic"
)

// Rule returns what a mutating webhook does to one write of an object.
type Rule func(obj Document, create bool) Edits

// When says to which writes a webhook's edits apply.
type When string

// The empty When stands for every write.
const (
	AtCreation   When = "created"
	WhereMissing When = "missing"
)

// Rule returns a rule that makes the edits, with a new number each time for the text "$fresh".
func (e Edits) Rule(when When) Rule {
	var count atomic.Int64
	return func(obj Document, create bool) (edits Edits) {
		if when == AtCreation && !create {
			return nil
		}
		_ = json.Unmarshal([]byte(strings.ReplaceAll(text(e), "$fresh", strconv.FormatInt(count.Add(1), 10))), &edits) // it is JSON
		maps.DeleteFunc(edits, func(pointer string, _ Value) bool { return when == WhereMissing && obj.Get(pointer) != nil })
		return edits
	}
}
