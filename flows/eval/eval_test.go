package eval

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot/textutil"
	"daybook/flows/converse/assistant"
	"daybook/flows/drafting"
	"daybook/flows/phrase"
	"daybook/prompts"
)

func replying(texts ...string) Subject {
	model := &prompts.Recorded{}
	for _, text := range texts {
		model.Replies = append(model.Replies, prompts.Reply{Text: text, TokensIn: 100, TokensOut: 10})
	}
	return Subject{Model: model, Cost: func(in, out int) float64 { return float64(in + 2*out) }}
}

func TestThereAreEnoughCasesInBothLanguages(t *testing.T) {
	all, chinese := map[string]int{}, map[string]int{}
	for _, c := range Cases(1) {
		if all[c.Kind]++; textutil.HasHan(c.Name) {
			chinese[c.Kind]++
		}
	}
	for kind, least := range map[string]int{"day": 30, "schedule": 50, "conversation": 30} {
		assert.GreaterOrEqual(t, all[kind], least, kind)
		assert.InDelta(t, all[kind]/2, chinese[kind], 3, kind)
	}
}

func TestEveryLabelCanBeMet(t *testing.T) {
	for _, d := range load[[]day]("days") {
		assert.NotEmpty(t, drafting.Plain(d.input()).Lines, d.Name)
	}
	for _, s := range load[[]schedule]("schedules") {
		meant, err := phrase.Schedule(s[1], today)
		assert.Equal(t, s[1] != "", err == nil && len(runs(meant)) > 0, s)
	}
	for _, c := range conversations() {
		var score Score
		reply := c.labelled().Text
		shown := Case{trial: c}.Run(t.Context(), replying(reply, reply), &score)
		assert.Equal(t, []int{1, 0}, []int{score.Tools.Count, score.Blocked.Count}, "%s\n%s", c.Say, shown)
		assert.Equal(t, len(c.Calls) == 0, strings.Contains(shown, "wanted: note"), c.Say)
	}
}

func TestWithNoAnswersNothingIsWrongAndNothingConcluded(t *testing.T) {
	var score Score
	for _, c := range Cases(1) {
		shown := c.Run(t.Context(), replying(), &score)
		require.Zero(t, score.ByModel.Count+score.Covered.Count+score.Forbidden.Count+score.Misread.Count+score.Misacted.Count, "%s\n%s", c.Name, shown)
	}
	assert.False(t, score.Conclusive())
}

func TestScoring(t *testing.T) {
	var score Score
	Case{trial: day{Evidence: []string{"commit | a1b2c3d | Fix the login redirect", "review | #4 | Cache tax rates"}}}.Run(t.Context(), replying(
		`{"done": [{"text": "Fixed the login redirect for 500 users", "refs": ["e1"]}]}`,
		`{"done": [{"text": "Fixed the redirect at login", "refs": ["e1"]}]}`, `{"unsupported": []}`), &score)
	assert.Equal(t, []Share{{0, 1}, {1, 1}, {1, 2}, {1, 2}}, []Share{score.FirstTime, score.ByModel, score.Rejected, score.Covered})
	assert.Equal(t, 360.0, score.Cost)

	Case{trial: schedule{"bug me on Fridays at 4pm", "every Friday 16:00"}}.Run(t.Context(),
		replying(`{"rules": [{"days": "weekly", "weekdays": ["fri"], "times": ["16:00"]}]}`), &score)
	assert.Equal(t, Share{1, 1}, score.Schedules)

	note := conversation{Say: "turned off the flag on Friday"}
	Case{trial: note}.Run(t.Context(), replying(`{"calls": [{"tool": "fly"}]}`, conversation{Calls: []assistant.Call{{Tool: "take_leave", When: "Friday"}}}.labelled().Text), &score)
	assert.Equal(t, []Share{{0, 1}, {1, 1}, {1, 2}}, []Share{score.Tools, score.Misacted, score.Blocked})
}

func TestDriftIsOnlyAClearChangeForTheWorse(t *testing.T) {
	base := Score{FirstTime: Share{28, 32}, Rejected: Share{5, 100}, TokensIn: 1000, Millis: []int64{900, 1500, 9000}}
	require.Empty(t, Score{FirstTime: Share{25, 32}, Rejected: Share{0, 100}, TokensIn: 1400, Millis: []int64{4000}}.Drift(base))
	assert.Equal(t, []string{"usable first time 88% → 50%", "lines rejected 5% → 30%", "tokens 1000 → 2000", "median latency 1500 ms → 5000 ms"},
		Score{FirstTime: Share{16, 32}, Rejected: Share{30, 100}, TokensIn: 2000, Millis: []int64{5000}}.Drift(base))
}
