package plan

import "slices"

// Stage is the fields of a struct that are merged at one time.
type Stage struct {
	Fields []*Field
	// Rounds is how often. One derived default may read another, and each field changes at most once.
	Rounds int
}

// The stages. A function that reads the merged struct comes after the fields that it may read.
const (
	plainStage = iota
	derivedStage
	customStage
	conditionalStage
	stageCount
)

// ReadsMerged reports whether the condition asks about the struct that is being merged.
func (c Cond) ReadsMerged() bool { return c.Kind == MergedCond && c.On == OnHolder }

func stageOf(slot *Slot) int {
	switch {
	case slot.Cond != nil && slot.Cond.ReadsMerged(), slices.ContainsFunc(slot.Args, Cond.ReadsMerged):
		return conditionalStage
	case slot.Cond != nil:
		return max(stageOf(slot.Then), stageOf(slot.Else))
	case slot.Custom.Merge != "" || slot.Default != nil && slot.Default.OwnSide:
		return customStage
	case slot.Default != nil && slot.Default.Func != nil:
		return derivedStage
	}
	return plainStage
}

// orderFields fills in a struct's Stages.
func (n *Node) orderFields() {
	var stages [stageCount]Stage
	for _, f := range n.SpecFields() {
		at := stageOf(f.Slot)
		stages[at].Fields = append(stages[at].Fields, f)
		// No built-in default reads another.
		if at == derivedStage && f.Slot.Base().Default.Func.Pkg != nil {
			stages[at].Rounds++
		}
	}
	for _, stage := range stages {
		if stage.Rounds = max(stage.Rounds, 1); stage.Fields != nil {
			n.Stages = append(n.Stages, stage)
		}
	}
}
