// Package calls has a condition for each form of Go that a policy translates. Each decides whether the guard of its name may change.
//
// +groupName=calls.example.test
// +versionName=v1
package calls

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

// +reconcile:generate(only: "ValidateUpdate")
// +reconcile:policy
// +reconcile:mutable("guards.Function", when: "function")
// +reconcile:mutable("guards.Method", when: "method")
// +reconcile:mutable("guards.Getter", when: "getter")
// +reconcile:mutable("guards.Switch", when: "switches")
// +reconcile:mutable("guards.Range", when: "ranges")
// +reconcile:mutable("guards.First", when: "first")
// +reconcile:mutable("guards.Nested", when: "nested")
// +reconcile:mutable("guards.Indexed", when: "indexed")
// +reconcile:mutable("guards.Flag", when: "flag")
// +reconcile:mutable("guards.Map", when: "inMap")
// +reconcile:mutable("guards.Found", when: "found")
// +reconcile:mutable("guards.Search", when: "search")
// +reconcile:mutable("guards.Variadic", when: "variadic")
// +reconcile:mutable("guards.Affixes", when: "affixes")
// +reconcile:mutable("guards.Folded", when: "folded")
// +reconcile:mutable("guards.Trimmed", when: "trimmed")
// +reconcile:mutable("guards.IsTrue", when: "isTrue")
// +reconcile:mutable("guards.Condition", when: "condition")
// +reconcile:mutable("guards.Leaves", when: "leaves")
// +reconcile:mutable("guards.Equal", when: "equal")
// +reconcile:mutable(path: "guards.Twin", when: "twin", cel: "!('ratio' in oldSelf.?inputs.orValue({})) || oldSelf.inputs.ratio == 0 || [1, 0x2,].exists(n, n > 1) && self.?inputs[?'name'].orValue(r\"\").lowerAscii() == \"\"\"\\x61\"\"\" // )")
type Caller struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +reconcile:mutable
	In         Inputs     `json:"inputs"`
	Guards     Guards     `json:"guards"`
	Normalized Normalized `json:"normalized"`
}

type Guards struct {
	Function, Method, Getter, Switch, Range, First, Nested, Indexed, Flag, Map, Found, Search, Variadic int32
	Affixes, Folded, Trimmed, IsTrue, Condition, Leaves, Equal, Twin                                    int32
}

type Phase string

const (
	Ready Phase = "a"
	Done  Phase = "b"
)

func (p Phase) isOver() bool { return p == Done || p == "" }

