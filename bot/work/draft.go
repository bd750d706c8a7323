package work

import (
	"slices"
	"time"

	"daybook/bot/workday"
	"daybook/store"
)

// Drafts holds one draft for each person and span of days, by Days.
var Drafts = store.Declare[Draft]("drafts", store.Policy{Owner: store.Person, Keep: KeepReports, Age: store.DateID, Erase: store.Deleted})

// StuckAfter is when a draft that is still being written may be started again.
const StuckAfter = 30 * time.Minute

// Draft is a report on its way to the archive, and afterwards its working copy.
// Read and write it with LoadDraft and SaveDraft.
type Draft struct {
	Days  workday.Days `json:"days"`
	Span  workday.Span `json:"span"`
	State State        `json:"state"`
	// Revision grows whenever what the person would confirm changes.
	Revision int `json:"revision"`
	Content
	// Run numbers the attempts at drafting; only the latest may deliver.
	Run     int       `json:"run"`
	Started time.Time `json:"started"`
	// Redrafting says that the run has a reviewed draft to fall back on.
	Redrafting bool `json:"redrafting,omitempty"`
	// LastConfirmed is the confirmed content while an amendment is open.
	LastConfirmed *Content `json:"standing,omitempty"`
	Editions      int      `json:"editions,omitempty"`
	// Offered is late evidence that the person has been shown once.
	Offered []string `json:"offered,omitempty"`
	// Seen is the ids of evidence that it considered and no longer holds.
	Seen     []string `json:"seen,omitempty"`
	LastLine int      `json:"last_line"`
	Trace    string   `json:"trace,omitempty"`
}

// Content is what a draft says, and why.
type Content struct {
	Summary    string `json:"summary,omitempty"`
	OwnSummary bool   `json:"own_summary,omitempty"` // the person wrote it
	Lines      []Line `json:"lines,omitempty"`
	// Removed are the tombstones of lines that the person took out.
	Removed  []Line     `json:"removed,omitempty"`
	Evidence []Evidence `json:"evidence,omitempty"`
	Gaps     []Gap      `json:"gaps,omitempty"`
	Mode     Mode       `json:"mode,omitempty"`
	Edited   bool       `json:"edited,omitempty"`
	Caveats
}

// Caveats are what a draft's card must say about how it was written.
type Caveats struct {
	Unchecked    bool `json:"unchecked,omitempty"`    // a model's lines could not be verified
	Untranslated bool `json:"untranslated,omitempty"` // the lines are original titles in another language
}

// Begin starts a run. After a cancel it starts afresh; otherwise the person's own work stays.
func (d *Draft) Begin(now time.Time) {
	if d.State == Cancelled {
		d.Content = Content{}
	}
	d.Redrafting = d.State.Reviewable() || d.State == Drafting && d.Redrafting
	d.moveTo(Drafting)
	d.Run, d.Started = d.Run+1, now
}

// Awaits reports whether the draft is waiting for that run.
func (d *Draft) Awaits(run int) bool { return d.State == Drafting && d.Run == run }

// Fail ends a run that produced nothing.
func (d *Draft) Fail() { d.abandon(Failed) }

// Cancel stops a run, or drops an amendment, or else discards the draft.
func (d *Draft) Cancel() {
	if d.State.Reviewable() && d.LastConfirmed != nil {
		d.moveTo(Confirmed)
		d.Content, d.LastConfirmed = *d.LastConfirmed, nil
		d.Revision++
		return
	}
	d.abandon(Cancelled)
}

func (d *Draft) abandon(end State) {
	if d.State == Drafting && d.Redrafting {
		d.moveTo(InReview)
		return
	}
	d.moveTo(end)
	d.Revision++
}

// Expire ends the review quietly. The draft can still be confirmed.
func (d *Draft) Expire() { d.moveTo(Expired) }

// Confirm returns the report of exactly this revision.
func (d *Draft) Confirm(by PersonID, now time.Time) Report {
	d.moveTo(Confirmed)
	d.LastConfirmed, d.Editions = nil, d.Editions+1
	return Report{
		Person: by, Days: d.Days, Revision: d.Revision, Edition: d.Editions, Confirmed: now,
		Summary: d.Summary, Lines: d.Lines, Evidence: Citations(d.Lines, d.Evidence), Mode: d.Mode, Trace: d.Trace,
	}
}

// Amend reopens a confirmed report, which stands until the amendment is confirmed.
func (d *Draft) Amend() {
	d.moveTo(InReview)
	confirmed := d.Content
	confirmed.Lines, confirmed.Removed = slices.Clone(d.Lines), slices.Clone(d.Removed)
	d.LastConfirmed = &confirmed
	d.Revision++
}

// Withdraw takes a confirmed report back.
func (d *Draft) Withdraw() {
	d.moveTo(Withdrawn)
	d.Revision++
}
