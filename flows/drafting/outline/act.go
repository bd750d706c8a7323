package outline

import (
	"cmp"
	"slices"
	"strings"

	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/bot/workday"
)

// Act is one piece of evidence, read.
type Act struct {
	*work.Evidence
	subject
	Group Group

	topics   textutil.Words
	supports bool     // it is documentation, tests or a chore
	underWay bool     // a meeting that has begun and not ended
	undone   bool     // reverted on the same day
	minutes  int      // less the time that an earlier meeting already counts
	cites    []string // further evidence that it stands for, such as the plan item that it finishes
}

// Group is where a line belongs. Acts of different groups never share a line.
type Group struct {
	Section work.Section
	Day     workday.Date
	Readers Readers
}

// Readers identifies an audience.
type Readers struct {
	teams   string
	private bool // from a private channel
}

// ReadersOf identifies the audience of a line.
func ReadersOf(audience work.Audience) Readers { return Readers{teams: strings.Join(audience, "\x00")} }

// actsOf returns, in time order and once each, the evidence that can give a line.
func actsOf(brief Brief) []*Act {
	acts, seen := make([]*Act, 0, len(brief.Evidence)), make(map[string]bool, len(brief.Evidence))
	for _, e := range brief.Evidence {
		if !seen[e.ID] && e.Kind != work.Leave && (e.Kind != work.Meeting || !e.AllDay) {
			acts = append(acts, actOf(e, brief))
		}
		seen[e.ID] = true
	}
	slices.SortFunc(acts, inTimeOrder)
	countMeetingsOnce(acts)
	return acts
}

func actOf(e work.Evidence, brief Brief) *Act {
	a := &Act{Evidence: &e, minutes: e.Minutes}
	section := work.Done
	switch e.Kind {
	case work.Note, work.Reported:
		section = cmp.Or(e.Section, work.Done)
	case work.Commit:
		if isReleaseRequest(e.Request) { // it gathers unrelated work
			e.Request, e.Ties = work.Request{}, filter(e.Ties, func(tie string) bool { return !strings.HasPrefix(tie, "request:") })
		}
	case work.OpenWork:
		section = work.Plan
	case work.Meeting:
		if e.At.After(brief.Now) {
			section = work.Plan
		}
		a.underWay = e.End.After(brief.Now)
		if e.Private {
			e.Title, e.Detail = "", ""
		}
	case work.Chat:
		if e.Private {
			e.Audience = nil
		}
	}
	if brief.Rollup {
		e.Day = ""
	}
	a.Group = Group{section, e.Day, ReadersOf(e.Audience)}
	a.Group.Readers.private = e.Kind == work.Chat && e.Private
	a.subject = subjectOf(&e)
	a.topics, a.supports = textutil.Topics(a.text), a.isSupport()
	return a
}

// inTimeOrder puts "note:10" after "note:9".
func inTimeOrder(a, b *Act) int {
	return cmp.Or(a.At.Compare(b.At), len(a.ID)-len(b.ID), strings.Compare(a.ID, b.ID))
}

// countMeetingsOnce gives time spent in two meetings at once to the first.
func countMeetingsOnce(acts []*Act) {
	var busyUntil int64
	for _, a := range acts {
		if a.Kind == work.Meeting && !a.End.IsZero() {
			start := a.At.Unix() / 60
			end := start + cmp.Or(int64(a.Minutes), a.End.Unix()/60-start)
			a.minutes, busyUntil = int(max(end-max(start, busyUntil), 0)), max(end, busyUntil)
		}
	}
}

func (a *Act) isRequest() bool { return a.Kind == work.RequestOpened || a.Kind == work.RequestMerged }
func (a *Act) isCode() bool    { return a.Kind == work.Commit || a.isRequest() }

// Reverts reports whether the act takes earlier work back.
func (a *Act) Reverts() bool { return a.revert || a.undone }

// branch is the branch that the work was done on, unless that holds unrelated work.
func (a *Act) branch() string {
	if branch := cmp.Or(a.Branch, a.Request.Branch); !work.IsTrunk(branch) {
		return branch
	}
	return ""
}

// projectName is the project less its owner, which a clone may not know.
func (a *Act) projectName() string { return a.Project[strings.LastIndex(a.Project, "/")+1:] }

func (a *Act) tickets() []string {
	keys := textutil.Tickets(a.Title + " " + a.Ref + " " + a.branch())
	for _, tie := range a.Ties {
		if key, ok := strings.CutPrefix(tie, "ticket:"); ok {
			keys = append(keys, key)
		}
	}
	return keys
}

func (a *Act) verbatim(origin work.Origin) work.Line {
	return work.Line{Section: a.Group.Section, Text: a.Title, Origin: origin, Evidence: append([]string{a.ID}, a.cites...),
		Audience: a.Audience, Tags: a.Tags, Minutes: a.Minutes, Day: a.Day}
}

// genre is the sort of work. It is also the tag of a line that is not about the person's own changes.
type genre string

const (
	code         genre = "code"
	ticket       genre = "tickets"
	document     genre = "documents"
	upkeep       genre = "upkeep"
	dependencies genre = "dependencies"
	review       genre = "reviews"
	comment      genre = "comments"
	chat         genre = "chat"
	meeting      genre = "meetings"
)

// rank is the order of lines, and -1 for a tag that names no genre.
func (g genre) rank() int {
	return slices.Index([]genre{code, ticket, document, upkeep, dependencies, review, comment, chat, meeting}, g)
}

func (g genre) inProject() bool { return g == code || g == upkeep || g == dependencies }

func (a *Act) genre() genre {
	switch a.Kind {
	case work.Commit, work.RequestOpened, work.RequestMerged:
		if a.isBump {
			return dependencies
		}
		return code
	case work.Document:
		return document
	case work.Review:
		return review
	case work.Comment:
		return comment
	case work.Chat:
		return chat
	case work.Meeting:
		return meeting
	case work.Reported, work.Note:
		if len(a.Tags) > 0 && genre(a.Tags[0]).rank() > 0 {
			return genre(a.Tags[0])
		}
		return code
	}
	return ticket
}
