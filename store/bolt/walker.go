package bolt

import (
	"bytes"
	"iter"
	"slices"

	"go.etcd.io/bbolt"
)

// walker reads keys in order while its transaction may be writing.
// It passes over the keys that were added after it was made.
type walker struct {
	*reader
	cursor  *bbolt.Cursor
	reverse bool
	began   int // how many writes came before it
}

func (r *reader) walker(reverse bool) walker {
	if r.added == nil {
		r.added = map[string]int{}
	}
	return walker{r, r.data.Cursor(), reverse, len(r.undo)}
}

// entries yields a span.
func (w walker) entries(s span) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		for e := w.first(s); s.holds(e.key); {
			writes := len(w.undo)
			if place, added := w.added[string(e.key)]; (!added || place < w.began) && !yield(e) {
				return
			}
			if writes == len(w.undo) {
				e = w.next()
			} else { // a write leaves the cursor anywhere
				e = w.first(s.past(span{e.key, append(bytes.Clone(e.key), 0)}, w.reverse))
			}
		}
	}
}

// names yields each name that follows prefix once, jumping over the keys beneath it.
func (w walker) names(prefix []byte) iter.Seq[string] {
	return func(yield func(string) bool) {
		s := under(prefix)
		for e := w.first(s); s.holds(e.key); e = w.first(s) {
			name, _ := cutName(e.key[len(prefix):])
			if !yield(name) {
				return
			}
			s = s.past(under(appendName(slices.Clip(prefix), name)), w.reverse)
		}
	}
}

// first moves to where a walk of s starts. The entry there may lie outside s.
func (w walker) first(s span) (e entry) {
	start := s.low
	if w.reverse {
		start = s.high
	}
	w.touch(func() error {
		e.key, e.value = w.cursor.Seek(start)
		return nil
	})
	if w.reverse {
		return w.next()
	}
	return e
}

func (w walker) next() (e entry) {
	w.touch(func() error {
		if !w.reverse {
			e.key, e.value = w.cursor.Next()
			return nil
		}
		// Prev finds nothing on a page that this group of updates has emptied. Keep
		// going: the format entry sorts before every row, so there is always more.
		for e.key == nil {
			e.key, e.value = w.cursor.Prev()
		}
		return nil
	})
	return e
}
