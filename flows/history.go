package flows

import (
	"context"
	"slices"
	"strings"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/phrase"
	"daybook/store"
)

const historyTask bot.Task[lookup] = "history"

// A lookup is one page of a person's archive, newest first.
type lookup struct {
	Text   string `json:"text,omitempty"` // days, or else words to search for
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
			t.tell("input.too_long", fill{Limit: maxSearchText})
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
	var ids store.Range
	var terms []string
	card := chat.Card{Title: r.Say("history.title"), Subtitle: l.Text}
	if days, err := phrase.Days(l.Text, r.today(), phrase.Past); err == nil {
		ids, card.Subtitle = within(days), r.Days(days)
	} else {
		terms = strings.Fields(fold(l.Text))
	}
	if ids.Reverse = true; l.Before != "" {
		ids.To = l.Before
	}
	for id, report := range work.Reports.Scan(r, r.key, ids) {
		lines := matching(report, terms)
		if len(lines) == 0 {
			continue
		}
		if len(card.Sections) == reportsPerPage {
			card.Buttons = []chat.Button{r.button("button.older", "", chat.Action{Name: "history.older", Target: l.Before, Arg: l.Text})}
			break
		}
		card.Sections, l.Before = append(card.Sections, r.historySection(report, lines, terms == nil)), id
	}
	switch {
	case len(card.Sections) > 0:
	case l.Text == "":
		card.Sections = []chat.Section{{Text: r.Say("history.empty")}}
	default:
		card.Sections = []chat.Section{{Text: r.Say("history.no_match")}}
	}
	return card
}

// matching returns the lines that hold every term, in their text, tags or
// evidence; or all the lines if only the summary does.
func matching(report work.Report, terms []string) []work.Line {
	holdsAll := func(text string) bool {
		text = fold(text)
		return !slices.ContainsFunc(terms, func(term string) bool { return !strings.Contains(text, strings.TrimPrefix(term, "#")) })
	}
	evidence := byID(report.Evidence)
	lines := slices.DeleteFunc(slices.Clone(report.Lines), func(l work.Line) bool {
		text := append([]string{l.Text}, l.Tags...)
		for _, id := range l.Evidence {
			text = append(text, evidence[id].Ref)
		}
		return !holdsAll(strings.Join(text, " "))
	})
	if len(lines) == 0 && holdsAll(report.Summary) {
		return report.Lines
	}
	return lines
}

func (r *reading) historySection(report work.Report, lines []work.Line, whole bool) chat.Section {
	heading := []string{r.Days(report.Days)}
	if report.Edition > 1 {
		heading = append(heading, r.Say("card.edition", fill{Count: report.Edition}))
	}
	if report.Days.Single() {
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
		section.Items = append(section.Items[:linesPerReport], chat.Item{Text: r.Say("list.more", fill{Count: more})})
	}
	section.Items[len(section.Items)-1].Button = new(r.openButton("button.open", report.Days))
	return section
}

func (r *reading) openButton(sentence string, days workday.Days) chat.Button {
	return chat.Button{Label: r.Say(sentence, fill{Day: r.Days(days)}), Action: chat.Action{Name: "draft.open", Target: days.String()}}
}
