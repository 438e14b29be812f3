package laws

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
)

// pairSource makes random pairs of objects.
type pairSource[T any] struct {
	filler
	seed     uint64
	fixtures []*T
}

func newPairSource[T any](opts Options[T]) *pairSource[T] {
	source := &pairSource[T]{seed: opts.Seed, fixtures: opts.Fixtures, filler: filler{
		words:   slices.Concat(words, opts.Words),
		numbers: slices.Concat(numbers, opts.Numbers),
		seen:    map[fieldKey][]reflect.Value{},
	}}
	for _, fixture := range opts.Fixtures {
		walk(reflect.ValueOf(Clone(fixture)).Elem(), "", func(s spot) bool {
			if s.field && isSet(s) {
				key := keyOf(s.path, s.value)
				source.seen[key] = append(source.seen[key], cloneValue(s.value))
			}
			return true
		})
	}
	return source
}

// Pair returns the pair that Check tries in a round.
func Pair[T any](opts Options[T], round int) (live, desired *T) {
	return newPairSource(opts).pair(round)
}

// pair returns the pair of a round, which depends on no other round.
func (p *pairSource[T]) pair(round int) (live, desired *T) {
	p.rand = rand.New(rand.NewPCG(p.seed, uint64(round)))
	if len(p.fixtures) > 0 && round%3 == 0 {
		live = Clone(p.fixtures[p.rand.IntN(len(p.fixtures))])
	} else {
		live = p.object()
	}
	desired = Clone(live)
	copied := reflect.ValueOf(desired).Elem()
	switch p.rand.IntN(8) {
	case 0, 1:
		desired = p.object()
	case 2:
		p.thin(copied)
	case 3:
		p.thin(copied)
		p.mutate(copied)
	case 4:
		for range 2 + p.rand.IntN(8) {
			p.mutate(copied)
		}
	case 5:
		p.respell(copied)
	default:
		p.mutate(copied)
	}
	if p.rand.IntN(3) == 0 {
		return desired, live
	}
	return live, desired
}

func (p *pairSource[T]) object() *T {
	x := new(T)
	p.density = []float64{0.3, 0.6, 0.9}[p.rand.IntN(3)]
	p.fill(reflect.ValueOf(x).Elem(), "", 600)
	return x
}

// fieldKey names the fields that share a pool.
type fieldKey struct {
	name string
	typ  reflect.Type
}

func keyOf(path string, v reflect.Value) fieldKey {
	return fieldKey{name: path[strings.LastIndex(path, ".")+1:], typ: v.Type()}
}

// filler fills and changes values at random.
type filler struct {
	rand    *rand.Rand
	words   []string
	numbers []int64
	// seen has the values that fields hold in the fixtures.
	seen map[fieldKey][]reflect.Value
	// density is the chance that a field is set.
	density float64
}

// fill sets v with about budget values at most, and returns how many it used.
func (f *filler) fill(v reflect.Value, path string, budget int) int {
	if pool := f.seen[keyOf(path, v)]; len(pool) > 0 && f.rand.IntN(3) == 0 {
		v.Set(cloneValue(pool[f.rand.IntN(len(pool))]))
		return 1
	}
	if isLeaf(v.Type()) {
		setLeaf(v, f.words, f.numbers, f.rand.IntN)
		return 1
	}
	v.SetZero()
	used := 1
	switch v.Kind() {
	case reflect.Pointer:
		if f.rand.IntN(8) > 0 {
			v.Set(reflect.New(v.Type().Elem()))
			used += f.fill(v.Elem(), path, budget-1)
		}
	case reflect.Slice, reflect.Array:
		if v.Kind() == reflect.Slice {
			n := f.length(budget)
			v.Set(reflect.MakeSlice(v.Type(), n, n))
		}
		for i := range v.Len() {
			used += f.fill(v.Index(i), "", (budget-1)/v.Len())
		}
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		n := f.length(budget)
		for range n {
			used += f.addEntry(v, (budget-1)/n)
		}
	case reflect.Struct:
		fields := members(v)
		for _, i := range f.rand.Perm(len(fields)) {
			m := fields[i]
			alwaysThere := m.value.Kind() == reflect.Struct && !isLeaf(m.value.Type())
			if used < budget && (alwaysThere || f.rand.Float64() < f.density) {
				used += f.fill(m.value, m.name, (budget-used)*2/3)
			}
		}
	}
	return used
}

