package ensure

import "slices"

// keepAdmitted puts the live value back into the draft wherever admission changed a frozen field:
// desired is there as it was last written, and yet the update is refused.
func (c *zzCall[T, P]) keepAdmitted(draft *zzDraft[T], known zzLesson) error {
	live, merged, err := zzEncodeBoth(draft.live, draft.merged)
	if err != nil {
		return err
	}
	desired, err := zzEncode[T](c.desired)
	if err != nil {
		return err
	}
	now := map[string][]byte{}
	zzDigest(c.root(), desired, func(s *zzSpot, digest []byte) { now[s.path] = digest })
	written := draft.record.digests(c.manager)
	asWritten := func(change zzChange) bool {
		return slices.ContainsFunc(written, func(d *zzDigests) bool { return d.match(change.zzSpot, now) }) ||
			slices.Contains(known.changes, c.memory.hashChange(change))
	}
	blend := func(pick func(zzChange) zzDoc) (*T, error) { return zzDecode[T](zzBlend(c.root(), live, merged, pick)) }

	// A derived default changes with the field that it reads, though desired is silent on it. Such a
	// difference goes away when the fields that are not as written are left out.
	withoutNews, err := blend(func(change zzChange) zzDoc {
		if asWritten(change) {
			return change.merged
		}
		return nil
	})
	if err != nil {
		return err
	}
	lasting, err := c.changedPaths(draft.live, withoutNews)
	if err != nil {
		return err
	}

	// A difference that is refused only because of other drift may be another client's edit.
	refused := map[string]bool{}
	refusedAlone := func(change zzChange) bool {
		field := change.path
		if change.parent.has(zzIsMap) { // one verdict serves all of a map's keys
			field = change.parent.path + "[*]"
		}
		if _, found := refused[field]; !found {
			old, err := blend(func(other zzChange) zzDoc { return other.liveIf(other.sameAs(change)) })
			refused[field] = err == nil && len(c.validate(old, draft.merged)) > 0
		}
		return refused[field]
	}

	kept, err := blend(func(change zzChange) zzDoc {
		return change.liveIf(asWritten(change) && lasting[change.path] && refusedAlone(change))
	})
	if err != nil {
		return err
	}
	return draft.setMerged(kept)
}

// changedPaths returns the paths that merging desired would change in live, and all paths above them.
func (c *zzCall[T, P]) changedPaths(live, desired P) (map[string]bool, error) {
	merged := live.DeepCopyObject().(P)
	c.merge(merged, desired)
	from, to, err := zzEncodeBoth[T](live, merged)
	paths := map[string]bool{}
	for _, change := range zzChanges(c.root(), from, to) {
		for s := change.zzSpot; s != nil; s = s.parent {
			paths[s.path] = true
		}
	}
	return paths, err
}
