package e2e

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/e2e/faketerminal"
	"daybook/e2e/gitrepo"
	"daybook/e2e/scenario"
	"daybook/e2e/screen"
	"daybook/flows/words"
)

// recorder notes each DM with the time that it was sent.
type recorder struct {
	chat.Platform
	now  func() time.Time
	mu   sync.Mutex
	sent []dm
}

func (r *recorder) Send(ctx context.Context, m chat.Outgoing) (chat.MessageID, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if m.Person != "" {
		r.sent = append(r.sent, dm{m, r.now()})
	}
	return r.Platform.Send(ctx, m)
}

func (r *recorder) take() (sent []dm) {
	r.mu.Lock()
	defer r.mu.Unlock()
	sent, r.sent = r.sent, nil
	return sent
}

type dm struct {
	chat.Outgoing
	at time.Time
}

// A worker's expected times are worked out with the standard library alone.
type worker struct {
	*scenario.Person
	team        *scenario.Viewer
	zone        *time.Location
	open, hours int
	calendar    workday.Calendar
}

func (p worker) at(day workday.Date, hour, minute int) time.Time {
	y, m, d := day.Midnight().Date()
	return time.Date(y, m, d, hour, minute, 0, 0, p.zone)
}

// expected is the title of each message that the worker should get, and when.
func (p worker) expected(year workday.Days, h history) map[string]time.Time {
	loc := words.In(work.English)
	due := map[string]time.Time{"Welcome to Daybook": p.at(year.First, p.open, 0)}
	for day := range (workday.Days{First: year.First.Add(-1), Last: year.Last}).Each() {
		if !p.calendar.Works(day) {
			continue
		}
		if day < year.First { // a make-up Sunday
			due["Welcome to Daybook"] = p.at(day, p.open, 0)
		}
		if morning := p.at(day, p.open, 30); h.upAt(morning).Sub(morning) < 4*time.Hour {
			due["Your day · "+loc.Date(day)] = h.upAt(morning)
		}
		next, evening := p.calendar.Next(day), p.at(day, p.open+p.hours, 0)
		if h.upAt(evening).Sub(evening) < time.Hour {
			evening = h.upAt(evening)
		} else {
			evening = h.upAt(p.at(next, p.open, 0))
		}
		due["Daily report · "+loc.FullDate(day)] = evening
		if previous := p.calendar.Previous(day); !day.Week().Contains(next) && day.Week().Contains(previous) && previous >= year.First {
			due["Weekly report · "+loc.Days(day.Week())] = evening
		}
		if !day.Month().Contains(next) {
			due["Monthly report · "+loc.Days(day.Month())] = evening
		}
	}
	return due
}

func TestAYearHasEveryMessageExactlyOnce(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		// The quick run has the clock changes of London and Lord Howe, and a Chinese holiday.
		year := scenario.Size(workday.Days{First: "2026-03-23", Last: "2026-04-10"}, workday.Days{First: "2026-01-05", Last: "2027-01-01"})
		w.SetClock(string(year.First.Add(-2)) + " 20:00")
		w.Schedule(work.Routines()...)
		workers := hireWorkers(w, year)
		record := &recorder{Platform: w.Screen.(*faketerminal.Workspace).Platform(), now: w.Now}
		w.OnStart = func() { w.Bot = bot.New(w.Store, w.Now, w.Log, record) }
		w.Boot()

		arrived, outages := map[string][]time.Time{}, liveThrough(w, w.Time(string(year.Last.Add(2))+" 00:00"), record)
		for _, m := range outages.seen {
			key := fmt.Sprint(m.Person, " ", m.Card.Title)
			arrived[key] = append(arrived[key], m.at)
		}
		for _, p := range workers {
			expected := p.expected(year, outages)
			for title, due := range expected {
				key := fmt.Sprint(p.ID, " ", title)
				require.Len(w, arrived[key], 1, key)
				require.WithinDuration(w, due, arrived[key][0], 0, key)
				delete(arrived, key)
			}
			require.Len(w, p.News(), len(expected), "messages shown to %s", p.Name)
			posts := slices.DeleteFunc(p.team.News(), func(m screen.Message) bool { return m.Thread == "" })
			for title := range expected {
				if strings.HasPrefix(title, "Daily report") {
					i := slices.IndexFunc(posts, func(m screen.Message) bool { return strings.Contains(m.Text, title) })
					require.GreaterOrEqual(w, i, 0, "%s of %s was not posted", title, p.Name)
					posts = slices.Delete(posts, i, i+1)
				}
			}
			require.Empty(w, posts, "posts that nobody expected")
		}
		require.Empty(w, arrived, "messages that nobody expected")
		require.NotEmpty(w, outages.spans)
	}, scenario.Only("it is slow, and times each message as it enters the terminal's adapter", scenario.Terminal))
}

