package flows

import (
	"cmp"
	"strings"

	"daybook/bot/chat"
	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/archive"
	"daybook/flows/engine"
	"daybook/flows/report"
	"daybook/flows/routine"
	"daybook/flows/settings"
	"daybook/store"
)

// homeCard is Slack's App Home: today's state, recent reports and settings.
func homeCard(r *engine.View) chat.Card {
	card := chat.Card{Title: "Daybook"}
	switch {
	case len(r.Me.Readable) == 0:
		card.Sections = []chat.Section{{Text: r.T("access.no_team")}}
		return card
	case !r.Me.Reports:
		card.Sections = []chat.Section{{Text: r.T("access.reader")}}
		return card
	}
	today := r.Today()
	state := report.DraftOf(r, workday.Only(today)).State
	status := "home.none"
	if state.Open() {
		status = "home.open"
	} else if state == work.Confirmed {
		status = "home.confirmed"
	}
	recent := chat.Section{Heading: r.T("home.recent")}
	for _, past := range work.Reports.Scan(r, r.Key, store.Range{Reverse: true}) {
		item := chat.Item{Lead: r.Days(past.Days), Text: textutil.Clip(cmp.Or(past.Summary, past.Lines[0].Text), 200)}
		item.Button = new(report.OpenButton(r, "button.open", past.Days))
		if recent.Items = append(recent.Items, item); len(recent.Items) == archive.ReportsPerPage {
			break
		}
	}
	if len(recent.Items) == 0 {
		recent.Text = r.T("history.empty")
	}
	card.Sections = []chat.Section{
		{Heading: strings.Join(append([]string{r.FullDate(today)}, routine.CheckInTimes(r, today)...), " · "), Text: r.T(status)},
		recent, settings.ScheduleSection(r),
	}
	card.Buttons = []chat.Button{
		r.Button("button.draft_today", chat.Active, chat.Action{Name: "draft.today"}),
		r.Button("button.settings", "", chat.Action{Name: "settings.edit"}),
	}
	return card
}
