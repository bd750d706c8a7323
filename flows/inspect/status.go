package inspect

import (
	"time"

	"daybook/bot/work"
	"daybook/bot/workday"
)

// Status is the state of the installation. It holds nobody's text.
type Status struct {
	People    int              `json:"people"`
	Jobs      map[JobState]int `json:"jobs"`
	Troubled  []Job            `json:"troubled_jobs"` // given up or stuck
	Stuck     []StuckDraft     `json:"stuck_drafts"`
	Incidents []OpenIncident   `json:"incidents"`
}

// StuckDraft has been drafting for too long.
type StuckDraft struct {
	Person work.PersonID `json:"person"`
	Days   workday.Days  `json:"days"`
	Since  time.Time     `json:"since"`
	Trace  string        `json:"trace"`
}

// OpenIncident is an incident in words.
type OpenIncident struct {
	Kind  string    `json:"kind"`
	Text  string    `json:"text"`
	Since time.Time `json:"since"`
	Trace string    `json:"trace"`
}

// Well reports whether nothing needs an operator.
func (s Status) Well() bool { return len(s.Troubled)+len(s.Stuck)+len(s.Incidents) == 0 }
