package lib

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"sync"
)

// zzEncoder writes the encoding that a hash is taken of. A nil one writes nothing, which is how a value is left out.
type zzEncoder struct {
	buf []byte
	// items has those of each list and dictionary that has begun and not ended.
	items []zzEncoded
	// mayDrop says that the next list or dictionary is left out with its name if it is empty.
	mayDrop bool
}

// zzEncoded is where an item or a member starts, and where the part that it is sorted by ends, or 0 for all of it.
type zzEncoded struct{ start, nameEnd, end int }

// zzBegun is what ending a list or dictionary needs to know of its beginning.
type zzBegun struct {
	content, items int
	mayDrop        bool
}

var zzEncoders = sync.Pool{New: func() any { return &zzEncoder{} }}

// zzNewEncoder returns one that sum or keyedSum gives back.
func zzNewEncoder() *zzEncoder { return zzEncoders.Get().(*zzEncoder) }

// done gives the encoder back, and returns the start of its sum.
func (e *zzEncoder) done(sum []byte) string {
	e.buf = e.buf[:0]
	zzEncoders.Put(e)
	return hex.EncodeToString(sum[:zzHashSize])
}

// zzHashSize is the number of bytes that are kept of a SHA-256 sum.
const zzHashSize = 16

func (e *zzEncoder) sum() string {
	sum := sha256.Sum256(e.buf)
	return e.done(sum[:])
}

func (e *zzEncoder) keyedSum(key []byte) string {
	mac := hmac.New(sha256.New, key)
	mac.Write(e.buf)
	clear(e.buf[:cap(e.buf)]) // it holds secrets
	return e.done(mac.Sum(nil))
}

// item starts an item of a list.
func (e *zzEncoder) item() *zzEncoder {
	e.items = append(e.items, zzEncoded{start: len(e.buf)})
	return e
}

// named says that the item so far is the name of the value that follows.
func (e *zzEncoder) named(optional bool) *zzEncoder {
	e.items[len(e.items)-1].nameEnd, e.mayDrop = len(e.buf), optional
	return e
}

// member starts a member of a dictionary, or returns nil if that is not set.
func (e *zzEncoder) member(name string, set bool) *zzEncoder {
	if !set {
		return nil
	}
	return e.name(name, false)
}

// optional is member for a value that is also left out if nothing in it remains.
func (e *zzEncoder) optional(name string, set bool) *zzEncoder {
	if !set {
		return nil
	}
	return e.name(name, true)
}

func (e *zzEncoder) name(name string, optional bool) *zzEncoder {
	start := len(e.buf)
	e.length(len(name))
	e.buf = append(e.buf, name...)
	e.items = append(e.items, zzEncoded{start: start, nameEnd: len(e.buf)})
	e.mayDrop = optional
	return e
}

// length starts a string. Most are short enough to do without strconv.
func (e *zzEncoder) length(n int) {
	switch {
	case n < 10:
		e.buf = append(e.buf, '0'+byte(n), ':')
	case n < 100:
		e.buf = append(e.buf, '0'+byte(n/10), '0'+byte(n%10), ':')
	default:
		e.buf = append(strconv.AppendInt(e.buf, int64(n), 10), ':')
	}
}

// nullUnless writes a null in place of a value that is not set.
func (e *zzEncoder) nullUnless(set bool) *zzEncoder {
	if set || e == nil {
		return e
	}
	e.buf = append(e.buf, 'n')
	return nil
}

func (e *zzEncoder) begin(tag byte) zzBegun {
	e.buf = append(e.buf, tag)
	begun := zzBegun{content: len(e.buf), items: len(e.items), mayDrop: e.mayDrop}
	e.mayDrop = false
	return begun
}

func (e *zzEncoder) end(begun zzBegun) {
	if e.items = e.items[:begun.items]; begun.mayDrop && len(e.buf) == begun.content {
		e.buf, e.items = e.buf[:e.items[begun.items-1].start], e.items[:begun.items-1]
	} else {
		e.buf = append(e.buf, 'e')
	}
}

// endSorted is end, after it has sorted the items. Those with one name keep their order.
func (e *zzEncoder) endSorted(begun zzBegun) {
	items, end := e.items[begun.items:], len(e.buf)
	for i := len(items) - 1; i >= 0; i-- {
		items[i].end, end = end, items[i].start
	}
	byName := func(a, b zzEncoded) int {
		return bytes.Compare(e.buf[a.start:zzOr(a.nameEnd, a.end)], e.buf[b.start:zzOr(b.nameEnd, b.end)])
	}
	if !slices.IsSortedFunc(items, byName) {
		slices.SortStableFunc(items, byName)
		size := len(e.buf)
		for _, item := range items {
			e.buf = append(e.buf, e.buf[item.start:item.end]...)
		}
		e.buf = append(e.buf[:begun.content], e.buf[size:]...)
	}
	e.end(begun)
}

func zzEncodeText[T ~string | ~[]byte](e *zzEncoder, v T) {
	if e != nil {
		e.length(len(v))
		e.buf = append(e.buf, v...)
	}
}

// zzEntry returns a map's value by its address, since one that holds a lock must not be seen to be copied.
func zzEntry[K comparable, V any](m map[K]V, key K) *V { return zzPtr(m[key]) }
