package ensure

import "context"

// zzDraft is a live object and what desired would make of it. Neither holds the record.
type zzDraft[T any] struct {
	live, merged *T
	// differs says that merged is not live, and so is a private copy.
	differs bool
	record  zzRecord
	// recordStale says that the record does not list the keys that desired owns.
	recordStale bool
}

// update brings an object that exists into line. It never writes to live, which may be a cache's own.
func (c *zzCall[T, P]) update(ctx context.Context, live P) (P, EnsureResult, error) {
	unchanged := EnsureResult{Action: EnsureUnchanged}
	draft, err := c.draft(live)
	if err != nil || !draft.differs && !draft.recordStale {
		return live, unchanged, err
	}
	known := c.memory.recall(c.memoryKey(), live.GetUID())
	lesson, _, err := c.lesson(draft)
	if err != nil {
		return live, unchanged, err
	}

	if draft.differs && known.explains(lesson) {
		draft.merged, draft.differs = draft.live, false
	} else if draft.differs && len(c.validate(draft.live, draft.merged)) > 0 {
		if err := c.keepAdmitted(&draft, known); err != nil {
			return live, unchanged, err
		}
		if refused := c.validate(draft.live, draft.merged); len(refused) > 0 {
			result := EnsureResult{Action: EnsureRecreated, Diff: c.diff(draft.live, draft.merged)}
			if c.recreate == nil {
				return live, result, &ForbiddenUpdateError{Errors: refused}
			}
			live, err = c.replace(ctx, live)
			return live, result, err
		}
		if !draft.differs && !draft.recordStale {
			return live, unchanged, c.learn(ctx, live)
		}
	}
	if !draft.differs && lesson.record == known.record || !draft.differs && !draft.recordStale {
		return live, unchanged, nil
	}
	return c.write(ctx, live, draft)
}

// draft merges desired into a copy of live, once the keys that desired has given up are gone from it.
func (c *zzCall[T, P]) draft(live P) (zzDraft[T], error) {
	bare := zzWithRecord(live, "")
	d := zzDraft[T]{live: bare, merged: bare, record: zzReadRecord(live.GetAnnotations()[zzRecordKey])}
	d.recordStale = !d.record.lists(c.manager, c.owned)

	var merged P
	if released := d.record.released(c.manager, c.owned); len(released) > 0 {
		doc, err := zzEncode[T](bare)
		if err != nil {
			return d, err
		}
		if merged, err = zzDecode[T](released.remove(c.root(), doc)); err != nil {
			return d, err
		}
	} else if c.equal(bare, c.desired) && c.hasController(bare) {
		return d, nil
	} else {
		merged = bare.DeepCopyObject().(P)
	}
	c.merge(merged, c.desired)
	if !c.hasController(merged) { // the alias ignores owner references
		if err := c.setController(merged); err != nil {
			return d, err
		}
	}
	return d, d.setMerged(merged)
}

func (c *zzCall[T, P]) hasController(obj P) bool {
	for _, ref := range obj.GetOwnerReferences() {
		if ref.Controller != nil && *ref.Controller {
			return true
		}
	}
	return c.owner == nil
}

func (d *zzDraft[T]) setMerged(merged *T) error {
	d.merged = merged
	live, wanted, err := zzEncodeBoth(d.live, merged)
	d.differs = !live.same(wanted)
	return err
}

// write patches live to the draft and learns from the reply.
func (c *zzCall[T, P]) write(ctx context.Context, live P, draft zzDraft[T]) (P, EnsureResult, error) {
	unchanged := EnsureResult{Action: EnsureUnchanged}
	record, err := c.nextRecord(draft.record, draft.merged)
	if err != nil || !draft.differs && record == draft.record.text {
		return live, unchanged, err
	}
	result := EnsureResult{Action: EnsureUpdated, Diff: c.diff(draft.live, draft.merged)}
	if !draft.differs {
		result.Diff = []string{"metadata.annotations: record of owned keys brought up to date"}
	}
	reply := zzWithRecord(P(draft.merged), record).DeepCopyObject().(P)
	if err := c.patch(ctx, live, reply); err != nil {
		return live, unchanged, err
	}
	if c.dryRun != nil {
		// A dry run keeps the resourceVersion whatever it would change.
		after, err := c.draft(reply)
		if err != nil || after.record.text == draft.record.text && len(c.diff(draft.live, after.live)) == 0 {
			result = unchanged
		}
		return reply, result, err
	}
	if reply.GetResourceVersion() == live.GetResourceVersion() {
		result = unchanged
	}
	return reply, result, c.learn(ctx, reply)
}
