package feed

import (
	"time"

	"daybook/bot/work"
)

// progress is how far a project has been read. It is committed together with the records.
type progress struct {
	From   time.Time `json:"from"` // every act from here until Synced is held
	Synced time.Time `json:"synced"`
	Listed time.Time `json:"listed"` // when all open work was last listed
	Cursor string    `json:"cursor,omitempty"`
}

// snapshot is a project as it was last synced. It never changes.
type snapshot struct {
	progress
	records  map[string]record
	byHandle map[string][]*work.Evidence
}

func newSnapshot(p progress, records map[string]record) *snapshot {
	s := &snapshot{progress: p, records: records, byHandle: map[string][]*work.Evidence{}}
	merges := map[string][]*work.Evidence{}
	for _, r := range records {
		for i := range r.Acts {
			if e := &r.Acts[i]; e.Kind == work.RequestMerged {
				for _, tie := range e.Ties {
					merges[tie] = append(merges[tie], e)
				}
			}
		}
	}
	for _, r := range records {
		for _, list := range [][]work.Evidence{r.Acts, r.Open} {
			for i := range list {
				handle := authorOf(&list[i], merges)
				s.byHandle[handle] = append(s.byHandle[handle], &list[i])
			}
		}
	}
	return s
}

// authorOf is the account to credit. A forge credits whoever pressed Merge with closing
// the request's issues, but the request's author did the work.
func authorOf(e *work.Evidence, merges map[string][]*work.Evidence) string {
	if e.Kind == work.IssueClosed {
		for _, merge := range merges[e.Ties[0]] {
			if e.At.Sub(merge.At).Abs() < time.Minute {
				return merge.Person
			}
		}
	}
	return e.Person
}

// lastActive is when each account last did something.
func (s *snapshot) lastActive() map[string]time.Time {
	last := map[string]time.Time{}
	for handle, pieces := range s.byHandle {
		for _, e := range pieces {
			last[handle] = later(last[handle], e.At)
		}
	}
	return last
}
