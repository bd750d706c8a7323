//go:build chaos

package chaos

import (
	"context"
	"flag"
	"fmt"
	"hash/crc32"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows"
	"daybook/flows/engine"
	"daybook/store"
	"daybook/store/bolt"
	"daybook/store/migrate"
)

var (
	soakPeople = flag.Int("people", 200, "the soak's people, in teams of ten")
	soakWeeks  = flag.Int("weeks", 13, "the soak's length")
)

// Every working day each person gets a morning card, checks in, writes a note, and confirms the
// evening's draft of three real-sized commits, and each weekly and monthly roll-up. The bot runs in this process, on a simulated clock.
func TestSoak(t *testing.T) {
	var clock atomic.Int64
	monday, dir := time.Date(2026, 1, 5, 0, 0, 0, 0, time.UTC), t.TempDir()
	now := func() time.Time { return time.Unix(clock.Load(), 0).UTC() }
	clock.Store(monday.Unix())
	db, err := bolt.Open(dir, now)
	require.NoError(t, err)
	defer db.Close()

	require.NoError(t, migrate.Run(t.Context(), db, nil))
	var config engine.Config
	for team := range *soakPeople / 10 {
		name := fmt.Sprint("team-", team)
		config.Org.Teams = append(config.Org.Teams, work.Team{Name: name, Channel: work.ChannelID(fmt.Sprint("soak:", team))})
		config.Sources = append(config.Sources, work.Listing{Source: steadyWork{}, Teams: work.Audience{name}})
	}
	platform := &forgetful{}
	b := bot.New(db, now, slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn})), platform)
	_, err = flows.New(t.Context(), b, config)
	require.NoError(t, err)
	ctx, stop := context.WithCancel(t.Context())
	require.NoError(t, b.Start(ctx))
	var running sync.WaitGroup
	running.Go(func() { assert.NoError(t, b.Run(ctx)) })
	defer running.Wait()
	defer stop()

	reach := func(at time.Time) {
		require.NoError(t, db.Settle(ctx))
		clock.Store(at.Unix())
		require.NoError(t, db.Settle(ctx))
	}
	everyone := func(act func(work.PersonID) chat.Event) {
		var acts errgroup.Group
		acts.SetLimit(256)
		for n := range *soakPeople {
			acts.Go(func() error {
				id := soakPerson(n/10, n%10)
				event := act(id)
				event.ID, event.From, event.CanToast = fmt.Sprint(now().Unix()), id, true
				_, err := b.Handle(ctx, event)
				return err
			})
		}
		require.NoError(t, acts.Wait())
	}
	taps := func(name, target string) func(work.PersonID) chat.Event {
		return func(id work.PersonID) chat.Event {
			return chat.Event{Kind: chat.Click, Action: platform.take(id, name, target)}
		}
	}
	var heaps []float64
	var goroutines []int
	rollups, largest := 0, 0.0
	for week := range *soakWeeks {
		began := time.Now()
		for weekday := range 7 {
			day := monday.AddDate(0, 0, 7*week+weekday)
			if reach(day.Add(9*time.Hour + 30*time.Minute)); weekday < 5 {
				everyone(taps("checkin.in", day.Format(time.DateOnly)))
				reach(day.Add(12 * time.Hour))
				everyone(func(id work.PersonID) chat.Event {
					return chat.Event{Kind: chat.Message, Text: "/checkin " + sentence(seeded(id, now()), 8) + " 1h"}
				})
				reach(day.Add(18 * time.Hour))
				everyone(taps("draft.confirm", day.Format(time.DateOnly)))
				date := workday.DateOf(day)
				for _, days := range []workday.Days{date.Week(), date.Month()} {
					reach(now().Add(time.Minute)) // it is drafted again with the day that was just confirmed
					if platform.take(soakPerson(0, 0), "draft.confirm", days.String()).Name != "" {
						everyone(taps("draft.confirm", days.String()))
						rollups++
					}
				}
			}
			reach(day.Add(23 * time.Hour))
			largest = max(largest, sizeOf(t, dir))
			platform.buttons.Clear()
		}
		heaps, goroutines = append(heaps, liveHeap()), append(goroutines, runtime.NumGoroutine())
		t.Logf("week %2d: heap %.1f MiB, %d goroutines, store %.0f MiB, %s",
			week+1, heaps[week], goroutines[week], sizeOf(t, dir), time.Since(began).Round(time.Second))
	}

	require.NoError(t, db.View(ctx, func(r store.Reader) error {
		reports := 0
		for range r.Scan(string(work.Reports), "", store.Range{}) {
			reports++
		}
		assert.Equal(t, *soakPeople*(*soakWeeks*5+rollups), reports)
		assert.GreaterOrEqual(t, rollups, *soakWeeks)
		logTables(t, r)
		for job := range r.Jobs(store.Failed, store.NeedsOperator) {
			t.Errorf("%s: %s", job.ID, job.Error)
		}
		return nil
	}))
	personDays := float64(*soakPeople * *soakWeeks * 5)
	perPersonDay := sizeOf(t, dir) * mebibyte / personDays
	t.Logf("%.0f bytes a person-day in the file, and %.0f at its largest between rewrites", perPersonDay, largest*mebibyte/personDays)
	assert.LessOrEqual(t, perPersonDay, float64(maxPersonDay), "the store grows too fast")
	middle, last := *soakWeeks/2, *soakWeeks-1
	assert.LessOrEqual(t, heaps[last], heaps[middle]*1.1+1, "the heap grows")
	assert.LessOrEqual(t, goroutines[last], goroutines[0]+5, "goroutines pile up")
}

