package cel

import (
	"go/types"
	"strings"
	"testing"

	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

func object(name string, members ...*shapes.Member) *shapes.Shape {
	return &shapes.Shape{Type: types.NewNamed(types.NewTypeName(0, nil, name, nil), types.NewStruct(nil, nil), nil), Kind: shapes.Struct, Members: members}
}

func TestCheck(t *testing.T) {
	scalar := func(kind types.BasicKind) *shapes.Shape {
		return &shapes.Shape{Type: types.Typ[kind], Kind: shapes.Scalar}
	}
	of := func(kind shapes.Kind, elem *shapes.Shape) *shapes.Shape {
		return &shapes.Shape{Type: types.NewSlice(types.Typ[types.Int]), Kind: kind, Elem: elem}
	}
	field := func(name string, shape *shapes.Shape) *shapes.Member { return &shapes.Member{JSON: name, Shape: shape} }
	pool := object("Pool", field("name", scalar(types.String)), field("x-size", scalar(types.Int32)))
	spec := object("Spec",
		field("", object("Base", field("locked", scalar(types.Bool)))), field("pool", of(shapes.Pointer, pool)), field("pools", of(shapes.Slice, pool)),
		field("byName", of(shapes.Map, pool)), field("raw", of(shapes.RawJSON, nil)), field("size", of(shapes.Quantity, nil)))
	const misspelt = `Pool has no JSON field "nme"; did you mean "name"?`
	for source, want := range map[string]string{
		`!self.?locked.orValue(false) && has(self.pool) && 'name' in self.pool`:                          "",
		`self.?pool[?'x-size'].orValue(0) > size(self.pools) && self.raw.any.thing[0] == 1`:              "",
		`self.byName.all(k, k.startsWith('a') && self.byName[k].name != '') && self.byName.a.name == ''`: "",
		`self.?pools.orValue([]).map(self, self.name).exists(n, n in ['a'])`:                             "",
		`quantity(string(self.size)).isLessThan(quantity('1')) || self.size == 0 || self.size == '0'`:    "",
		`sets.contains(self.pools.map(p, p.name), ['a']) && type(self.size) == string`:                   "",
		`self.?pool.?name == optional.of('a') || self.pool == null || request.dryRun`:                    "",

		`self.?pool.?nme.hasValue()`:                                     misspelt,
		`has(self.pool.nme)`:                                             misspelt,
		`'nme' in self.pool`:                                             misspelt,
		`self.?pool.orValue({})[?'nme'].hasValue()`:                      misspelt,
		`self.?pools.orValue([]).exists(p, p.?nme.hasValue())`:           misspelt,
		`self.pools.filter(p, true).map(p, [p])[0][0].nme == ''`:         misspelt,
		`self.byName.exists(k, has(self.byName[k].nme))`:                 misspelt,
		`self.byName.exists(k, v, has(v.nme))`:                           misspelt,
		`self.?pool.optMap(p, p.nme).hasValue()`:                         misspelt,
		`([] + dyn(self.pools)).all(p, has(p.nme))`:                      misspelt,
		`has((has(self.pool) ? self.pool : {}).nme)`:                     misspelt,
		`optional.ofNonZeroValue(self.pool).or(self.?pool).?nme == self`: misspelt,
		`self.?Locked.orValue(false)`:                                    `did you mean "locked"?`,
		`self.pool.?x__dash__size.hasValue()`:                            `Pool has no JSON field "x__dash__size"`,
		`self.?pools.?name.hasValue()`:                                   `"name" is selected from a list`,
		`oldself.locked`:                                                 "there is no oldself here; there is self",
		`variables.errors == ''`:                                         "there is no variables here",
		`self.pool.name.startswith('a')`:                                 "no function startswith",
		`self.?locked`:                                                   "the expression is an optional",
		`self.pool.name`:                                                 "the expression is a string, but must be a bool",
		`self.?locked != true`:                                           "!= compares an optional with a bool",
		`self.locked == 'true'`:                                          "== compares a bool with a string",
		`self.?locked.orValue('') == ''`:                                 "orValue gives a string in place of a bool",
		`self.locked.orValue(false)`:                                     "orValue is for an optional",
		`1 in self.pools.map(p, p.name)`:                                 "in looks for a number",
		`has(self)`:                                                      "has takes one field",
		`self.pools.exists(true)`:                                        "exists takes a name and an expression",
		`self.?pools.exists(p, true)`:                                    "what exists is called on is an optional",
	} {
		err := Check(source, Names{"self": spec}, scalar(types.Bool))
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", source, err, want)
		}
	}
}
