package flows

import (
	"cmp"
	"strings"

	"daybook/bot/chat"
	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/store"
)

// homeCard is Slack's App Home: today's state, recent reports and settings.
func (r *reading) homeCard() chat.Card {
	card := chat.Card{Title: "Daybook"}
	switch {
	case len(r.me.Readable) == 0:
		card.Sections = []chat.Section{{Text: r.T("access.no_team")}}
		return card
	case !r.reports():
		card.Sections = []chat.Section{{Text: r.T("access.reader")}}
		return card
	}
	today := r.today()
	state := r.draft(workday.Only(today)).State
	status := "home.none"
	if state.Open() {
		status = "home.open"
	} else if state == work.Confirmed {
		status = "home.confirmed"
	}
	recent := chat.Section{Heading: r.T("home.recent")}
	for _, report := range work.Reports.Scan(r, r.key, store.Range{Reverse: true}) {
		item := chat.Item{Lead: r.Days(report.Days), Text: textutil.Clip(cmp.Or(report.Summary, report.Lines[0].Text), 200)}
		item.Button = new(r.openButton("button.open", report.Days))
		if recent.Items = append(recent.Items, item); len(recent.Items) == reportsPerPage {
			break
		}
	}
	if len(recent.Items) == 0 {
		recent.Text = r.T("history.empty")
	}
	card.Sections = []chat.Section{
		{Heading: strings.Join(append([]string{r.FullDate(today)}, r.checkInTimes(today)...), " · "), Text: r.T(status)},
		recent, r.scheduleSection(),
	}
	card.Buttons = []chat.Button{
		r.button("button.draft_today", chat.Active, chat.Action{Name: "draft.today"}),
		r.button("button.settings", "", chat.Action{Name: "settings.edit"}),
	}
	return card
}
