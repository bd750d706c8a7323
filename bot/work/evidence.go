package work

import (
	"regexp"
	"sync"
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
	Detail  string    `json:"detail,omitempty"`  // the start of a body, on one line; a commit's has no trailers
	Ref     string    `json:"ref,omitempty"`     // a short name for its link: 3f2a9c1, #12, PAY-7
	Project string    `json:"project,omitempty"` // the repository, project or channel
	Branch  string    `json:"branch,omitempty"`  // empty on a trunk; see IsTrunk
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

	// Only commits have these.

	// Paths are the main files changed, largest change first, at most MaxPaths.
	// Generated files are named only if the commit changed nothing else.
	Paths []string `json:"paths,omitempty"`
	// Size is zero if it is unknown, or if only generated files changed.
	Size Size `json:"size,omitzero"`
	// Diff is the start of the change, as a unified diff of the main files. It is read only for
	// "model_input: diffs", and never from a file that holds secrets. A line of "…" marks each cut.
	Diff string `json:"diff,omitempty"`
	// Request is the request that a squash's "(#434)" or a merge commit names. Ties has it too.
	// A squash keeps the "(#434)" in its Title.
	Request Request `json:"request,omitzero"`

	// Daybook sets these; sources leave them empty.
	Audience Audience     `json:"audience,omitempty"`
	Day      workday.Date `json:"day,omitempty"` // set when it joins a later day's report
}

// MaxPaths is the most paths that a piece of evidence names.
const MaxPaths = 5

// Size is how much a commit changed, less generated files: lock files, vendored and
// minified code, snapshots, and whatever .gitattributes marks as generated or vendored.
type Size struct {
	Files   int `json:"files"`
	Added   int `json:"added"` // lines; none for a binary or moved file, or in a partial clone
	Deleted int `json:"deleted"`
}

// Lines is the number of lines added and deleted.
func (s Size) Lines() int { return s.Added + s.Deleted }

// Request is a pull or merge request, as far as git knows it. Only Ref is always set.
type Request struct {
	Ref    string `json:"ref"` // #434, or !434 on GitLab
	URL    string `json:"url,omitempty"`
	Title  string `json:"title,omitempty"`  // from the merge's message, or the squash's subject
	Branch string `json:"branch,omitempty"` // the source branch; empty if that is a trunk
}

var trunks = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:main|master|trunk|dev|develop|development|test|qa|uat|staging|prod|production|release|stable)$` +
		`|^(?:main|master|dev|develop|release|releases|stable)[/_-]v?\d+(?:[._-](?:\d+|x))*$|^v?\d+(?:\.(?:\d+|x))*[_-](?:dev|develop|main|stable)$|^v?\d+(?:\.(?:\d+|x))+$`)
})

// IsTrunk reports whether a branch is, by its name, a long-lived one that many pieces of work share:
// main, develop, staging, release/2.1. Such a name says nothing about the work on it.
func IsTrunk(branch string) bool { return trunks().MatchString(branch) }

// Gap is a source that could not be read.
type Gap struct {
	Source string `json:"source"`
	Reason string `json:"reason"`
}
