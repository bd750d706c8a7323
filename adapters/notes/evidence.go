package notes

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/store/retry"
)

// openDays is how long an unchecked action item stays a candidate for the plan.
const openDays = 14

// Evidence lists a person's notes in the span, and their open action items from the
// two weeks before it too. A file that may belong in the span but cannot be read or
// dated is reported in the error, beside the others.
func (f *Folder) Evidence(ctx context.Context, q work.Query) ([]work.Evidence, error) {
	files, err := f.scan(ctx)
	if err != nil {
		return nil, err
	}
	var (
		found    []work.Evidence
		problems []error
	)
	closed := closedItems(files, q.Span)
	for _, file := range files {
		if file.problem != nil {
			if file.mayBeIn(q.Span) {
				problems = append(problems, fmt.Errorf("%s: %w", file.path, file.problem))
			}
			continue
		}
		for _, n := range file.notes {
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			people := f.matchingPeople(n, q)
			if len(people) > 0 && n.when.ambiguous() && n.when.mayBeIn(q.Span) {
				problems = append(problems, fmt.Errorf("%s: %w", file.path, n.when.ambiguityError()))
			}
			for _, p := range people {
				found = append(found, f.evidence(file.path, n, p, q, closed)...)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b work.Evidence) int { return a.At.Compare(b.At) })
	seen := map[string]bool{}
	return slices.DeleteFunc(found, func(e work.Evidence) bool {
		again := seen[e.ID]
		seen[e.ID] = true
		return again
	}), retry.PermanentIfAny(problems)
}

func (f *file) mayBeIn(span workday.Span) bool {
	return span.Contains(f.modified) || len(f.notes) == 0 || f.notes[0].when.mayBeIn(span)
}

// matchingPeople lists the people of a note whom the query is about. The zero person is a personal folder's owner.
func (f *Folder) matchingPeople(n note, q work.Query) []person {
	if !n.named && f.options.Personal {
		return []person{{}}
	}
	if q.Everyone {
		return n.people
	}
	if i := slices.IndexFunc(n.people, func(p person) bool { return p.is(q.Who) }); i >= 0 {
		return n.people[i : i+1]
	}
	return nil
}

func (f *Folder) evidence(file string, n note, p person, q work.Query, closed closings) (found []work.Evidence) {
	if n.when.date == "" {
		return nil
	}
	at := n.when.place(q.Span.From)
	if !at.From.Before(q.Span.To) || at.From.Before(q.Span.From.AddDate(0, 0, -openDays)) {
		return nil
	}
	e := work.Evidence{Source: f.Name(), Person: cmp.Or(p.email, p.name), At: at.From, Ref: path.Base(file)}
	if len(q.Who.Emails) > 0 && (p == person{} || p.is(q.Who)) {
		e.Person = q.Who.Emails[0]
	}
	for _, item := range n.items {
		if n.owns(p, item) && !closed.has(item, n, p, q.Who) {
			// An item that is copied from one day's notes to the next stays one item.
			open := e
			open.ID, open.Kind, open.Title, open.Ref = id(e.Person, item), work.OpenWork, p.unaddressed(item), ""
			found = append(found, open)
		}
	}
	if !q.Span.Contains(at.From) || n.untouched {
		return found
	}
	e.ID, e.Kind, e.Title = id(e.Person, file, string(n.when.date), n.title), work.Meeting, n.title
	if !n.meeting {
		// Only here is the body the person's own: minutes tell of everyone's work.
		e.Kind, e.Detail = work.Document, n.opening
	}
	if at.To.After(at.From) {
		e.End, e.Minutes = at.To, int(at.To.Sub(at.From)/time.Minute)
	}
	return append([]work.Evidence{e}, found...)
}

func id(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return fmt.Sprintf("notes:%x", sum[:10])
}
