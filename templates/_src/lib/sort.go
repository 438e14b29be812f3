package lib

import "sort"

// zzSortBy sorts items by a text, which it asks for once. slices.SortFunc would be compiled anew for each type.
func zzSortBy[T any](items []T, text func(T) string) {
	s := zzSorter{make([]string, len(items)), func(i, j int) { items[i], items[j] = items[j], items[i] }}
	for i := range items {
		s.texts[i] = text(items[i])
	}
	sort.Sort(&s)
}

type zzSorter struct {
	texts []string
	swap  func(i, j int)
}

func (s *zzSorter) Len() int { return len(s.texts) }

func (s *zzSorter) Less(i, j int) bool { return s.texts[i] < s.texts[j] }

func (s *zzSorter) Swap(i, j int) {
	s.texts[i], s.texts[j] = s.texts[j], s.texts[i]
	s.swap(i, j)
}
