package phrase_test

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot/workday"
	"daybook/flows/phrase"
)

type publicCase struct {
	Text, Kind, Refuse string
	Today              workday.Date
	Past, Future       [2]workday.Date
	Times, Next        []string
}

func publicCases(t *testing.T, name string) (cases []publicCase) {
	content, err := os.ReadFile("../../../shared/data/" + name + "/" + name + ".jsonl")
	if err != nil {
		t.Skipf("the public %s are not here: %v", name, err)
	}
	for line := range bytes.Lines(content) {
		var c publicCase
		require.NoError(t, json.Unmarshal(line, &c))
		cases = append(cases, c)
	}
	return cases
}

func TestPublicSchedules(t *testing.T) {
	var readable, understood int
	for _, c := range publicCases(t, "schedules") {
		schedule, err := phrase.Schedule(c.Text, monday)
		if c.Refuse != "" {
			assert.Error(t, err, "%s: %s", c.Text, c.Refuse)
			continue
		}
		readable++
		if err != nil {
			t.Logf("refused %s: %v", c.Text, err)
			continue
		}
		understood++
		assert.Equal(t, c.Next, runs(schedule, 6, "2006-01-02T15:04"), c.Text)
	}
	t.Logf("understood %d of %d", understood, readable)
	assert.GreaterOrEqual(t, 100*understood, 95*readable)
}

func TestPublicDates(t *testing.T) {
	cases, understood := publicCases(t, "dates"), 0
	for _, c := range cases {
		var err error
		if c.Kind == "time" {
			var clock workday.Clock
			clock, err = phrase.Time(c.Text)
			if err == nil {
				assert.Contains(t, c.Times, clock.String(), c.Text)
			}
		}
		for look, want := range map[phrase.Direction][2]workday.Date{phrase.Past: c.Past, phrase.Future: c.Future} {
			var days workday.Days
			if c.Kind == "time" || err != nil {
				break
			}
			days, err = phrase.Days(c.Text, c.Today, look)
			if err == nil {
				assert.Equal(t, want, [2]workday.Date{days.First, days.Last}, "%s on %s", c.Text, c.Today)
			}
		}
		if err != nil {
			t.Logf("refused %s on %s: %v", c.Text, c.Today, err)
			continue
		}
		understood++
	}
	t.Logf("understood %d of %d", understood, len(cases))
	assert.GreaterOrEqual(t, 100*understood, 90*len(cases))
}

const monday workday.Date = "2026-03-02"

func runs(schedule workday.Schedule, count int, layout string) (times []string) {
	for _, run := range schedule.Upcoming(monday.Midnight(), time.UTC, workday.Calendar{Week: workday.FiveDayWeek()}, count) {
		times = append(times, run.Format(layout))
	}
	return times
}
