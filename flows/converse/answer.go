package converse

import (
	"strconv"
	"strings"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/flows/converse/assistant"
	"daybook/flows/engine"
	"daybook/flows/words"
	"daybook/store"
)

// answerTask shows a further page of an answer.
var answerTask = bot.NewTask[assistant.Query]("converse.answer", bot.SendsMessage)

func findLines(v *engine.View, q assistant.Query) assistant.Page {
	var ids store.Range
	if q.Days.First != "" {
		ids = engine.Within(q.Days)
	}
	ids.Reverse = true
	return assistant.Find(work.Reports.Scan(v, v.Key, ids), q)
}

// answerCard is made by code from confirmed lines. Its subtitle shows how the question was understood.
func answerCard(v *engine.View, page assistant.Page) chat.Card {
	more := chat.Action{Name: "converse.more", Arg: page.Words, Revision: page.Skip + len(page.Rows)}
	scope := v.T("assistant.all_time")
	if page.Days.First != "" {
		scope, more.Target = v.Days(page.Days), page.Days.String()
	}
	card := chat.Card{Title: v.T("history.title"), Subtitle: strings.TrimPrefix(page.Words+" · "+scope, " · ")}
	for i, row := range page.Rows {
		if i == 0 || row.Days != page.Rows[i-1].Days {
			card.Sections = append(card.Sections, chat.Section{Heading: v.Days(row.Days)})
		}
		section := &card.Sections[len(card.Sections)-1]
		section.Items = append(section.Items, v.Page(row.Evidence).LabelledItem(work.Heading{Section: row.Line.Section}, row.Line))
	}
	switch {
	case len(page.Rows) == 0:
		card.Sections = []chat.Section{{Text: v.T("history.no_match")}}
	case len(page.Rows) < page.Total:
		card.Notes = []string{v.T("assistant.partial", words.Arg("From", strconv.Itoa(page.Skip+1)), words.Arg("To", strconv.Itoa(more.Revision)), words.Arg("Total", page.Total))}
	}
	if page.Next() != nil {
		card.Buttons = []chat.Button{v.Button("button.older", "", more)}
	}
	return card
}
