package flows

import (
	"context"
	"strings"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/phrase"
	"daybook/flows/words"
	"daybook/store"
)

var historyTask = bot.NewTask[lookup]("history", bot.SendsMessage)

// A lookup is one page of a person's archive or their teams', newest first.
type lookup struct {
	Text   string `json:"text,omitempty"` // perhaps "team", then days or else words to search for
	Before string `json:"before,omitempty"`
}

const (
	reportsPerPage = 5
	linesPerReport = 10
	maxSearchText  = 200
)

func (f *Flows) registerHistory() {
	look := func(t *turn, l lookup) { historyTask.Now(t.step, t.key, t.step.TraceID, l) }
	f.onCommand("history search 历史 歷史 搜索", func(t *turn, text string) {
		if len([]rune(text)) > maxSearchText {
			t.tell("input.too_long", words.Arg("Limit", maxSearchText))
		} else {
			look(t, lookup{Text: text})
		}
	})
	f.onAction("history.older", func(t *turn, a chat.Action) { look(t, lookup{Text: a.Arg, Before: a.Target}) })
	onErrand(f, historyTask, bot.Interactive, func(e errand, ctx context.Context, l lookup) error {
		return e.answer(ctx, func(r *reading) chat.Card { return r.historyCard(l) })
	})
}

func (r *reading) historyCard(l lookup) chat.Card {
	teams, text, forTeams := r.cutTeams(l.Text)
	if r.Org.Solo {
		text, forTeams = l.Text, false
	}
	var ids store.Range
	card, s := chat.Card{Title: r.T("history.title"), Subtitle: text}, newSearch(r, text)
	if days, err := phrase.Days(text, r.today(), phrase.Past); err == nil {
		ids, card.Subtitle, s = within(days), r.Days(days), newSearch(r, "")
	}
	found, nothing := s.own(r.key, ids, l.Before), "history.no_match"
	switch {
	case forTeams:
		card.Title, found, nothing = r.T("search.title"), s.teams(teams, ids, l.Before), "search.no_match"
	case text == "":
		nothing = "history.empty"
	}
	older := func(before string) {
		card.Buttons = []chat.Button{r.button("button.older", "", chat.Action{Name: "history.older", Target: before, Arg: l.Text})}
	}
	for place, report := range found {
		if len(card.Sections) == reportsPerPage {
			older(l.Before)
			break
		}
		card.Sections, l.Before = append(card.Sections, r.historySection(report, len(s.terms) == 0)), place
	}
	if s.reached != "" {
		card.Sections = append(card.Sections, chat.Section{Text: r.T("search.so_far", words.Arg("Day", r.FullDate(s.reached)))})
		older(string(s.reached))
	}
	if len(card.Sections) == 0 {
		card.Sections = []chat.Section{{Text: r.T(nothing)}}
	}
	if !forTeams && len(r.me.Readable) > 0 && (len(s.terms) > 0 || !r.reports()) {
		card.Buttons = append(card.Buttons, r.button("button.search_teams", "", chat.Action{Name: "history.older", Arg: "team " + text}))
	}
	return card
}

func (r *reading) historySection(report work.Report, whole bool) chat.Section {
	heading, lines, own := []string{r.Days(report.Days)}, report.Lines, report.Person == r.me.ID
	if !own {
		heading = append(heading, r.member(r, report.Person).Name)
	}
	if report.Edition > 1 {
		heading = append(heading, r.T("card.edition", words.Arg("Edition", report.Edition)))
	}
	if own && report.Days.Single() {
		heading = append(heading, r.checkInTimes(report.Days.First)...)
	}
	section := chat.Section{Heading: strings.Join(heading, " · ")}
	if whole {
		section.Text = report.Summary
	}
	p := r.page(report.Evidence)
	for _, h := range p.layout.Complete(lines...) {
		for _, item := range p.items(work.In(h.Section, lines)) {
			if h.Section != work.Done {
				item.Lead = strings.TrimSpace(p.title(h) + " " + item.Lead)
			}
			section.Items = append(section.Items, item)
		}
	}
	if more := len(section.Items) - linesPerReport; more > 0 {
		section.Items = append(section.Items[:linesPerReport], chat.Item{Text: r.T("list.more", words.Count(more))})
	}
	if own {
		section.Items[len(section.Items)-1].Button = new(r.openButton("button.open", report.Days))
	}
	return section
}

func (r *reading) openButton(sentence string, days workday.Days) chat.Button {
	return chat.Button{Label: r.T(sentence, words.Arg("Day", r.Days(days))), Action: chat.Action{Name: "draft.open", Target: days.String()}}
}
