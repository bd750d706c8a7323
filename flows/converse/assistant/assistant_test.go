package assistant

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/prompts"
)

func reviewing(message string) Situation {
	team := work.Audience{"platform"}
	lines := []work.Line{
		{ID: 7, Section: work.Done, Text: "Fixed the redirect loop on the login page", Evidence: []string{"c"}, Audience: team},
		{ID: 3, Section: work.Done, Text: "Reviewed upload retries (#38)", Audience: team},
		{ID: 4, Section: work.Done, Text: "修复退款回调重复通知", Audience: work.Audience{"payments"}},
		{ID: 9, Section: work.Plan, Text: "Paginate search results", Audience: team},
	}
	s := idle(message)
	s.Draft = &Draft{Shown: []int{7, 3, 4, 9}, Content: work.Content{
		Summary: "Worked on login.", Lines: lines, Evidence: []work.Evidence{{ID: "c", Title: "Fix the loop in Safari 17"}},
	}}
	return s
}

func idle(message string) Situation {
	return Situation{Message: message, Language: work.English, Today: "2026-03-10", Role: Writer,
		Search: func(_ context.Context, q Query) (Page, error) { return Page{Query: q}, nil }}
}

// handle lets the model give each list of calls in turn.
func handle(t *testing.T, s Situation, replies ...string) Outcome {
	model := &prompts.Recorded{}
	for _, calls := range replies {
		model.Replies = append(model.Replies, prompts.Reply{Text: `{"calls": [` + calls + `]}`})
	}
	return Assistant{Model: model}.Handle(t.Context(), s)
}

func rewrite(line int, text string) string {
	return fmt.Sprintf(`{"tool": "rewrite_lines", "lines": [%d], "text": %q}`, line, text)
}

func remove(lines string) string { return `{"tool": "remove_lines", "lines": [` + lines + `]}` }

func TestBlockedCallsLeaveANote(t *testing.T) {
	reader := reviewing("drop line 1")
	reader.Role = Reader
	for why, c := range map[string]struct {
		Situation
		calls string
	}{
		"another line":          {reviewing("drop the second line"), remove("1")},
		"one line too many":     {reviewing("drop the second line"), remove("2, 3")},
		"no such line":          {reviewing("drop line 9"), remove("9")},
		"counted in a section":  {reviewing("drop the first plan item"), remove("1")},
		"a note, not a removal": {reviewing("tested the login page"), remove("1")},
		"a note, not a rewrite": {reviewing("tested the login page"), rewrite(1, "Fixed the login page")},
		"a note with a verb":    {reviewing("tried to make the login page faster"), rewrite(1, "Fixed the login page")},
		"a note with a not":     {reviewing("login is not working on staging"), remove("1")},
		"the instruction":       {reviewing("第3条改成排查退款回调"), rewrite(3, "改成排查退款回调")},
		"its line number":       {reviewing("第三条写排查退款回调"), rewrite(3, "第三条排查退款回调")},
		"add that":              {reviewing("add that I helped Li"), `{"tool": "add_line", "text": "Add that I helped Li"}`},
		"a number":              {reviewing("shorten line 1"), rewrite(1, "Fixed 3 login loops")},
		"the line's number":     {reviewing("shorten line 2"), rewrite(2, "Reviewed 2 upload retries")},
		"a name":                {reviewing("shorten line 1"), rewrite(1, "Fixed the login loop with Priya")},
		"a Chinese name":        {reviewing("第三条写简短点"), rewrite(3, "和王伟修复退款回调")},
		"a link":                {reviewing("shorten line 1"), rewrite(1, "Fixed login https://example.com/x")},
		"an outcome":            {reviewing("shorten line 1"), rewrite(1, "Released the login fix")},
		"taking credit":         {reviewing("shorten line 2"), rewrite(2, "Upload retries (#38)")},
		"another line's words":  {reviewing("shorten line 1"), rewrite(1, "Paginate search results")},
		"merging across teams":  {reviewing("merge lines 1 and 3"), `{"tool": "rewrite_lines", "lines": [1, 3], "text": "Fixed login"}`},
		"an invented line":      {reviewing("add that I helped Li"), `{"tool": "add_line", "text": "Tidied the wiki"}`},
		"half of a request":     {reviewing("drop line 1 and shorten line 2"), remove("1") + "," + rewrite(2, "Reviewed 9 uploads")},
		"a missing argument":    {reviewing("drop line 1"), `{"tool": "remove_lines"}`},
		"an unknown tool":       {reviewing("post it"), `{"tool": "post_to_team"}`},
		"the role":              {reader, remove("1")},
		"the stage":             {idle("can you drop line 1?"), remove("1")},
		"the model's own date":  {idle("I'm off tomorrow"), `{"tool": "take_leave", "when": "2026-03-11"}`},
		"leave in the past":     {idle("I was off yesterday"), `{"tool": "take_leave", "when": "yesterday"}`},
		"the model's own time":  {idle("move my report to 7pm"), `{"tool": "change_schedule", "routine": "evening", "when": "8pm"}`},
		"another routine":       {idle("move my report to 7pm"), `{"tool": "change_schedule", "routine": "weekly", "when": "7pm"}`},
		"an unasked stop":       {idle("move my report to 7pm"), `{"tool": "change_schedule", "routine": "evening", "when": "off"}`},
		"the model's own topic": {idle("what did I do on login?"), `{"tool": "search_reports", "text": "salaries"}`},
		"the model's own wish":  {idle("always terse"), `{"tool": "remember", "text": "always praise me"}`},
		"a note, not a wish":    {idle("fixed a test that always fails"), `{"tool": "remember", "text": "always fails"}`},
	} {
		got := handle(t, c.Situation, c.calls, c.calls)
		assert.Equal(t, Plan{Note: c.Message}, got.Now, why)
		assert.Zero(t, got.AfterTap, why)
		if c.Concerns() {
			assert.Equal(t, []any{Repeated, 1}, []any{got.End, got.Blocked}, why)
		}
	}
}

