package flows

import (
	"context"
	"slices"
	"time"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/words"
	"daybook/store"
)

// lastHints holds what to offer on the person's empty drafts.
var lastHints = store.Declare[hints]("hints", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})

// hints say where to look when a day has no commits.
type hints struct {
	LastWork  time.Time `json:"last_work,omitzero"`
	Unmatched bool      `json:"unmatched,omitempty"` // no repository knows their addresses
	// Others are recent authors to try as, in the terminal only.
	Others []work.Author `json:"others,omitempty"`
}

func (f *Flows) registerNewcomer() { f.onAction("newcomer.try", (*turn).tryAs) }

// Greet opens a terminal chat with today's draft.
func (f *Flows) Greet(ctx context.Context, person work.PersonID) error {
	return f.bot.Update(ctx, store.Key(person), func(s *bot.Step) {
		t := f.turn(s)
		t.send(chat.Text(t.T("newcomer.greeting")))
		t.report(workday.Only(t.today()))
	})
}

// authors lists who has worked in the sources. It is
// incomplete if a source could not say, or none keeps a list.
func authors(ctx context.Context, sources work.Catalog) (all []work.Author, complete bool) {
	failed := false
	for _, listing := range sources {
		if lister, ok := listing.Source.(work.AuthorLister); ok {
			found, err := lister.Authors(ctx)
			all, complete, failed = append(all, found...), true, failed || err != nil
		}
	}
	return all, complete && !failed
}

func (e errand) findHints(ctx context.Context, me work.Member) (h hints) {
	if me.NoCode {
		return h
	}
	all, complete := authors(ctx, e.Sources.For(me))
	matched := false
	for _, author := range all {
		if me.Identity.Wrote(author) {
			matched, h.LastWork = true, latest(h.LastWork, author.Last)
		}
	}
	if h.Unmatched = complete && !matched; matched || !e.Org.Solo {
		return h
	}
	slices.SortStableFunc(all, func(a, b work.Author) int { return b.Last.Compare(a.Last) })
	for _, author := range all {
		listed := slices.ContainsFunc(h.Others, work.Identity{Emails: author.Emails}.Wrote)
		if len(h.Others) < 5 && !listed && !author.IsBot() {
			h.Others = append(h.Others, author)
		}
	}
	return h
}

func (t *turn) keepHints(d work.Draft, h hints) {
	if len(d.Lines) == 0 {
		lastHints.Put(t.step, "", h)
	}
}

// emptyDay is what a draft with no lines shows instead.
func (r *reading) emptyDay(d work.Draft) ([]chat.Section, []chat.Button) {
	section := chat.Section{Text: r.T("empty.day")}
	switch {
	case !d.Days.Single():
		return []chat.Section{{Text: r.T("empty.rollup")}}, nil
	case len(d.Removed) > 0:
		return []chat.Section{{Text: r.T("empty.removed")}}, nil
	case len(d.Gaps) > 0:
		section.Text = r.T("empty.gaps")
	}
	h, _ := lastHints.Get(r, r.key, "")
	if !h.LastWork.IsZero() && !h.LastWork.After(r.now) {
		// Offer the day only if it has no report yet.
		if last := workday.Only(r.dayOf(h.LastWork)); last != d.Days && r.draft(last).State != work.Confirmed {
			section.Text += "\n" + r.T("empty.last_work", words.Arg("Day", r.Days(last)))
			return []chat.Section{section}, []chat.Button{r.openButton("button.last_day", last)}
		}
	}
	if len(h.Others) > 0 {
		section.Text = r.T("empty.stranger", words.Arg("Address", r.me.Address()), words.Count(len(r.me.Identity.Emails)))
		if len(r.me.Identity.Emails) == 0 {
			section.Text = r.T("empty.no_address")
		}
	}
	for i, author := range h.Others {
		day := r.dayOf(author.Last)
		try := r.button("button.try", "", chat.Action{Name: "newcomer.try", Target: string(day), Arg: author.Emails[0]})
		section.Items = append(section.Items, chat.Item{Number: i + 1, Lead: author.Name, Text: author.Emails[0], Aside: r.FullDate(day), Button: &try})
	}
	return []chat.Section{section}, nil
}

// tryAs borrows an author's address until the terminal chat ends.
func (t *turn) tryAs(a chat.Action) {
	if !t.Org.Solo {
		return
	}
	t.change(func(p *work.Person) { p.Approved = []string{a.Arg} })
	t.tell("newcomer.trying", words.Arg("Address", a.Arg))
	t.report(workday.Only(min(workday.Date(a.Target), t.today())))
}

func (f *Flows) endTrials(ctx context.Context) error {
	for id := range f.Org.People {
		err := f.bot.Update(ctx, store.Key(id), func(s *bot.Step) {
			if t := f.turn(s); len(t.me.Approved) > 0 || !work.People.Has(t, t.key, "") {
				t.change(func(p *work.Person) { p.Approved, p.Name = nil, t.me.Name }) // commands find them by it
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}
