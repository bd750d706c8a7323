package workday_test

import (
	"archive/zip"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot/workday"
)

// zoneNames lists the zone database that ships with Go.
func zoneNames(t *testing.T) (names []string) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	require.NoError(t, err)
	archive, err := zip.OpenReader(filepath.Join(strings.TrimSpace(string(root)), "lib", "time", "zoneinfo.zip"))
	if err != nil {
		t.Skipf("this Go has no list of zones: %v", err)
	}
	defer archive.Close()
	for _, file := range archive.File {
		names = append(names, file.Name)
	}
	return names
}

func zone(t testing.TB, name string) *time.Location {
	zone, err := workday.LoadZone(name)
	require.NoError(t, err)
	return zone
}

func TestEveryZoneLoadsInAnyCase(t *testing.T) {
	for _, name := range zoneNames(t) {
		assert.Equal(t, name, zone(t, strings.ToLower(name)).String())
		assert.Equal(t, name, zone(t, strings.ToUpper(name)).String())
	}
	assert.Equal(t, "America/New_York", zone(t, " america/new york ").String())
	for _, name := range []string{"", " ", "Local", "local", "localtime", "Asia", "Asia/Beijing", "北京", "UTC+8"} {
		_, err := workday.LoadZone(name)
		assert.ErrorContains(t, err, "is not a time zone", name)
	}
}

// eachChange calls check for every clock change of every zone in 2026 and 2027.
func eachChange(t *testing.T, check func(zone *time.Location, change time.Time)) {
	changes := 0
	for _, name := range zoneNames(t) {
		zone := zone(t, name)
		for at := time.Date(2026, 1, 1, 0, 0, 0, 0, zone); ; {
			_, end := at.ZoneBounds()
			if !end.After(at) || end.Year() > 2027 {
				break
			}
			check(zone, end)
			at, changes = end, changes+1
		}
	}
	require.Greater(t, changes, 400)
}

func wall(t time.Time) time.Time { return workday.DateOf(t).At(workday.ClockOf(t), time.UTC) }

func TestAtAcrossEveryClockChange(t *testing.T) {
	eachChange(t, func(zone *time.Location, change time.Time) {
		_, before := change.Add(-time.Second).Zone()
		_, after := change.Zone()
		jump := time.Duration(after-before) * time.Second
		oldClock := change.In(time.FixedZone("", before))
		for step := -3 * time.Hour; step <= 3*time.Hour; step += 15 * time.Minute {
			// Until the old clock reaches the later side of the change it is the one that counts.
			shown := oldClock.Add(step)
			want := shown
			if step >= max(jump, 0) {
				want = shown.Add(-jump)
			}
			if got := workday.DateOf(shown).At(workday.ClockOf(shown), zone); !got.Equal(want) {
				t.Fatalf("%s at %s: got %s, want %s", zone, wall(shown), got, want.In(zone))
			}
		}
	})
}

func TestDaysTileAcrossEveryClockChange(t *testing.T) {
	eachChange(t, func(zone *time.Location, change time.Time) {
		// These days begin at 21:00 the date before, 00:00, 01:30, 02:30, 05:00 and 18:00.
		for _, open := range []workday.Clock{60, 240, 330, 390, 540, 1320} {
			hours := workday.Hours{Open: open, Close: (open + 480) % 1440}
			for date := range (workday.Days{First: workday.DateOf(change).Add(-1), Last: workday.DateOf(change).Add(1)}).Each() {
				day, shift := hours.Day(date, zone), hours.Shift(date, zone)
				if !day.To.Equal(hours.Day(date.Add(1), zone).From) || !day.Contains(shift.From) || !day.Contains(shift.To) ||
					hours.DateOf(day.From, zone) != date || hours.DateOf(day.To.Add(-time.Second), zone) != date ||
					day.Contains(change) != (hours.DateOf(change, zone) == date) {
					t.Fatalf("%s, hours %s: %s is %v", zone, hours, date, day)
				}
			}
		}
	})
}

func TestDailyRunsOnceAcrossEveryClockChange(t *testing.T) {
	eachChange(t, func(zone *time.Location, change time.Time) {
		first := workday.DateOf(change).Add(-1)
		for _, clock := range []workday.Clock{0, 90, 150, 540, 1410} {
			cron := workday.Rule{Cron: first.At(clock, time.UTC).Format("4 15 * * *")}
			for _, rule := range []workday.Rule{{At: []workday.Clock{clock}}, cron} {
				runs := workday.Schedule{Rules: []workday.Rule{rule}}.Upcoming(first.At(clock, zone).Add(-time.Second), zone, workday.Calendar{}, 3)
				for i := range 3 {
					if want := first.Add(i).At(clock, zone); !runs[i].Equal(want) {
						t.Fatalf("%s, %v: got %s, want %s", zone, rule, runs[i], want)
					}
				}
			}
		}
	})
}
