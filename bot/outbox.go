package bot

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"daybook/store"
)

func (s *Step) touch(row messageState) {
	row.Changed = s.Now
	s.putMessage(row)
	if !slices.Contains(s.touched, row.Name) {
		s.touched = append(s.touched, row.Name)
	}
}

// queueTouched hands the step's messages to delivery. One with a form in its
// place waits for the form to close, since an update would wipe what is being typed.
func (s *Step) queueTouched() {
	for _, name := range s.touched {
		row, _ := s.message(name)
		if row.FormOpen {
			continue
		}
		if !row.Queued {
			row.Queued, row.seed = true, newSeed()
			s.putMessage(row)
			outbox.Put(s, s.nextInOutbox(row.Background), name)
		}
		deliverTask.Now(s, s.Key(), "", None{})
	}
}

// nextInOutbox is the id after the last in its lane. The background lane sorts last.
func (s *Step) nextInOutbox(background bool) string {
	const backgroundLane = "~"
	lane, last := store.Range{To: backgroundLane, Reverse: true}, 0
	if background {
		lane = store.Range{Prefix: backgroundLane, Reverse: true}
	}
	for id := range outbox.Scan(s, s.Key(), lane) {
		last, _ = strconv.Atoi(strings.TrimPrefix(id, backgroundLane))
		break
	}
	return fmt.Sprintf("%s%012d", lane.Prefix, last+1)
}

// prioritise moves a waiting message out of the background lane if m is not background, and never the other way.
func (s *Step) prioritise(row messageState, m *Message) {
	if row.Queued && row.Background && !m.Background {
		outbox.Put(s, s.nextInOutbox(false), m.Name)
	}
	m.Background = m.Background && (row.Background || !row.Queued)
}
