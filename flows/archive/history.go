package archive

import (
	"context"
	"strings"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/flows/engine"
	"daybook/flows/phrase"
	"daybook/flows/report"
	"daybook/flows/routine"
	"daybook/flows/words"
	"daybook/store"
)

var historyTask = bot.NewTask[lookup]("history", bot.SendsMessage)

// A lookup is one page of a person's archive or their teams', newest first.
type lookup struct {
	Text   string `json:"text,omitempty"`   // an optional "team", then days or words to search for
	Before string `json:"before,omitempty"` // the cursor of the previous page's last report
}

const (
	// ReportsPerPage is how many reports one card lists.
	ReportsPerPage = 5
	linesPerReport = 10
	maxSearchText  = 200
)

func registerHistory(e *engine.Engine) {
	enqueue := func(t *engine.Tx, l lookup) { historyTask.Now(t.Step, t.Key, t.Step.TraceID, l) }
	e.OnOpenCommand("history search 历史 歷史 搜索", func(t *engine.Tx, text string) {
		if len([]rune(text)) > maxSearchText {
			t.Tell("input.too_long", words.Arg("Limit", maxSearchText))
		} else {
			enqueue(t, lookup{Text: text})
		}
	})
	e.OnOpenAction("history.older", func(t *engine.Tx, a chat.Action) { enqueue(t, lookup{Text: a.Arg, Before: a.Target}) })
	engine.OnJob(e, historyTask, bot.Interactive, func(ctx context.Context, j engine.Job, l lookup) error {
		var card chat.Card
		if err := j.Read(ctx, func(v *engine.View) { card, j.About = historyCard(v, l) }); err != nil {
			return err
		}
		return j.Finish(ctx, func(t *engine.Tx) { t.Send(card) })
	})
}

// historyCard renders a page, and returns whose reports it shows.
func historyCard(v *engine.View, l lookup) (_ chat.Card, authors []work.PersonID) {
	teams, text, forTeams := cutTeams(v, l.Text)
	if len(v.Org.Teams) == 0 {
		text, forTeams = l.Text, false
	}
	var ids store.Range
	card, s := chat.Card{Title: v.T("history.title"), Subtitle: text}, newSearch(v, text)
	if days, err := phrase.Days(text, v.Today(), phrase.Past); err == nil {
		ids, card.Subtitle, s = engine.Within(days), v.Days(days), newSearch(v, "")
	}
	found, nothing := s.own(v.Key, ids, l.Before), "history.no_match"
	switch {
	case forTeams:
		card.Title, found, nothing = v.T("search.title"), s.teams(teams, ids, l.Before), "search.no_match"
	case text == "":
		nothing = "history.empty"
	}
	older := func(before string) {
		card.Buttons = []chat.Button{v.Button("button.older", "", chat.Action{Name: "history.older", Target: before, Arg: l.Text})}
	}
	for cursor, report := range found {
		if len(card.Sections) == ReportsPerPage {
			older(l.Before)
			break
		}
		card.Sections, l.Before = append(card.Sections, historySection(v, report, len(s.terms) == 0)), cursor
		authors = append(authors, report.Person)
	}
	if s.reached != "" {
		card.Sections = append(card.Sections, chat.Section{Text: v.T("search.so_far", words.Arg("Day", v.FullDate(s.reached)))})
		older(string(s.reached))
	}
	if len(card.Sections) == 0 {
		card.Sections = []chat.Section{{Text: v.T(nothing)}}
	}
	if !forTeams && len(v.Me.Readable) > 0 && (len(s.terms) > 0 || !v.Me.Reports) {
		card.Buttons = append(card.Buttons, v.Button("button.search_teams", "", chat.Action{Name: "history.older", Arg: "team " + text}))
	}
	return card, authors
}

func historySection(v *engine.View, found work.Report, whole bool) chat.Section {
	heading, lines, own := []string{v.Days(found.Days)}, found.Lines, found.Person == v.Me.ID
	if !own {
		heading = append(heading, v.Member(v, found.Person).Name)
	}
	if found.Edition > 1 {
		heading = append(heading, v.T("card.edition", words.Arg("Edition", found.Edition)))
	}
	if own && found.Days.Single() {
		heading = append(heading, routine.CheckInTimes(v, found.Days.First)...)
	}
	section := chat.Section{Heading: strings.Join(heading, " · ")}
	if whole {
		section.Text = found.Summary
	}
	p := v.Page(found.Evidence).For(found.Days)
	for _, h := range p.Layout.Complete(lines...) {
		for _, line := range work.In(h.Section, lines) {
			section.Items = append(section.Items, p.LabelledItem(h, line))
		}
	}
	section.Items = p.Truncate(section.Items, linesPerReport)
	if own {
		section.Items[len(section.Items)-1].Button = new(report.OpenButton(v, "button.open", found.Days))
	}
	return section
}