func hireWorkers(w *scenario.World, year workday.Days) (workers []worker) {
	var commits []gitrepo.Commit
	for i, place := range []struct {
		zone, country string
		open, hours   int
	}{{"Asia/Shanghai", "CN", 9, 9}, {"America/New_York", "US", 9, 9}, {"Africa/Cairo", "", 9, 9}, {"Australia/Lord_Howe", "", 9, 9}, {"Europe/London", "", 22, 8}} {
		name := fmt.Sprint("team", i)
		hours := workday.Hours{Open: workday.ClockAt(place.open, 0), Close: workday.ClockAt((place.open+place.hours)%24, 0)}
		channel := w.AddTeam(name)
		w.Config.Org.Teams[i+1].Settings = work.Settings{Hours: &hours, Holidays: place.country}
		zone, err := time.LoadLocation(place.zone)
		require.NoError(w, err)
		user := screen.User{Handle: fmt.Sprint("p", i), Name: place.zone, Email: fmt.Sprint("p", i, "@example.com"), Zone: place.zone}
		p := worker{w.Add(user, name), channel, zone, place.open, place.hours, workday.Calendar{Week: workday.FiveDayWeek(), Country: place.country}}
		w.Config.Sources[0].Teams = w.Config.Sources[0].Teams.With(work.Audience{name})
		for day := range (workday.Days{First: year.First.Add(-1), Last: year.Last}).Each() {
			if p.calendar.Works(day) {
				commits = append(commits, gitrepo.Commit{Email: p.Email, At: p.at(day, p.open+3, 0), Message: "Work of " + string(day), Files: map[string]string{"log": string(day) + name}})
			}
		}
		workers = append(workers, p)
	}
	w.Repo.Commits(commits...)
	return workers
}

type history struct {
	spans []workday.Span // when the bot was down
	seen  []dm
}

// upAt is when the bot could first act on something due then.
func (h history) upAt(due time.Time) time.Time {
	for _, down := range h.spans {
		if down.Contains(due) {
			return down.To
		}
	}
	return due
}

// liveThrough confirms every draft as it arrives, and now and then restarts the bot or keeps it down for hours.
func liveThrough(w *scenario.World, end time.Time, record *recorder) (h history) {
	random := rand.New(rand.NewPCG(4, 2026))
	upset := w.Now().Add(7 * 24 * time.Hour)
	for w.Now().Before(end) {
		w.Tick(slices.MinFunc([]time.Time{upset, end}, time.Time.Compare))
		if !w.Now().Before(upset) {
			w.Stop()
			if len(h.spans) == 0 || random.IntN(2) == 0 {
				w.Pass(time.Duration(1+random.IntN(600)) * time.Minute)
				h.spans = append(h.spans, workday.Span{From: upset.Add(time.Second), To: w.Now()})
			}
			w.Boot()
			upset = w.Now().Add(time.Duration(4*24*60+random.IntN(3*24*60)) * time.Minute)
		}
		for _, m := range record.take() {
			h.seen = append(h.seen, m)
			if strings.HasPrefix(m.Card.Title, "Daily report") {
				require.Len(w, m.Card.Sections[len(m.Card.Sections)-1].Items, 1, "%s of %s", m.Card.Title, m.Person)
				_, err := w.Bot.Handle(context.Background(), chat.Event{Kind: chat.Click, From: m.Person, Action: m.Card.Buttons[0].Action})
				require.NoError(w, err)
			}
		}
		w.Settle()
	}
	return h
}