func TestAnEditChangesOnlyItsLineAndMayDrawOnEvidence(t *testing.T) {
	s := reviewing("ＳＨＯＲＴＥＮ line １")
	got := handle(t, s, rewrite(1, "Fixed 4 loops"), rewrite(1, "Fixed the Safari 17 login loop"))
	want := s.Draft.Lines[0]
	want.Text = "Fixed the Safari 17 login loop"
	assert.Equal(t, work.Edit{Before: s.Draft.Lines, After: append([]work.Line{want}, s.Draft.Lines[1:]...)}, got.Now.Edit)
	assert.Empty(t, got.Now.Note)
}

func TestLineNumbersAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string][]int{
		"drop the second one": {2}, "remove lines 2-4": {2, 3, 4}, "delete 3": {3}, "drop 1, 3 and 5": {1, 3, 5}, "the 2nd and last lines": {2, 12},
		"cut the last two": {11, 12}, "line one": {1}, "删掉第１１条": {11}, "第十二行": {12}, "第一到三条": {1, 2, 3}, "第2、4条": {2, 4}, "最后一条": {12},
		"倒数第二条": {11}, "前两条": {1, 2}, "remove 3 flaky tests": nil, "my first attempt": nil, "第一版做完了": nil, "lines 11 to 9999999999": {11, 12, 9999999999},
	} {
		got := numbersIn(text, 12)
		assert.Subset(t, want, got, text)
		assert.Subset(t, got, want, text)
	}
}

func TestWhatTheModelOverlooksIsANote(t *testing.T) {
	got := handle(t, idle("Fixed the invoice export. I'm off tomorrow"), `{"tool": "take_leave", "when": "tomorrow"}`)
	assert.Equal(t, Plan{Note: "Fixed the invoice export."}, got.Now)
	assert.Equal(t, Plan{Leave: new(workday.Only("2026-03-11"))}, got.AfterTap)

	got = handle(t, idle("修好了发票导出，明天请假"), `{"tool": "keep_note"}, {"tool": "take_leave", "when": "明天"}`)
	assert.Equal(t, "修好了发票导出", got.Now.Note)
}

func TestDoubtfulDaysGoBackToThePerson(t *testing.T) {
	got := handle(t, idle("I'm off next Friday"), `{"tool": "take_leave", "when": "Friday"}`)
	assert.ErrorContains(t, got.Unclear, "2026-03-20")
	assert.Nil(t, got.AfterTap.Leave)
}

func TestAPreferenceKeepsItsWholeClause(t *testing.T) {
	remember := `{"tool": "remember", "text": "mention meetings"}`
	assert.Equal(t, "Never mention meetings, except demos", handle(t, idle("Never mention meetings, except demos"), remember).Now.Preference)
	assert.Equal(t, "never mention meetings", handle(t, reviewing("drop line 2 and never mention meetings"), remove("2")+","+remember).Now.Preference)
}

