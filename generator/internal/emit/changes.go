package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/reconcilegen/reconcile-gen/generator/internal/model"
)

// Changes runs the helpers of DiffSpec, which are told the class of each slot that has one.

func changeSetName(root *model.Root) string { return root.Decl.Name() + "ChangeSet" }

func (g *generator) declareChangeSet(root *model.Root) {
	name := changeSetName(root)
	var fields []code
	for _, class := range root.Classes {
		fields = append(fields, jen.Id(class.Name).Bool())
	}
	fields = append(fields,
		jen.Comment("Other is set by a change in no class."), jen.Id("Other").Bool(),
		jen.Comment("Fields has the changes, in the order of DiffSpec."), expr("Fields []FieldChange"))
	g.declare(name+" says what differs between two "+root.Decl.Name()+" values, and which classes that is in.", jen.Type().Id(name).Struct(fields...))
	g.declare("Mask returns the changed paths, each cut at its first list or map, sorted and unique.",
		expr("func (s $) Mask() []string { return zzMask(s.Fields) }", jen.Id(name)))
}

// changeSet returns the statements that list the changes from live to merged.
func (g *generator) changeSet(root *model.Root) []code {
	var fields []code
	for _, class := range root.Classes {
		fields = append(fields, expr("$: changes.classes[$]", jen.Id(class.Name), jen.Lit(class.Name)))
	}
	fields = append(fields, expr(`Other: changes.classes[""]`), expr("Fields: changes.fields"))
	return []code{
		expr("changes := zzChangesOf(live, merged, $)", g.diffRoot(root)),
		jen.Return(jen.Id(changeSetName(root)).Add(onePerLine(fields...))),
	}
}

// classed tells d the class of a slot's changes.
func classed(d code, slot *model.Slot) code {
	switch class := slot.ContentClass(); {
	case slot.Volatile:
		return expr("$.inClass(zzVolatile)", d)
	case class != "":
		return expr("$.inClass($)", d, jen.Lit(class))
	}
	return d
}

// withParts tells d how to look into an item or a pointer's target that comes or goes, if its values differ in class.
func (g *generator) withParts(d code, n *model.Node, item *model.Slot) code {
	if len(item.Node.Classes) == 0 && !item.Node.Below.Volatile || n.List.Pairing == model.ByValue {
		return d
	}
	return call("zzWithParts", d, g.diffItemsIn(n, item))
}
