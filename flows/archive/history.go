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
	Text   string `json:"text,omitempty"` // perhaps "team", then days or else words to search for
	Before string `json:"before,omitempty"`
}

const (
	ReportsPerPage = 5
	linesPerReport = 10
	maxSearchText  = 200
)

func registerHistory(e *engine.Engine) {
	look := func(t *engine.Tx, l lookup) { historyTask.Now(t.Step, t.Key, t.Step.TraceID, l) }
	e.OnOpenCommand("history search 历史 歷史 搜索", func(t *engine.Tx, text string) {
		if len([]rune(text)) > maxSearchText {
			t.Tell("input.too_long", words.Arg("Limit", maxSearchText))
		} else {
			look(t, lookup{Text: text})
		}
	})
	e.OnOpenAction("history.older", func(t *engine.Tx, a chat.Action) { look(t, lookup{Text: a.Arg, Before: a.Target}) })
	engine.OnJob(e, historyTask, bot.Interactive, func(ctx context.Context, j engine.Job, l lookup) error {
		var card chat.Card
		if err := j.Read(ctx, func(r *engine.View) { card, j.About = historyCard(r, l) }); err != nil {
			return err
		}
		return j.Finish(ctx, func(t *engine.Tx) { t.Send(card) })
	})
}

// historyCard also returns whose reports it shows.
func historyCard(r *engine.View, l lookup) (_ chat.Card, authors []work.PersonID) {
	teams, text, forTeams := cutTeams(r, l.Text)
	if len(r.Org.Teams) == 0 {
		text, forTeams = l.Text, false
	}
	var ids store.Range
	card, s := chat.Card{Title: r.T("history.title"), Subtitle: text}, newSearch(r, text)
	if days, err := phrase.Days(text, r.Today(), phrase.Past); err == nil {
		ids, card.Subtitle, s = engine.Within(days), r.Days(days), newSearch(r, "")
	}
	found, nothing := s.own(r.Key, ids, l.Before), "history.no_match"
	switch {
	case forTeams:
		card.Title, found, nothing = r.T("search.title"), s.teams(teams, ids, l.Before), "search.no_match"
	case text == "":
		nothing = "history.empty"
	}
	older := func(before string) {
		card.Buttons = []chat.Button{r.Button("button.older", "", chat.Action{Name: "history.older", Target: before, Arg: l.Text})}
	}
	for place, report := range found {
		if len(card.Sections) == ReportsPerPage {
			older(l.Before)
			break
		}
		card.Sections, l.Before = append(card.Sections, historySection(r, report, len(s.terms) == 0)), place
		authors = append(authors, report.Person)
	}
	if s.reached != "" {
		card.Sections = append(card.Sections, chat.Section{Text: r.T("search.so_far", words.Arg("Day", r.FullDate(s.reached)))})
		older(string(s.reached))
	}
	if len(card.Sections) == 0 {
		card.Sections = []chat.Section{{Text: r.T(nothing)}}
	}
	if !forTeams && len(r.Me.Readable) > 0 && (len(s.terms) > 0 || !r.Me.Reports) {
		card.Buttons = append(card.Buttons, r.Button("button.search_teams", "", chat.Action{Name: "history.older", Arg: "team " + text}))
	}
	return card, authors
}

func historySection(r *engine.View, found work.Report, whole bool) chat.Section {
	heading, lines, own := []string{r.Days(found.Days)}, found.Lines, found.Person == r.Me.ID
	if !own {
		heading = append(heading, r.Member(r, found.Person).Name)
	}
	if found.Edition > 1 {
		heading = append(heading, r.T("card.edition", words.Arg("Edition", found.Edition)))
	}
	if own && found.Days.Single() {
		heading = append(heading, routine.CheckInTimes(r, found.Days.First)...)
	}
	section := chat.Section{Heading: strings.Join(heading, " · ")}
	if whole {
		section.Text = found.Summary
	}
	p := r.Page(found.Evidence)
	for _, h := range p.Layout.Complete(lines...) {
		for _, item := range p.Items(work.In(h.Section, lines)) {
			if h.Section != work.Done {
				item.Lead = strings.TrimSpace(p.Title(h) + " " + item.Lead)
			}
			section.Items = append(section.Items, item)
		}
	}
	if more := len(section.Items) - linesPerReport; more > 0 {
		section.Items = append(section.Items[:linesPerReport], chat.Item{Text: r.T("list.more", words.Count(more))})
	}
	if own {
		section.Items[len(section.Items)-1].Button = new(report.OpenButton(r, "button.open", found.Days))
	}
	return section
}
