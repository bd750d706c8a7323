package work

import (
	"time"

	"daybook/store"
)

// CheckIns holds each person's check-ins, by date. Only they may see them.
var CheckIns = store.Declare[CheckIn]("checkins", store.Policy{Owner: store.Person, Keep: KeepReports, Age: store.DateID, Erase: store.Deleted})

// CheckIn is the start and end of a person's day.
type CheckIn struct {
	In  time.Time `json:"in,omitzero"`
	Out time.Time `json:"out,omitzero"`
	// Planned says that they set the day's Plan, even to nothing.
	Planned bool   `json:"planned,omitempty"`
	Plan    []Line `json:"plan,omitempty"`
}
