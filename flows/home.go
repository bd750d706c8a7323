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
func homeCard(v *engine.View) chat.Card {
	card := chat.Card{Title: "Daybook"}
	switch {
	case len(v.Me.Readable) == 0:
		card.Sections = []chat.Section{{Text: v.T("access.no_team")}}
		return card
	case !v.Me.Reports:
		card.Sections = []chat.Section{{Text: v.T("access.reader")}}
		return card
	}
	today := v.Today()
	state := report.DraftOf(v, workday.Only(today)).State
	status := "home.none"
	if state.Open() {
		status = "home.open"
	} else if state == work.Confirmed {
		status = "home.confirmed"
	}
	recent := chat.Section{Heading: v.T("home.recent")}
	for _, past := range work.Reports.Scan(v, v.Key, store.Range{Reverse: true}) {
		item := chat.Item{Lead: v.Days(past.Days), Text: textutil.Clip(cmp.Or(past.Summary, past.Lines[0].Text), 200)}
		item.Button = new(report.OpenButton(v, "button.open", past.Days))
		recent.Items = append(recent.Items, item)
		if len(recent.Items) == archive.ReportsPerPage {
			break
		}
	}
	if len(recent.Items) == 0 {
		recent.Text = v.T("history.empty")
	}
	card.Sections = []chat.Section{
		{Heading: strings.Join(append([]string{v.FullDate(today)}, routine.CheckInTimes(v, today)...), " · "), Text: v.T(status)},
		recent, settings.ScheduleSection(v),
	}
	card.Buttons = []chat.Button{
		v.Button("button.draft_today", chat.Active, chat.Action{Name: "draft.today"}),
		v.Button("button.settings", "", chat.Action{Name: "settings.edit"}),
	}
	return card
}
