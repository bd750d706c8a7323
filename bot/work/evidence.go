package work

import (
	"time"

	"daybook/bot/workday"
)

// Kind is what sort of thing a piece of evidence records.
type Kind string

// The kinds of evidence.
const (
	Commit        Kind = "commit"
	RequestOpened Kind = "request_opened" // a pull or merge request
	RequestMerged Kind = "request_merged"
	Review        Kind = "review"
	IssueOpened   Kind = "issue_opened"
	IssueClosed   Kind = "issue_closed"
	Comment       Kind = "comment"
	Transition    Kind = "transition" // a ticket moved to Status
	TaskDone      Kind = "task_done"
	OpenWork      Kind = "open_work" // an open request, ticket, task or action item: a plan candidate
	Meeting       Kind = "meeting"
	Leave         Kind = "leave"
	Document      Kind = "document"
	Chat          Kind = "chat"
	Note          Kind = "note"     // the person's own words, for Section
	Reported      Kind = "reported" // a line of a confirmed report, for Section
)

// Evidence is one thing that a person did. Its text is untrusted.
type Evidence struct {
	// ID is stable, and the same wherever the same act is read from.
	ID     string    `json:"id"`
	Source string    `json:"source"`
	Kind   Kind      `json:"kind"`
	Person string    `json:"person"` // an email address where one is known
	At     time.Time `json:"at"`
	AllDay bool      `json:"all_day"`
	Title  string    `json:"title"`
	URL    string    `json:"url"`

	End     time.Time `json:"end,omitzero"`
	Detail  string    `json:"detail,omitempty"`  // the start of a body
	Ref     string    `json:"ref,omitempty"`     // a short name for its link: 3f2a9c1, #12, PAY-7
	Project string    `json:"project,omitempty"` // the repository, project or channel
	Branch  string    `json:"branch,omitempty"`  // empty on the default branch
	Status  string    `json:"status,omitempty"`
	// Ties name what it is part of. Pieces that share a tie are one piece of work:
	// "commit:HASH", "request:PROJECT#12", "ticket:PAY-7", "thread:ID".
	Ties    []string `json:"ties,omitempty"`
	Tags    []string `json:"tags,omitempty"`
	Minutes int      `json:"minutes,omitempty"`
	Section Section  `json:"section,omitempty"`
	Joint   bool     `json:"joint,omitempty"`   // the person is a co-author
	Private bool     `json:"private,omitempty"` // a private event, with no title, or a private channel
	Masked  bool     `json:"masked,omitempty"`  // a secret was taken out

	// Daybook sets these; sources leave them empty.
	Audience Audience     `json:"audience,omitempty"`
	Day      workday.Date `json:"day,omitempty"` // set when it joins a later day's report
}

// Gap is a source that could not be read.
type Gap struct {
	Source string `json:"source"`
	Reason string `json:"reason"`
}