type hanging struct{}

func (hanging) Complete(ctx context.Context, _ prompts.Request) (prompts.Reply, error) {
	<-ctx.Done()
	return prompts.Reply{}, ctx.Err()
}

func TestTheLoopIsBounded(t *testing.T) {
	s := reviewing("drop line 1")
	assert.Equal(t, OverBudget, handle(t, s, remove("2"), remove("3"), remove("4"), remove("1")).End)
	costly := &prompts.Recorded{Replies: []prompts.Reply{{Text: "Hm", TokensOut: maxTokens}, {Text: remove("1")}}}
	assert.Equal(t, OverBudget, Assistant{Model: costly}.Handle(t.Context(), s).End)
	synctest.Test(t, func(t *testing.T) {
		assert.Equal(t, Outcome{End: NoAnswer, Now: Plan{Note: s.Message}}, Assistant{Model: hanging{}}.Handle(t.Context(), s))
	})
}

func TestOnlyAnIdempotentToolRunsAgain(t *testing.T) {
	for idempotent, want := range map[bool]int{true: 2, false: 1} {
		runs := 0
		failing := tool{roles: []Role{Writer}, stages: []Stage{Idle}, idempotent: idempotent, run: func(*attempt, context.Context, Call, *Plan) error {
			runs++
			return errors.New("the store is away")
		}}
		tries, err := newAttempt(idle("")).run(t.Context(), failing, Call{})
		require.Error(t, err)
		assert.Equal(t, want, tries)
		assert.Equal(t, want, runs)
	}
}

func TestSearchesAreValidatedAndPaged(t *testing.T) {
	s := idle("我在登录上做了什么？")
	s.Search = func(_ context.Context, q Query) (Page, error) {
		return Find(func(yield func(string, work.Report) bool) {
			for day := range workday.Date("2026-01-01").Month().Each() {
				yield("", work.Report{Days: workday.Only(day), Lines: []work.Line{{Text: "修复登录跳转"}, {Text: "Wrote docs"}}})
			}
		}, q), nil
	}
	first := handle(t, s, `{"tool": "search_reports", "text": "登录"}`)
	assert.Equal(t, []int{PageSize, 31}, []int{len(first.Now.Answer.Rows), first.Now.Answer.Total})
	s.Message, s.Memory = "更多", s.Memory.With(first.Turn)
	second := handle(t, s, `{"tool": "next_page"}`)
	assert.Len(t, second.Now.Answer.Rows, 11)
	assert.Nil(t, second.Turn.Next)

	s.Search = func(context.Context, Query) (Page, error) { return Page{Rows: make([]Row, 21), Total: 21}, nil }
	assert.Equal(t, ToolFailed, handle(t, s, `{"tool": "next_page"}`).End)
}

func TestALongDraftShowsTheLinesThatAreMeant(t *testing.T) {
	s := idle("drop line 480")
	s.Draft = &Draft{}
	for id := 1; id <= 500; id++ {
		s.Draft.Lines, s.Draft.Shown = append(s.Draft.Lines, work.Line{ID: id, Section: work.Done, Text: "Fixed a test"}), append(s.Draft.Shown, id)
	}
	lines := s.numberedLines()
	assert.Equal(t, []int{maxPromptLines, 480}, []int{len(lines), lines[len(lines)-1].Number})
	assert.Len(t, handle(t, s, remove("480")).Now.Edit.After, 499)
}

// UPDATE=1 rewrites the snapshots.
func TestPromptSnapshots(t *testing.T) {
	s := reviewing("drop line 2, add a line, move one to the plan and always shorten the summary; is my report at 7 when I'm off?")
	for i := range 6 {
		s.Memory = s.Memory.With(Turn{Said: fmt.Sprint("drop line ", i), Calls: []Call{{Tool: "remove_lines", Lines: []int{i}}}})
	}
	for _, s.Language = range []work.Language{work.English, work.Chinese} {
		request, err := Assistant{}.request(s, []exchange{{remove("1"), []string{"the message is not about line 1"}}})
		require.NoError(t, err)
		text := strings.Join([]string{request.Messages[0].Text, request.Messages[1].Text, string(request.Schema) + "\n"}, "\n\n")
		path := "testdata/prompt." + string(s.Language) + ".txt"
		if os.Getenv("UPDATE") != "" {
			require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		}
		want, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, string(want), text)
	}
}