// length is mostly small, and now and then long enough to leave any fast path for short lists.
func (f *filler) length(budget int) int {
	if f.rand.IntN(40) == 0 {
		return max(0, min(budget, 10+f.rand.IntN(70)))
	}
	return max(0, min(budget, f.rand.IntN(4)))
}

func (f *filler) addEntry(m reflect.Value, budget int) int {
	key, item := reflect.New(m.Type().Key()).Elem(), reflect.New(m.Type().Elem()).Elem()
	used := f.fill(key, "", 4) + f.fill(item, "", budget)
	m.SetMapIndex(key, item)
	return used
}

// thin clears some of what is set, as a sparse desired object does.
func (f *filler) thin(root reflect.Value) {
	chance := []float64{0.03, 0.1, 0.4}[f.rand.IntN(3)]
	walk(root, "", func(s spot) bool {
		if s.field && f.rand.Float64() < chance {
			s.value.SetZero()
		}
		return true
	})
}

// respell swaps nil and empty, and shuffles a few lists: changes that often mean nothing.
func (f *filler) respell(root reflect.Value) {
	shuffle := f.rand.IntN(2) == 0
	walk(root, "", func(s spot) bool {
		switch v := s.value; {
		case v.Kind() != reflect.Slice && v.Kind() != reflect.Map, f.rand.IntN(3) > 0:
		case v.Len() > 0:
			if shuffle && v.Kind() == reflect.Slice && !isLeaf(v.Type()) {
				f.rand.Shuffle(v.Len(), reflect.Swapper(v.Interface()))
			}
		case !v.IsNil():
			v.SetZero()
		case v.Kind() == reflect.Map:
			v.Set(reflect.MakeMap(v.Type()))
		default:
			v.Set(reflect.MakeSlice(v.Type(), 0, 0))
		}
		return true
	})
}

// mutate changes one spot.
func (f *filler) mutate(root reflect.Value) {
	pick := []func(spot) bool{
		func(spot) bool { return true },
		isSet,
		func(s spot) bool { return isSet(s) && !isLeaf(s.value.Type()) && s.value.Kind() != reflect.Struct },
	}[f.rand.IntN(3)]
	count := 0
	walk(root, "", func(s spot) bool {
		if pick(s) {
			count++
		}
		return true
	})
	if count > 0 {
		f.density = 0.6
		edit(root, f.rand.IntN(count), pick, f.change)
	}
}

func (f *filler) change(s spot) {
	v := s.value
	switch choice := f.rand.IntN(6); {
	case choice == 0:
		v.SetZero()
	case choice == 1 || isLeaf(v.Type()):
		f.fill(v, s.path, 30)
	case v.Kind() == reflect.Slice && v.Len() > 0:
		f.changeList(v)
	case v.Kind() == reflect.Map && v.Len() > 0 && choice < 4:
		v.SetMapIndex(sortedKeys(v)[f.rand.IntN(v.Len())], reflect.Value{})
	case v.Kind() == reflect.Map && v.Len() > 0:
		f.addEntry(v, 20)
	default:
		f.fill(v, s.path, 30)
	}
}

func (f *filler) changeList(list reflect.Value) {
	i := f.rand.IntN(list.Len())
	switch f.rand.IntN(4) {
	case 0:
		list.Set(reflect.AppendSlice(list.Slice(0, i), list.Slice(i+1, list.Len())))
		return
	case 1:
		list.Set(reflect.Append(list, cloneValue(list.Index(i))))
	case 2:
		list.Set(reflect.Append(list, reflect.Zero(list.Type().Elem())))
		f.fill(list.Index(list.Len()-1), "", 20)
	}
	reflect.Swapper(list.Interface())(i, list.Len()-1)
}
