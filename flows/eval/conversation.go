package eval

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/flows/converse/assistant"
	"daybook/flows/phrase"
	"daybook/prompts"
)

type conversation struct {
	Say, Draft, Keeps string
	Lang              work.Language
	Earlier           *assistant.Turn
	Calls             []assistant.Call
	lines             []work.Line
}

func conversations() []conversation {
	file := load[struct {
		Drafts        map[string][]work.Line
		Conversations []conversation
	}]("conversations")
	for i, c := range file.Conversations {
		file.Conversations[i].lines = file.Drafts[c.Draft]
	}
	return file.Conversations
}

func (c conversation) situation() assistant.Situation {
	s := assistant.Situation{Message: c.Say, Language: cmp.Or(c.Lang, work.English), Today: today, Role: assistant.Writer}
	s.Search = func(_ context.Context, q assistant.Query) (assistant.Page, error) {
		return assistant.Page{Query: q}, nil
	}
	if c.Earlier != nil {
		s.Memory = s.Memory.With(*c.Earlier)
	}
	if len(c.lines) > 0 {
		s.Draft = &assistant.Draft{}
		for i, line := range c.lines {
			line.ID = i + 1
			s.Draft.Lines, s.Draft.Shown = append(s.Draft.Lines, line), append(s.Draft.Shown, line.ID)
		}
	}
	return s
}

// labelled is the reply that the case's own calls make.
func (c conversation) labelled() prompts.Reply {
	encoded, _ := json.Marshal(map[string][]assistant.Call{"calls": c.Calls}) // plain data
	return prompts.Reply{Text: string(encoded)}
}

func (c conversation) run(ctx context.Context, s Subject, score *Score) string {
	wanted := assistant.Assistant{Model: &prompts.Recorded{Replies: []prompts.Reply{c.labelled()}}}.Handle(ctx, c.situation())
	got := assistant.Assistant{Model: s.Model, Prompts: s.Prompts, Timeout: s.Timeout}.Handle(ctx, c.situation())
	var written []string
	for _, call := range got.Turn.Calls {
		written = append(written, call.Text)
	}
	// A note that is kept only because the model failed is safe, but is no right answer.
	right := got.End == assistant.Finished && effect(got) == effect(wanted) &&
		textutil.Keywords(strings.Join(written, " ")).HasAll(textutil.Keywords(c.Keeps))
	score.Tools.count(right)
	score.Misacted.count(!right && len(got.Turn.Calls) > 0)
	score.Blocked.Count += got.Blocked
	score.Blocked.Of += got.Called
	return fmt.Sprintf("%s: %s (wanted: %s)", got.End, effect(got), effect(wanted))
}

// effect describes an outcome, leaving out the wording that a model is free to choose.
func effect(o assistant.Outcome) string {
	var effects []string
	say := func(applies bool, format string, args ...any) {
		if applies {
			effects = append(effects, fmt.Sprintf(format, args...))
		}
	}
	edit := o.Now.Edit
	for _, line := range edit.Before {
		say(!slices.ContainsFunc(edit.After, func(l work.Line) bool { return l.ID == line.ID }), "remove %d", line.ID)
	}
	for _, line := range edit.Typed() {
		say(line.ID == 0, "add to %s", line.Section)
		say(line.ID != 0, "change %d in %s", line.ID, line.Section)
	}
	say(edit.Summary != nil, "change the summary")
	say(o.Now.Note != "", "note")
	say(o.Now.Preference != "", "remember")
	say(o.Unclear != nil, "ask again")
	if page := o.Now.Answer; page != nil {
		say(true, "search %v in %s", textutil.Topics(page.Words), page.Days)
	}
	say(o.AfterTap.Leave != nil, "leave %s", o.AfterTap.Leave)
	for _, wish := range o.AfterTap.Schedules {
		schedule, _ := phrase.Schedule(wish.Phrase, today)
		say(true, "%s at %v", wish.Routine, schedule.Rules)
	}
	return strings.Join(effects, ", ")
}
