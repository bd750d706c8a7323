package work

import (
	"fmt"
	"slices"
	"strings"

	"daybook/bot/workday"
	"daybook/store"
)

// LoadDraft reads a person's draft of some days. A confirmed one gets its lines from its report.
func LoadDraft(r store.Reader, key store.Key, days workday.Days) Draft {
	d, _ := Drafts.Get(r, key, days.String())
	if d.State == Confirmed {
		report, found := Reports.Get(r, key, days.String())
		if !found { // it has just expired
			return Draft{Days: days}
		}
		d.Summary, d.Lines, d.Evidence = report.Summary, report.Lines, report.Evidence
	}
	d.Days = days
	return d
}

// SaveDraft writes a draft. Once its review is over it keeps only the ids of evidence
// that no line cites, and once it is confirmed it leaves its lines to the report.
func SaveDraft(tx store.Tx, d Draft) {
	if d.State == Confirmed || d.State == Expired {
		if d.Days.Single() {
			d.Seen = slices.Clone(d.Seen)
			for _, e := range (Report{Lines: d.Lines}).Uncited(d.Evidence) {
				if !slices.Contains(d.Seen, e.ID) {
					d.Seen = append(d.Seen, e.ID)
				}
			}
		}
		d.Evidence = Citations(d.Lines, d.Evidence)
	}
	if d.State == Confirmed {
		d.Summary, d.Lines, d.Evidence = "", nil, nil
	}
	Drafts.Put(tx, d.Days.String(), d)
}

// Citations is what the archive keeps of the evidence that lines cite: enough to link to it, to tell
// what it was part of, and to draft from while its source is down. A line that came from a note
// or from another report already holds all of its text.
func Citations(lines []Line, evidence []Evidence) (kept []Evidence) {
	for _, e := range cited(lines, evidence) {
		c := Evidence{ID: e.ID, Source: e.Source, Kind: e.Kind, URL: e.URL, Ref: e.Ref, Project: e.Project}
		if e.Kind == Reported {
			if e.Ref != "" {
				kept = append(kept, c)
			}
			continue
		}
		c.Request = Request{Ref: e.Request.Ref, URL: e.Request.URL}
		c.At, c.Private, c.Masked, c.Day = e.At, e.Private, e.Masked, e.Day
		if !IsTyped(e.ID) {
			c.Title, c.Branch, c.Status, c.Ties, c.Audience = e.Title, e.Branch, e.Status, e.Ties, e.Audience
			c.AllDay, c.End, c.Minutes, c.Section, c.Joint, c.Tags = e.AllDay, e.End, e.Minutes, e.Section, e.Joint, e.Tags
		}
		kept = append(kept, c)
	}
	return kept
}

// Revision is an earlier edition of a report, as it differs from the one that replaced it.
type Revision struct {
	// Report holds only the lines that the next edition changed or dropped.
	Report
	// Same counts the first lines, which the next edition also starts with. Rest lists the ids of the others, in order.
	Same int   `json:"same,omitempty"`
	Rest []int `json:"rest,omitempty"`
}

// KeepRevision stores the edition that next replaces. For a withdrawal, next has no lines.
func KeepRevision(tx store.Tx, earlier, next Report) {
	r := Revision{Report: earlier}
	for r.Same < min(len(earlier.Lines), len(next.Lines)) && earlier.Lines[r.Same].equal(next.Lines[r.Same]) {
		r.Same++
	}
	r.Lines = nil
	for _, line := range earlier.Lines[r.Same:] {
		r.Rest = append(r.Rest, line.ID)
		if !slices.ContainsFunc(next.Lines, line.equal) {
			r.Lines = append(r.Lines, line)
		}
	}
	r.Evidence = Citations(r.Lines, earlier.Evidence)
	Revisions.Put(tx, fmt.Sprintf("%s/%06d", earlier.Days, earlier.Edition), r)
}

// Editions returns every edition of a report that was ever confirmed, oldest first.
func Editions(r store.Reader, key store.Key, days workday.Days) (editions []Report) {
	next, stands := Reports.Get(r, key, days.String())
	if stands {
		editions = append(editions, next)
	}
	for _, revision := range Revisions.Scan(r, key, store.Range{Prefix: days.String() + "/", Reverse: true}) {
		edition, known := revision.Report, slices.Concat(revision.Lines, next.Lines)
		edition.Lines = slices.Clone(next.Lines[:revision.Same])
		for _, id := range revision.Rest {
			edition.Lines = append(edition.Lines, known[slices.IndexFunc(known, Line{ID: id}.sameID)])
		}
		edition.Evidence = cited(edition.Lines, union(revision.Evidence, next.Evidence))
		editions, next = append(editions, edition), edition
	}
	slices.Reverse(editions)
	return editions
}

// TypedPrefix starts the id of a note that was sent to the bot. The rest is the id of its row.
const TypedPrefix = "note:"

// IsTyped reports whether evidence with that id is such a note.
func IsTyped(id string) bool { return strings.HasPrefix(id, TypedPrefix) }
