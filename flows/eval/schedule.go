package eval

import (
	"cmp"
	"context"
	"slices"
	"time"

	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/phrase"
	"daybook/flows/words"
)

// A schedule is a phrase and its meaning. An empty meaning asks for a refusal.
type schedule [2]string

func (c schedule) run(ctx context.Context, s Subject, score *Score) string {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(s.Timeout, 2*time.Minute))
	defer cancel()
	language := work.English
	if textutil.HasHan(c[0]) {
		language = work.Chinese
	}
	understood, err := phrase.Understand(ctx, s.Model, s.Prompts, c[0], today, language)
	if err != nil {
		score.Schedules.count(c[1] == "")
		score.Misread.count(false)
		return "refused"
	}
	meant, err := phrase.Schedule(c[1], today)
	right := err == nil && slices.EqualFunc(runs(meant), runs(understood.Schedule), time.Time.Equal)
	score.Schedules.count(right)
	score.Misread.count(!right)
	return "offered: " + words.In(work.English).Schedule(understood.Schedule)
}

// runs compares schedules by when they fire, however their rules are written.
func runs(s workday.Schedule) []time.Time {
	settings := work.Settings{}.Effective()
	return s.Upcoming(today.Midnight(), settings.Zone, settings.Calendar, 40)
}
