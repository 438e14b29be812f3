package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/reconcilegen/reconcile-gen/generator/internal/layout"
)

// layoutTable writes the table from which the engine learns the rules of each field.
func (g *generator) layoutTable(structs []*layout.Struct) code {
	var rows []code
	for _, s := range structs {
		var entries []code
		for _, entry := range s.Entries {
			entries = append(entries, g.layoutEntry(entry, expr("At: $", jen.Lit(entry.Name))))
		}
		body := onePerLine(entries...)
		if len(entries) == 1 {
			body = jen.Values(entries...)
		}
		fields := []code{expr("Name: $", jen.Lit(s.Name))}
		if s.Holds != 0 {
			fields = append(fields, expr("Holds: $", g.layoutTraits(s.Holds)))
		}
		rows = append(rows, jen.Values(append(fields, expr("Entries: []$$", g.engine("layout.Entry"), body))...))
	}
	return g.engine("layout.Table").Add(onePerLine(rows...))
}

func (g *generator) layoutEntry(entry layout.Entry, fields ...code) code {
	if entry.Traits != 0 {
		fields = append(fields, expr("Is: $", g.layoutTraits(entry.Traits)))
	}
	if entry.Keys != nil {
		fields = append(fields, expr("Keys: $", stringList(entry.Keys)))
	}
	if entry.ManagedKeys != nil {
		fields = append(fields, expr("ManagedKeys: $", stringList(entry.ManagedKeys)))
	}
	if entry.Of != nil {
		fields = append(fields, expr("Of: $", jen.Lit(entry.Of.Name)))
	}
	if n := entry.Normalized; n != nil {
		t := g.typ(n.Shape.Type)
		fields = append(fields, expr("Normalize: $(func(v $) $ { return $ })", g.engine("layout.OnJSON"), t, t, g.callNormalize(n, jen.Id("v"))))
	}
	return jen.Values(fields...)
}

func stringList(texts []string) code {
	var items []code
	for _, text := range texts {
		items = append(items, jen.Lit(text))
	}
	return expr("[]string").Values(items...)
}

func (g *generator) layoutTraits(traits layout.Traits) code {
	union := jen.Null()
	for i, name := range traits.Names() {
		if i > 0 {
			union.Op("|")
		}
		union.Add(g.engine("layout." + name))
	}
	return union
}
