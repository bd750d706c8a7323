package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func runWhen(text, flags string) (stdout, stderr string, err error) {
	var out, warnings strings.Builder
	command := whenCommand()
	command.SetOut(&out)
	command.SetErr(&warnings)
	command.SetArgs(append(strings.Fields("--now 2026-03-02T00:00 --zone asia/shanghai "+flags), text))
	err = command.Execute()
	return out.String(), warnings.String(), err
}

func TestWhenPrintsWordsAndRuns(t *testing.T) {
	out, _, err := runWhen("every other Friday at 4pm", "")
	require.NoError(t, err)
	assert.Equal(t, "every 2 weeks on Fri at 16:00, starting 2026-03-06\n  Fri 6 Mar 2026 16:00\n  Fri 20 Mar 2026 16:00\n  Fri 3 Apr 2026 16:00\n", out)
}

func TestWhenPrintsJSON(t *testing.T) {
	for _, c := range []struct{ text, flags, want string }{
		{"每个工作日下午6点半", "--holidays CN --next 2 --now 2026-10-09", `{"words": "每个工作日 18:30", "next": ["2026-10-09T18:30:00+08:00", "2026-10-10T18:30:00+08:00"]}`},
		{"daily 2:30", "--zone America/New_York --next 1 --now 2026-03-08T05:00:00Z", `{"words": "every day at 02:30", "next": ["2026-03-08T03:30:00-04:00"]}`},
		{"周五", "--as past --lang en", `{"words": "Fri 27 Feb 2026", "first": "2026-02-27", "last": "2026-02-27"}`},
		{"Friday", "--as future", `{"words": "Fri 6 Mar 2026", "first": "2026-03-06", "last": "2026-03-06"}`},
		{"6:30pm", "--as time", `{"words": "18:30", "time": "18:30"}`},
	} {
		out, _, err := runWhen(c.text, "--json "+c.flags)
		require.NoError(t, err, c.text)
		assert.JSONEq(t, c.want, out)
	}
}

func TestWhenWarnsOfAYearWithoutHolidays(t *testing.T) {
	_, warnings, err := runWhen("workdays at 9", "--holidays CN --now 2090-01-01")
	require.NoError(t, err)
	assert.Contains(t, warnings, "2090")
}

func TestWhenRefusesWithTheCause(t *testing.T) {
	for _, c := range []struct{ text, flags, want string }{
		{"7点到7点", "", "同一个时间"},
		{"yesterday", "", "--as past"},
		{"", "", "nothing to read"},
		{"25th workday of the month at 9", "", "never"},
		{"9am", "--as soon", "--as must be"},
		{"9am", "--now noon", "--now must be"},
		{"9am", "--zone Mars", "not a time zone"},
		{"9am", "--holidays XX", "no public holidays"},
		{"9am", "--next 0", "--next must be"},
		{"9am", "--lang fr", "--lang must be"},
	} {
		_, _, err := runWhen(c.text, c.flags)
		assert.ErrorContains(t, err, c.want)
	}
}
