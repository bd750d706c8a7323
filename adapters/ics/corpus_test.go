package ics

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot/work"
	"daybook/bot/workday"
)

// TestRealCalendars compares days of exported calendars with what other implementations agree on.
func TestRealCalendars(t *testing.T) {
	const folder = "../../../shared/data/calendars"
	expected, err := os.ReadFile(filepath.Join(folder, "expected.jsonl"))
	if err != nil {
		t.Skip("the outside calendars are absent: ", err)
	}
	type listed struct{ Summary, Start string }
	for line := range strings.Lines(string(expected)) {
		var want struct {
			File, Zone string
			Day        workday.Date
			Events     []listed
		}
		require.NoError(t, json.Unmarshal([]byte(line), &want))
		t.Run(want.File+"/"+string(want.Day), func(t *testing.T) {
			found, err := New(filepath.Join(folder, want.File), Options{}).events(t.Context(), work.Query{Span: dayIn(t, want.Day, want.Zone)})
			require.NoError(t, err)
			var got []listed
			for _, e := range found {
				one := listed{Summary: e.Title}
				if !e.AllDay {
					one.Start = e.At.Format("2006-01-02T15:04:05-07:00")
				}
				if i := slices.IndexFunc(want.Events, func(l listed) bool { return l.Start == one.Start && l.Summary != "" }); e.Private && i >= 0 {
					want.Events[i].Summary = ""
				}
				got = append(got, one)
			}
			assert.ElementsMatch(t, want.Events, got)
		})
	}
}

func dayIn(t testing.TB, date workday.Date, zone string) workday.Span {
	location, err := time.LoadLocation(zone)
	require.NoError(t, err)
	return workday.Span{From: date.At(0, location), To: date.Add(1).At(0, location)}
}