const (
	mebibyte = 1 << 20
	// maxPersonDay bounds the file after a quarter, in bytes for each working day of each person.
	maxPersonDay = 4000
)

func logTables(t *testing.T, r store.Reader) {
	for _, table := range r.Tables() {
		rows, size := 0, 0
		for row := range r.Scan(table, "", store.Range{}) {
			rows, size = rows+1, size+len(row.Value)
		}
		if days := *soakPeople * *soakWeeks * 5; size > 20*days {
			t.Logf("%-12s %5.2f rows and %5d bytes a person-day, before packing", table, float64(rows)/float64(days), size/days)
		}
	}
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / mebibyte
}

func sizeOf(t *testing.T, dir string) (mebibytes float64) {
	paths, _ := filepath.Glob(filepath.Join(dir, "*"))
	for _, path := range paths {
		info, err := os.Stat(path)
		require.NoError(t, err)
		mebibytes += float64(info.Size()) / mebibyte
	}
	return mebibytes
}

// soakPerson's id is as long as one of Slack's.
func soakPerson[T any](team T, seat int) work.PersonID {
	return work.PersonID(fmt.Sprintf("soak:U0%08X%d", crc32.ChecksumIEEE(fmt.Append(nil, team)), seat))
}

// forgetful is a platform that keeps only the day's buttons, so that the heap is the bot's.
type forgetful struct{ buttons sync.Map }

func (p *forgetful) take(id work.PersonID, name, target string) chat.Action {
	found, _ := p.buttons.Load(chat.Action{Owner: id, Name: name, Target: target})
	action, _ := found.(chat.Action)
	return action
}

func (*forgetful) Name() string                                 { return "soak" }
func (*forgetful) Fits(chat.Card) bool                          { return true }
func (*forgetful) Run(context.Context, chat.Handler) error      { return nil }
func (*forgetful) Delete(context.Context, chat.MessageID) error { return nil }

func (p *forgetful) Send(ctx context.Context, m chat.Outgoing) (chat.MessageID, error) {
	return chat.MessageID("C0123456789/" + strconv.FormatInt(time.Now().UnixMicro(), 10)), p.Update(ctx, "", m.Card)
}

func (p *forgetful) Update(_ context.Context, _ chat.MessageID, card chat.Card) error {
	for _, button := range card.Buttons {
		a := button.Action
		p.buttons.Store(chat.Action{Owner: a.Owner, Name: a.Name, Target: a.Target}, a)
	}
	return nil
}

func (*forgetful) Members(_ context.Context, channel work.ChannelID) (members []chat.Profile, _ error) {
	for seat := range 10 {
		id := soakPerson(strings.TrimPrefix(string(channel), "soak:"), seat)
		members = append(members, chat.Profile{ID: id, Name: string(id[5:]), Email: string(id[5:]) + "@example.com"})
	}
	return members, nil
}
