// Package cel checks the CEL that users write in markers against their Go types. To the server an object is plain
// JSON, so it takes a field that does not exist for one that is unset, and a string for simply unequal to a number.
package cel

import (
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"

	syntax "github.com/reconcilegen/reconcile-gen/generator/internal/celsyntax"
	"github.com/reconcilegen/reconcile-gen/generator/internal/marker"
	"github.com/reconcilegen/reconcile-gen/generator/internal/shapes"
)

// Names has the type of each variable that an expression may read.
type Names map[string]*shapes.Shape

// Check returns the first fault of an expression that must give a value of the type result.
func Check(source string, names Names, result *shapes.Shape) error {
	node, err := syntax.Parse(source)
	if err != nil {
		return err
	}
	c := checker{names: map[string]value{}, err: &err}
	for name, shape := range names {
		c.names[name] = partOf(shape)
	}
	c.want(c.check(node), partOf(result).sort, "the expression")
	return err
}

type checker struct {
	names map[string]value
	err   *error
}

func (c checker) failf(format string, args ...any) value {
	if *c.err == nil {
		*c.err = fmt.Errorf(format, args...)
	}
	return value{}
}

func (c checker) want(v value, wanted sort, what string) {
	if v.optional {
		c.failf("%s is an optional; end it with orValue or hasValue", what)
	} else if v.clashes(value{sort: wanted}) {
		c.failf("%s is %s, but must be %s", what, v, wanted)
	}
}

func (c checker) with(name string, v value) checker {
	c.names = maps.Clone(c.names)
	c.names[name] = v
	return c
}

func (c checker) checkAll(nodes []*syntax.Node) (values []value) {
	for _, node := range nodes {
		values = append(values, c.check(node))
	}
	return values
}

func (c checker) check(n *syntax.Node) value {
	switch n.Kind {
	case syntax.Ident:
		if v, ok := c.names[n.Name]; ok || slices.Contains(globals, n.Name) {
			return v
		}
		return c.failf("there is no %s here; there is %s", n.Name, strings.Join(slices.Sorted(maps.Keys(c.names)), ", "))
	case syntax.Select:
		holder := c.check(n.Args[0])
		return c.field(holder, n.Name).asOptional(holder.optional || n.Optional)
	case syntax.Index:
		holder := c.check(n.Args[0])
		if c.check(n.Args[1]); n.Args[1].Kind == syntax.String {
			return c.field(holder, n.Args[1].Name).asOptional(holder.optional || n.Optional)
		}
		return holder.within().asOptional(holder.optional || n.Optional)
	case syntax.Call:
		return c.call(n.Name, n.Args)
	case syntax.Method:
		return c.method(n)
	case syntax.Operator:
		return c.operator(n)
	case syntax.List:
		items := c.checkAll(n.Args)
		if items == nil {
			return value{sort: aList}
		}
		for _, item := range items {
			items[0] = items[0].or(item)
		}
		return listOf(items[0])
	case syntax.Map:
		c.checkAll(n.Args)
	}
	return value{sort: map[syntax.Kind]sort{syntax.Map: anObject, syntax.String: aString, syntax.Number: aNumber, syntax.Bool: aBool}[n.Kind]}
}

// field steps to one of a struct, or to a key of a map.
func (c checker) field(holder value, name string) value {
	switch shape := holder.shape; {
	case holder.sort != anObject && holder.sort != unknown:
		return c.failf("%q is selected from %s, which has no fields", name, holder.sort)
	case shape == nil:
		return value{}
	case shape.Kind == shapes.Map:
		return holder.within()
	case shape.Route(name) == nil:
		hint := ""
		if nearest := marker.Nearest(name, shape.JSONNames()); nearest != "" {
			hint = fmt.Sprintf("; did you mean %q?", nearest)
		} else if shape.Kind == shapes.Struct {
			hint = fmt.Sprintf("; it has %q", shape.JSONNames())
		}
		return c.failf("%s has no JSON field %q%s", types.TypeString(shape.Type, func(*types.Package) string { return "" }), name, hint)
	case shape.Route(name).Field().Quoted:
		return value{}
	}
	return partOf(holder.shape.Route(name).Field().Shape)
}

func (c checker) operator(n *syntax.Node) value {
	args := c.checkAll(n.Args)
	first, last := args[0], args[len(args)-1]
	switch n.Name {
	case "?":
		c.want(first, aBool, "the condition before ?")
		return args[1].or(last)
	case "!", "&&", "||":
		c.want(first, aBool, "an operand of "+n.Name)
		c.want(last, aBool, "an operand of "+n.Name)
	case "in":
		c.want(last, unknown, "what follows in")
		if n.Args[0].Kind == syntax.String && last.sort == anObject {
			c.field(last, n.Args[0].Name)
		} else if last.sort == aList && first.clashes(last.within()) {
			c.failf("in looks for %s in a list whose items are each %s", first, last.within())
		}
	case "==", "!=", "<", "<=", ">", ">=":
		if first.clashes(last) {
			c.failf("%s compares %s with %s", n.Name, first, last)
		}
	default:
		c.want(first, unknown, "an operand of "+n.Name)
		c.want(last, unknown, "an operand of "+n.Name)
		return first.or(last)
	}
	return value{sort: aBool}
}