type Inputs struct {
	Owner      `json:",inline"`
	Name       string             `json:"name,omitempty"`
	Phase      Phase              `json:"phase,omitempty"`
	Ratio      float64            `json:"ratio,omitempty"`
	Count      *int32             `json:"count,omitempty"`
	Tags       []string           `json:"tags"`
	Pool       *Pool              `json:"pool,omitempty"`
	Pools      []Pool             `json:"pools,omitempty"`
	Sizes      map[string]int32   `json:"sizes,omitempty"`
	Size       resource.Quantity  `json:"size,omitzero"`
	Since      *metav1.Time       `json:"since,omitempty"`
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

type Owner struct {
	Team string `json:"team,omitempty"`
}

func (o *Owner) hasTeam() bool { return o.Team != "" }

type Pool struct {
	Name  string   `json:"name,omitempty"`
	Size  int32    `json:"size,omitempty"`
	Zones []string `json:"zones,omitempty"`
}

func (p *Pool) isLarge() bool { return p != nil && p.Size > 1 }

func (p Pool) zones() []string {
	if len(p.Zones) == 0 {
		return []string{"a"}
	}
	return p.Zones
}

func half(x float64) float64 { return x / 2 }

func isNamed(in *Inputs) bool { return in.Name != "" }

func function(a, b *Caller) bool { return isNamed(&a.In) && b.In.Ratio < half(3) }

func method(a, b *Caller) bool {
	return a.In.Pool.isLarge() || b.In.hasTeam() && (a.In.Phase.isOver() || Phase(b.In.Name).isOver())
}

func getter(a, b *Caller) bool {
	_, has := b.GetAnnotations()["a"]
	return has || a.GetLabels()["b"] != "" || !a.DeletionTimestamp.IsZero()
}

func switches(a, b *Caller) bool {
	switch phase := a.In.Phase; phase {
	default:
		if b.In.Name == "" {
			break
		}
		return true
	case Ready, Done:
		switch {
		case len(b.In.Tags) > 1:
			return false
		case corev1.ConditionStatus(b.In.Name) != corev1.ConditionTrue:
			return phase == Ready
		}
	}
	return b.In.Count == nil
}

func ranges(a, _ *Caller) bool {
	for _, pool := range a.In.Pools {
		if pool.Name == "" {
			continue
		}
		if !pool.isLarge() {
			return false
		}
	}
	return true
}

func first(a, b *Caller) bool {
	for _, pool := range a.In.Pools {
		if pool.Size < 0 {
			break
		} else if pool.Name != "" {
			return pool.Size > 0
		}
	}
	return b.In.Name == ""
}

func nested(a, b *Caller) bool {
	for _, pool := range a.In.Pools {
		for _, zone := range pool.zones() {
			if slices.Contains(b.In.Tags, zone) {
				return zone != pool.Name
			}
		}
	}
	return false
}

func indexed(a, b *Caller) bool {
	for i := 0; i < len(a.In.Tags); i++ {
		for j := range b.In.Tags {
			if i != j && a.In.Tags[i] < b.In.Tags[j] {
				return i < j
			}
		}
	}
	return false
}

func flag(a, _ *Caller) bool {
	var sized *Pool
	limit := int32(0)
	for i := range a.In.Pools {
		if a.In.Pools[i].Size != 0 {
			sized = &a.In.Pools[i]
			break
		}
	}
	if a.In.Name == "" {
		limit = 1
	}
	return sized != nil && sized.Size > limit
}

func inMap(a, b *Caller) bool {
	for name, size := range a.In.Sizes {
		if now, ok := b.In.Sizes[name]; !ok || now < size {
			return false
		}
	}
	return true
}

func (in *Inputs) unnamed() (Pool, bool) {
	for _, pool := range in.Pools {
		if pool.Name == "" {
			return pool, true
		}
	}
	return Pool{Size: 2}, false
}

func found(a, _ *Caller) bool {
	pool, ok := a.In.unnamed()
	return pool.isLarge() == ok
}

func named(name string) func(Pool) bool {
	return func(p Pool) bool { return p.Name == name }
}

func isEmpty(s string) bool { return s == "" }

func search(a, b *Caller) bool {
	shares := func(p Pool) bool {
		return slices.ContainsFunc(b.In.Pools, func(other Pool) bool { return other.Name == p.Name && other.Size > 0 })
	}
	return slices.ContainsFunc(a.In.Pools, shares) || slices.IndexFunc(b.In.Tags, isEmpty) == 0 || slices.IndexFunc(b.In.Pools, named(a.In.Team)) > 0
}

func oneOf[T comparable](v T, options ...T) bool { return slices.Contains(options, v) }

func variadic(a, b *Caller) bool {
	for _, phase := range []Phase{Done, a.In.Phase} {
		if oneOf(b.In.Name, string(phase), a.In.Team) && !phase.isOver() {
			return true
		}
	}
	return oneOf(b.In.Team)
}

func affixes(a, b *Caller) bool {
	return strings.HasPrefix(a.In.Name, "a") || strings.HasSuffix(b.In.Team, a.In.Name) && !strings.Contains(b.In.Name, ".") ||
		strings.ContainsAny(a.In.Team, "é*") || strings.ContainsRune(b.In.Team, 'K')
}

func folded(a, b *Caller) bool {
	return strings.EqualFold(a.In.Name, b.In.Team) || strings.EqualFold("É.", b.In.Name)
}

func trimmed(a, b *Caller) bool {
	return strings.TrimPrefix(strings.TrimSpace(a.In.Name), "é") == strings.ReplaceAll(strings.TrimSuffix(b.In.Team, "."), "b", "")
}

func isTrue(a, b *Caller) bool {
	return meta.IsStatusConditionTrue(a.In.Conditions, string(Ready)) || meta.IsStatusConditionFalse(b.In.Conditions, "") ||
		meta.IsStatusConditionPresentAndEqual(b.In.Conditions, a.In.Name, "")
}

func condition(a, _ *Caller) bool {
	c := meta.FindStatusCondition(a.In.Conditions, "")
	return c == nil || c.ObservedGeneration > 0
}

func leaves(a, b *Caller) bool {
	return a.In.Size.Cmp(resource.MustParse("1")) > 0 || a.In.Since.Before(b.In.Since) || b.In.Size.IsZero() && a.In.Since.Equal(b.In.Since)
}

func equal(a, b *Caller) bool {
	return ptr.Equal(a.In.Count, b.In.Count) && slices.Equal(a.In.Tags, b.In.Tags) && maps.Equal(a.In.Sizes, b.In.Sizes) && max(len(a.In.Tags), 1) < 3
}

func twin(a, b *Caller) bool { return a.In.Ratio == 0 || b.In.Name == "a" || b.In.Name == "A" }

type Normalized struct {
	// +reconcile:normalize(func: "withoutDot")
	Host *string `json:"host,omitempty"`
	// +reconcile:normalize(path: "[*]", func: "withoutDot")
	// +reconcile:noRemoveItem
	Hosts []string `json:"hosts,omitempty"`
	// +reconcile:normalize(path: "[*].name", func: "withoutDot")
	// +reconcile:listKey=name
	Pools []Pool `json:"pools,omitempty"`
	// +reconcile:normalize(func: "atLeastOne")
	// +reconcile:growOnly
	Size *int32 `json:"size,omitempty"`
	// +reconcile:default(func: "defaultCount")
	Count *int32 `json:"count,omitempty"`
}

func withoutDot(s string) string { return strings.TrimSuffix(strings.TrimSpace(s), ".") }

func atLeastOne(n int32) int32 { return max(n, 1) }

func countFor(hosts []string) *int32 {
	if slices.ContainsFunc(hosts, isEmpty) {
		return nil
	}
	return ptr.To[int32](1)
}

func defaultCount(n *Normalized) *int32 { return countFor(n.Hosts) }
