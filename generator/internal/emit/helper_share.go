package emit

import "strconv"

// distinctHelpers groups the helpers that have the same code and call interchangeable helpers, in order of
// first use. It splits groups until nothing changes, which also settles recursive ones.
func (g *generator) distinctHelpers() [][]*helper {
	classes := 0
	signature := func(h *helper) string { return h.base + "\n" + h.text }
	for {
		ids, next := map[string]int{}, make([]int, len(g.queue))
		for i, h := range g.queue {
			key := signature(h)
			if _, ok := ids[key]; !ok {
				ids[key] = len(ids)
			}
			next[i] = ids[key]
		}
		for i, h := range g.queue {
			h.class = next[i]
		}
		if len(ids) == classes {
			break
		}
		classes = len(ids)
		signature = func(h *helper) string {
			key := strconv.AppendInt(nil, int64(h.class), 36)
			for _, used := range h.uses {
				key = strconv.AppendInt(append(key, ' '), int64(used.class), 36)
			}
			return string(key)
		}
	}
	groups := make([][]*helper, classes)
	for _, h := range g.queue {
		groups[h.class] = append(groups[h.class], h)
	}
	return groups
}
