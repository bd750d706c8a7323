//go:build chaos

package chaos

import (
	"context"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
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
	"daybook/flows"
	"daybook/flows/engine"
	"daybook/store"
	"daybook/store/bolt"
)

var (
	soakPeople = flag.Int("people", 1000, "the soak's people, in teams of ten")
	soakWeeks  = flag.Int("weeks", 13, "the soak's length")
)

// Every working day each person gets a morning card, checks in, writes a note, and confirms the
// evening's draft of three commits; roll-ups come as they fall due. The bot runs in this process, on a simulated clock.
func TestSoak(t *testing.T) {
	var clock atomic.Int64
	monday, dir := time.Date(2026, 1, 5, 0, 0, 0, 0, time.UTC), t.TempDir()
	now := func() time.Time { return time.Unix(clock.Load(), 0).UTC() }
	clock.Store(monday.Unix())
	db, err := bolt.Open(dir, now)
	require.NoError(t, err)
	defer db.Close()

	var config engine.Config
	for team := range *soakPeople / 10 {
		name := fmt.Sprint(team)
		config.Org.Teams = append(config.Org.Teams, work.Team{Name: name, Channel: work.ChannelID("soak:" + name)})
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
	taps := func(name string, day time.Time) func(work.PersonID) chat.Event {
		return func(id work.PersonID) chat.Event {
			return chat.Event{Kind: chat.Click, Action: platform.take(id, name, day.Format(time.DateOnly))}
		}
	}
	var heaps []float64
	var goroutines []int
	for week := range *soakWeeks {
		began := time.Now()
		for weekday := range 7 {
			day := monday.AddDate(0, 0, 7*week+weekday)
			if reach(day.Add(9*time.Hour + 30*time.Minute)); weekday < 5 {
				everyone(taps("checkin.in", day))
				reach(day.Add(12 * time.Hour))
				everyone(func(work.PersonID) chat.Event {
					return chat.Event{Kind: chat.Message, Text: "/checkin Paired on the release 1h"}
				})
				reach(day.Add(18 * time.Hour))
				everyone(taps("draft.confirm", day))
			}
			reach(day.Add(23 * time.Hour))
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
		assert.Equal(t, *soakPeople**soakWeeks*5, reports)
		for job := range r.Jobs(store.Failed, store.NeedsOperator) {
			t.Errorf("%s: %s", job.ID, job.Error)
		}
		return nil
	}))
	middle, last := *soakWeeks/2, *soakWeeks-1
	assert.LessOrEqual(t, heaps[last], heaps[middle]*1.1+1, "the heap grows")
	assert.LessOrEqual(t, goroutines[last], goroutines[0]+5, "goroutines pile up")
}

const mebibyte = 1 << 20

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

func soakPerson[T any](team T, seat int) work.PersonID {
	return work.PersonID(fmt.Sprintf("soak:%v-%d", team, seat))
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
	return chat.MessageID(m.Key), p.Update(ctx, "", m.Card)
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

// steadyWork is a source in which everyone makes three commits each working day.
type steadyWork struct{}

func (steadyWork) Name() string { return "shop" }

func (steadyWork) Evidence(_ context.Context, q work.Query) (all []work.Evidence, _ error) {
	for at := q.Span.From.Add(6 * time.Hour); at.Before(q.Span.To); at = at.AddDate(0, 0, 1) {
		if at.Weekday() == time.Saturday || at.Weekday() == time.Sunday {
			continue
		}
		for i, title := range []string{"Fix the redirect loop", "Add refund webhooks", "Speed up search"} {
			all = append(all, work.Evidence{ID: fmt.Sprint(at.Unix(), "/", i), Source: "shop", Kind: work.Commit, At: at, Title: title})
		}
	}
	return all, nil
}
