package work

import "slices"

// State is where a draft stands.
type State string

// The states.
const (
	None      State = ""
	Drafting  State = "drafting"
	InReview  State = "review"
	Expired   State = "expired"
	Confirmed State = "confirmed"
	Cancelled State = "cancelled"
	Failed    State = "failed"
	Withdrawn State = "withdrawn"
)

// Next is the transition table. docs/architecture.md draws it.
func (s State) Next() []State {
	switch s {
	case Drafting:
		return []State{Drafting, InReview, Cancelled, Failed}
	case InReview:
		return []State{InReview, Confirmed, Drafting, Cancelled, Expired}
	case Expired:
		return []State{InReview, Confirmed, Drafting, Cancelled}
	case Confirmed:
		return []State{InReview, Withdrawn}
	default:
		return []State{Drafting}
	}
}

// Reviewable reports whether the person can confirm or edit.
func (s State) Reviewable() bool { return s == InReview || s == Expired }

// Open reports whether the draft is still being written or reviewed.
func (s State) Open() bool { return s == Drafting || s.Reviewable() }

// moveTo is the only way that a draft changes state. A move outside the table
// is a bug, and panicking drops the whole step.
func (d *Draft) moveTo(next State) {
	if !slices.Contains(d.State.Next(), next) {
		panic("a draft cannot go from " + string(d.State) + " to " + string(next))
	}
	d.State = next
}
