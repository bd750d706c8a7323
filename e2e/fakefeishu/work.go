package fakefeishu

import (
	"slices"
	"time"
)

// Work is what a user has in Feishu besides chat.
type Work struct {
	Events []Event
	Edits  []Edit
	Tasks  []Task
	Leaves []Leave
}

// Event is one occurrence in a calendar. An all-day event's times are midnights in UTC.
type Event struct {
	Title                                string
	Start, End                           time.Time
	AllDay, Private, Declined, Cancelled bool
}

// Edit is a change to the document of that title, which all users share.
type Edit struct {
	Title string
	At    time.Time
}

// Task is assigned to the user. DoneBy names a fellow assignee who finished it.
type Task struct {
	Title              string
	Updated, Due, Done time.Time
	DoneBy             string
}

// Leave is approved leave, in the zone of its Start.
type Leave struct{ Start, End time.Time }

// Minute is a recorded meeting.
type Minute struct {
	Title, Summary string // without a summary it is still being processed
	At             time.Time
	Participants   []string
	Todos          map[string]string // by assignee
}

// AddWork adds to what a user has.
func (w *Workspace) AddWork(user string, more Work) {
	w.locked(func() {
		has := &w.users[openID(user)].work
		*has = Work{
			slices.Concat(has.Events, more.Events), slices.Concat(has.Edits, more.Edits),
			slices.Concat(has.Tasks, more.Tasks), slices.Concat(has.Leaves, more.Leaves),
		}
	})
}

// AddMinute records a meeting.
func (w *Workspace) AddMinute(m Minute) { w.locked(func() { w.minutes = append(w.minutes, m) }) }

func employeeID(handle string) string { return "e_" + handle }
