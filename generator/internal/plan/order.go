package plan

import (
	"slices"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
)

// The stages. A function that reads the merged struct comes after the fields that it may read.
const (
	plainStage = iota
	derivedStage
	customStage
	conditionalStage
	stageCount
)

func stageOf(slot *model.Slot) int {
	switch {
	case slot.Cond != nil && slot.Cond.ReadsMerged(), slices.ContainsFunc(slot.Args, model.Cond.ReadsMerged):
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
func orderFields(n *model.Node) {
	var stages [stageCount]model.Stage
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
