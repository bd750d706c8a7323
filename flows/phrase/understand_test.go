package phrase_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot/work"
	"daybook/flows/phrase"
	"daybook/prompts"
)

// scripted gives its replies in order, then fails.
type scripted struct {
	replies  []string
	requests []prompts.Request
}

func (s *scripted) Complete(_ context.Context, request prompts.Request) (prompts.Reply, error) {
	s.requests = append(s.requests, request)
	if len(s.requests) > len(s.replies) {
		return prompts.Reply{}, prompts.ErrOutage
	}
	return prompts.Reply{Text: s.replies[len(s.requests)-1]}, nil
}

func understand(t *testing.T, text string, rules ...string) (phrase.Understanding, *scripted, error) {
	model := &scripted{}
	for _, rule := range rules {
		model.replies = append(model.replies, "```json\n{\"rules\": ["+rule+"]}\n```")
	}
	result, err := phrase.Understand(t.Context(), model, prompts.Library{}, text, monday, work.Chinese)
	return result, model, err
}

func TestTheModelIsAskedOnlyAboutUnknownWords(t *testing.T) {
	result, model, err := understand(t, "每天9点")
	require.NoError(t, err)
	assert.True(t, result.Matched)
	assert.Empty(t, model.requests)

	_, model, err = understand(t, "7点到7点")
	assert.ErrorContains(t, err, "starts and ends at the same time")
	assert.Empty(t, model.requests)

	_, err = phrase.Understand(t.Context(), nil, prompts.Library{}, "ping me at 9", monday, work.English)
	assert.ErrorContains(t, err, "could not make sense")
}

func TestFaithfulAnswersAreAccepted(t *testing.T) {
	for _, c := range []struct{ text, rule, want string }{
		{"请每天晚上8点提醒我写日报", `{"days":"daily","times":["20:00"]}`, "every day at 20:00"},
		{"ping me on wendsdays around 5:30", `{"days":"weekly","weekdays":["wed"],"times":["17:30"]}`, "every Wed at 17:30"},
		{"麻烦工作日下班前，大概6点叫我一下", `{"days":"workdays","times":["18:00"]}`, "every workday at 18:00"},
		{"nudge me every 2 hours from 9 to 5 on workdays", `{"days":"workdays","every_minutes":120,"from":"09:00","to":"17:00"}`, "every workday, every 2 hours from 09:00 to 17:00"},
		{"每月最后一个工作日17点发月报", `{"days":"workdays","nth":[-1],"of":"month","times":["17:00"]}`, "the last workday of every month at 17:00"},
		{"I'd like every other Friday, 4pm", `{"days":"weekly","weekdays":["Friday"],"every_weeks":2,"times":["16:00"]}`, "every 2 weeks on Fri at 16:00, starting 2026-03-06"},
		{"daily at 9 thanks, except weekends", `{"days":"weekly","weekdays":["mon","tue","wed","thu","fri"],"times":["09:00"]}`, "every Mon to Fri at 09:00"},
	} {
		result, _, err := understand(t, c.text, c.rule)
		require.NoError(t, err, "%s: %v", c.text, result.Attempts)
		assert.True(t, result.Matched)
		assert.Equal(t, c.want, voices[0].Schedule(result.Schedule))
	}
}

func TestUnfaithfulAnswersAreRefusedAfterOneMoreTry(t *testing.T) {
	for _, c := range []struct{ text, rule, fault string }{
		{"麻烦从8点起每10分钟催我", `{"days":"daily","every_minutes":10,"from":"08:00","to":"18:00"}`, "never says 18:00"},
		{"麻烦7点到7点每小时催我", `{"days":"daily","every_minutes":60,"from":"07:00","to":"07:00"}`, "starts and ends at the same time"},
		{"麻烦7点到7点每小时催我", `{"days":"daily","every_minutes":60,"from":"07:00","to":"19:00"}`, "span of no length"},
		{"麻烦每天7点和9点催我", `{"days":"daily","every_minutes":60,"from":"07:00","to":"09:00"}`, "a moment, not a span"},
		{"麻烦每天7点到9点催我", `{"days":"daily","times":["07:00","09:00"]}`, "a span, not a moment"},
		{"daily after lunch", `{"days":"daily","times":["13:00"]}`, "never says 13:00"},
		{"ping daily at 8pm", `{"days":"daily","times":["08:00"]}`, "never says 08:00"},
		{"ping daily at 9am and 5pm", `{"days":"daily","times":["09:00"]}`, "17:00 is missing"},
		{"ping every 20 minutes", `{"days":"daily","every_minutes":30}`, "no interval of 30"},
		{"ping Mondays at 9", `{"days":"weekly","weekdays":["tue"],"times":["09:00"]}`, "never says Tuesday"},
		{"ping every other Monday at 9", `{"days":"weekly","weekdays":["mon"],"times":["09:00"]}`, "skips weeks"},
		{"ping monthly on the 5th at 9", `{"days":"monthly","nth":[15],"times":["09:00"]}`, "positions [15]"},
		{"ping workdays at 9", `{"days":"daily","times":["09:00"]}`, "working days"},
		{"ping daily at 9 except Friday", `{"days":"daily","times":["09:00"]}`, "leaves out [Friday]"},
		{"ping tomorrow at 9", `{"days":"daily","times":["09:00"]}`, "does not recur"},
		{"ping every 3 days at 9", `{"days":"daily","times":["09:00"]}`, "cannot hold"},
		{"ping daily at 9am PST", `{"days":"daily","times":["09:00"]}`, "cannot hold"},
		{"ping daily at 9 until June", `{"days":"daily","times":["09:00"]}`, "cannot hold"},
		{"ping daily at 9", `{"days":"0 9 * * *"}`, "not a value of days"},
	} {
		result, model, err := understand(t, c.text, c.rule, c.rule)
		assert.ErrorContains(t, err, "not sure", c.text)
		assert.False(t, result.Matched, c.text)
		assert.Empty(t, result.Schedule.Rules)
		if assert.Len(t, result.Attempts, 2, c.text) {
			assert.Contains(t, strings.Join(result.Attempts[1].Faults, "; "), c.fault, c.text)
			assert.Contains(t, model.requests[1].Messages[1].Text, c.fault, c.text)
		}
	}
}

func TestACorrectedAnswerIsAccepted(t *testing.T) {
	result, model, err := understand(t, "ping daily at 8pm", `{"days":"daily","times":["08:00"]}`, `{"days":"daily","times":["20:00"]}`)
	require.NoError(t, err)
	assert.Equal(t, "every day at 20:00", voices[0].Schedule(result.Schedule))
	assert.Equal(t, "schedule.v1", result.Attempts[0].Prompt)
	assert.True(t, model.requests[1].Hard)
}

func TestAModelThatCannotTellOrIsDown(t *testing.T) {
	result, _, err := understand(t, "whenever I finish", "")
	assert.ErrorContains(t, err, "could not make sense")
	assert.Len(t, result.Attempts, 1)

	_, _, err = understand(t, "whenever I finish")
	assert.ErrorIs(t, err, prompts.ErrOutage)
	assert.Contains(t, phrase.Explain(err, voices[0]), "simpler words")
}