func (c checker) call(name string, nodes []*syntax.Node) value {
	switch args := c.checkAll(nodes); {
	case name == "has" && (len(nodes) != 1 || nodes[0].Kind != syntax.Select || nodes[0].Optional):
		return c.failf("has takes one field, as in has(self.name)")
	case name == "has":
		return value{sort: aBool}
	case name == "dyn" && len(args) == 1:
		return args[0]
	case (name == "optional.of" || name == "optional.ofNonZeroValue") && len(args) == 1:
		return args[0].asOptional(true)
	case name == "optional.none":
		return value{optional: true}
	case name == "optional.unwrap" && len(args) == 1:
		return listOf(args[0].within().asOptional(false))
	}
	result, known := results[name]
	if !known {
		return c.failf("the server's CEL has no function %s", name)
	}
	return value{sort: result}
}

func (c checker) method(n *syntax.Node) value {
	target, name, nodes := n.Args[0], n.Name, n.Args[1:]
	if _, isVariable := c.names[target.Name]; target.Kind == syntax.Ident && !isVariable && slices.Contains(namespaces, target.Name) {
		return c.call(target.Name+"."+name, nodes)
	}
	v := c.check(target)
	if arity := macros[name]; arity != nil {
		return c.macro(v, name, nodes, arity)
	}
	switch args := c.checkAll(nodes); {
	case (name == "orValue" || name == "or" || name == "value" || name == "hasValue") && !v.optional && v.sort != unknown:
		return c.failf("%s is for an optional, not for %s; select the field with .?name", name, v)
	case name == "orValue" && len(args) == 1:
		if v = v.asOptional(false); v.clashes(args[0]) && v.sort != aList && v.sort != anObject {
			return c.failf("orValue gives %s in place of %s", args[0], v)
		}
		return v
	case name == "or" && len(args) == 1:
		return v.or(args[0])
	case name == "value":
		return v.asOptional(false)
	case name != "hasValue" && v.optional:
		c.want(v, unknown, "what "+name+" is called on")
	case name == "first" || name == "last":
		return v.within().asOptional(true)
	case name == "unwrapOpt":
		return listOf(v.within().asOptional(false))
	case slices.Contains([]string{"distinct", "sort", "reverse", "slice"}, name):
		return v
	}
	return c.call(name, nodes)
}

// macros has the numbers of arguments that each takes. The first is a name, and so is the second where one more is taken.
var macros = map[string][]int{
	"all": {2, 3}, "exists": {2, 3}, "exists_one": {2, 3}, "existsOne": {2, 3}, "filter": {2}, "map": {2, 3}, "optMap": {2}, "optFlatMap": {2},
	"sortBy": {2}, "transformList": {3, 4}, "transformMap": {3, 4}, "transformMapEntry": {3, 4},
}

func (c checker) macro(v value, name string, nodes []*syntax.Node, arity []int) value {
	variables := 1
	if name != "map" && len(nodes) > 2 {
		variables = 2
	}
	if !slices.Contains(arity, len(nodes)) || slices.ContainsFunc(nodes[:variables], func(n *syntax.Node) bool { return n.Kind != syntax.Ident }) {
		return c.failf("%s takes a name and an expression, as in %[1]s(x, x != '')", name)
	}
	key, item := value{}, v.within()
	switch {
	case strings.HasPrefix(name, "opt"):
		item = v.asOptional(false)
	case v.optional || v.sort != anObject && v.sort != aList && v.sort != unknown:
		c.want(v, aList, "what "+name+" is called on")
	case v.sort == anObject && variables == 1:
		item = key
	}
	inner := c.with(nodes[0].Name, key).with(nodes[variables-1].Name, item)
	bodies := inner.checkAll(nodes[variables:])
	last := bodies[len(bodies)-1]
	if len(bodies) > 1 || slices.Contains([]string{"all", "exists", "exists_one", "existsOne", "filter"}, name) {
		c.want(bodies[0], aBool, "the condition of "+name)
	}
	switch name {
	case "filter", "sortBy":
		return listOf(item)
	case "map", "transformList":
		return listOf(last)
	case "optMap", "optFlatMap":
		return last.asOptional(true)
	case "transformMap", "transformMapEntry":
		return value{sort: anObject}
	}
	return value{sort: aBool}
}
