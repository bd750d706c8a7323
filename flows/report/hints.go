package report

import (
	"context"
	"slices"
	"time"

	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
	"daybook/flows/words"
	"daybook/store"
)

// lastHints holds what to offer on the person's empty drafts.
var lastHints = store.Declare[hints]("hints", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})

// TryAction is the button that tries another author's address. It shows only if some subject has registered it.
const TryAction = "newcomer.try"

// hints say where to look when a day has no commits.
type hints struct {
	LastWork  time.Time `json:"last_work,omitzero"`
	Unmatched bool      `json:"unmatched,omitempty"` // no repository knows their addresses
	// Others are recent authors whose address the person may try, in the terminal only.
	Others []work.Author `json:"others,omitempty"`
}

// Authors lists who has worked in the sources. The list is incomplete if a source failed, or if none can list its authors.
func Authors(ctx context.Context, sources work.Catalog) (all []work.Author, complete bool) {
	failed := false
	for _, listing := range sources {
		if lister, ok := listing.Source.(work.AuthorLister); ok {
			found, err := lister.Authors(ctx)
			all, complete, failed = append(all, found...), true, failed || err != nil
		}
	}
	return all, complete && !failed
}

func findHints(ctx context.Context, j engine.Job, me work.Member) (h hints) {
	if me.NoCode {
		return h
	}
	all, complete := Authors(ctx, j.Sources.For(me))
	matched := false
	for _, author := range all {
		if me.Identity.Wrote(author) {
			matched, h.LastWork = true, engine.Latest(h.LastWork, author.Last)
		}
	}
	h.Unmatched = complete && !matched
	if matched || j.Action(TryAction).Run == nil {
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

func keepHints(t *engine.Tx, d work.Draft, h hints) {
	if len(d.Lines) == 0 {
		lastHints.Put(t.Step, "", h)
	}
}

// emptyDay is what a draft with no lines shows instead.
func emptyDay(v *engine.View, d work.Draft) ([]chat.Section, []chat.Button) {
	section := chat.Section{Text: v.T("empty.day")}
	switch {
	case !d.Days.Single():
		return []chat.Section{{Text: v.T("empty.rollup")}}, nil
	case len(d.Removed) > 0:
		return []chat.Section{{Text: v.T("empty.removed")}}, nil
	case len(d.Gaps) > 0:
		section.Text = v.T("empty.gaps")
	}
	h, _ := lastHints.Get(v, v.Key, "")
	if !h.LastWork.IsZero() && !h.LastWork.After(v.Now) {
		// Offer the day only if it has no report yet.
		if last := workday.Only(v.DayOf(h.LastWork)); last != d.Days && DraftOf(v, last).State != work.Confirmed {
			section.Text += "\n" + v.T("empty.last_work", words.Arg("Day", v.Days(last)))
			return []chat.Section{section}, []chat.Button{OpenButton(v, "button.last_day", last)}
		}
	}
	if len(h.Others) > 0 {
		section.Text = v.T("empty.stranger", words.Arg("Address", v.Me.Address()), words.Count(len(v.Me.Identity.Emails)))
		if len(v.Me.Identity.Emails) == 0 {
			section.Text = v.T("empty.no_address")
		}
	}
	for i, author := range h.Others {
		day := v.DayOf(author.Last)
		try := v.Button("button.try", "", chat.Action{Name: TryAction, Target: string(day), Arg: author.Emails[0]})
		section.Items = append(section.Items, chat.Item{Number: i + 1, Lead: author.Name, Text: author.Emails[0], Aside: v.FullDate(day), Button: &try})
	}
	return []chat.Section{section}, nil
}
