package inspect

import (
	"context"
	"fmt"
	"io"
	"iter"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot"
	"daybook/bot/trace"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/store"
	"daybook/store/bolt"
)

func endOfRecord() time.Time { return time.Date(2026, 3, 16, 0, 0, 0, 0, time.UTC) }

func fortnight() workday.Span {
	return workday.Span{From: endOfRecord().AddDate(0, 0, -14), To: endOfRecord()}
}

// recorded is a store with a fortnight's traces: for each person and day, a draft of 16 KB and twelve small steps.
// Person p's drafts take p+1 seconds and have 10p pieces of evidence. One in five is edited.
func recorded(t testing.TB, people int) *bot.Bot {
	db, err := bolt.Open(t.TempDir(), endOfRecord)
	require.NoError(t, err)
	t.Cleanup(func() { db.Close() })
	text := strings.Repeat(`{"title":"Fix the \"redirect\" loop 修复登录"},`, 100)
	write := func(tx store.Tx, p, day int) {
		at, outcome := fortnight().From.AddDate(0, 0, day).Add(10*time.Hour), "unedited"
		put := func(entries ...trace.Entry) {
			at = at.Add(time.Second)
			for i := range entries {
				entries[i].At = at
			}
			bot.Traces.Put(tx, store.Stamp(at), bot.Traced{ID: fmt.Sprintf("p%dd%d", p, day), Entries: entries})
		}
		put(trace.Entry{Stage: trace.Source, Name: "<script>mei.ics", Error: "timeout"}, trace.Entry{Stage: trace.Input, Text: text + text},
			trace.Entry{Stage: trace.Prompt, Text: text}, trace.Entry{Stage: trace.Model, Name: "m", TokensIn: 1000, TokensOut: 200},
			trace.Entry{Stage: trace.Drafted, Outcome: "model", Count: 10 * p},
			trace.Entry{Stage: trace.Job, Name: "draft", Outcome: "done", Attempt: 1, Waited: time.Second, Took: time.Duration(p) * time.Second})
		if p%5 == 0 {
			outcome = "edited"
		}
		put(trace.Entry{Stage: trace.Archived, Outcome: outcome, Count: 1})
		put(trace.Entry{Stage: trace.Archived, Outcome: "edited", Count: 2})
		for range 10 {
			put(trace.Entry{Stage: trace.Delivery, Outcome: "send"}, trace.Entry{Stage: trace.Job, Name: "deliver", Outcome: "done", Attempt: 1})
		}
	}
	var writers sync.WaitGroup
	for writer := range 10 {
		writers.Go(func() {
			for p := writer; p < people; p += 10 {
				assert.NoError(t, db.Update(context.Background(), store.Key(fmt.Sprint("slack:U", p)), func(tx store.Tx) error {
					for day := range 14 {
						write(tx, p, day)
					}
					return nil
				}))
			}
		})
	}
	writers.Wait()
	return bot.New(db, endOfRecord, slog.New(slog.DiscardHandler))
}

func viewed[T any](t testing.TB, b *bot.Bot, read func(store.Reader) T) (value T) {
	require.NoError(t, b.Store.View(context.Background(), func(r store.Reader) error {
		value = read(r)
		return nil
	}))
	return value
}

func measured(r store.Reader) Stats {
	return Measure(r, fortnight(), Prices{"m": func(in, out int) float64 { return float64(in+4*out) / 1e6 }})
}

func TestStatsAreExactAndATallyCountsNothingTwice(t *testing.T) {
	b := recorded(t, 10)
	stats := viewed(t, b, measured)
	assert.Equal(t, map[work.Mode]int{work.ModeModel: 140}, stats.Modes)
	assert.Equal(t, 140, stats.Confirmed)
	assert.InDelta(t, .8, *stats.Unedited, 1e-9)
	assert.InDelta(t, .0018, *stats.CostPerReport, 1e-9)
	assert.Equal(t, Spread{140, 5, 9}, stats.Latency)
	assert.Equal(t, []SizeBand{{0, 5, Spread{14, 1, 1}}, {6, 20, Spread{28, 2, 3}}, {21, 50, Spread{42, 5, 6}}, {51, 200, Spread{56, 8, 10}}, {Least: 201}}, stats.BySize)
	require.Len(t, stats.Weeks, 2)
	assert.Equal(t, []float64{5, 10}, []float64{stats.Weeks[1].P50, stats.Weeks[1].P90})

	for _, c := range [][2]int{{9, 50}, {9, 50}, {3, 110}, {5, 110}, {0, 140}} {
		daysAgo, confirmed := c[0], c[1]
		b.Now = func() time.Time { return endOfRecord().AddDate(0, 0, -daysAgo) }
		require.NoError(t, Tally(t.Context(), b, time.UTC))
		assert.Equal(t, stats, viewed(t, b, measured))
		assert.Equal(t, confirmed, viewed(t, b, AllTime).Confirmed)
	}
	assert.NotContains(t, fmt.Sprint(viewed(t, b, AllTime)), "mei")
	var page strings.Builder
	require.NoError(t, stats.WriteHTML(&page))
	assert.Contains(t, page.String(), "&lt;script&gt;mei.ics")
}

// noScans is a store that gives single rows only.
type noScans struct{ store.Reader }

func (noScans) Scan(table string, _ store.Key, _ store.Range) iter.Seq[store.Row] {
	panic("scanned " + table)
}

func TestTheCountersAreOneRow(t *testing.T) {
	b := recorded(t, 1)
	require.NoError(t, Tally(t.Context(), b, time.UTC))
	assert.Equal(t, 14, viewed(t, b, func(r store.Reader) Totals { return AllTime(noScans{r}) }).Confirmed)
}

func TestAnEmptyStoreHasFiguresToo(t *testing.T) {
	stats := viewed(t, recorded(t, 0), measured)
	assert.Nil(t, stats.Unedited)
	assert.NoError(t, stats.WriteHTML(io.Discard))
}

func BenchmarkReading(b *testing.B) {
	for _, people := range []int{200, 2000} {
		b.Run(fmt.Sprint(people), func(b *testing.B) {
			recorded := recorded(b, people)
			require.NoError(b, Tally(b.Context(), recorded, time.UTC))
			for name, read := range map[string]func(store.Reader) int{
				"trace":    func(r store.Reader) int { return len(Find(r, endOfRecord(), "p7d3")) },
				"counters": func(r store.Reader) int { return AllTime(r).Confirmed },
				"stats":    func(r store.Reader) int { return measured(r).Drafts },
			} {
				b.Run(name, func(b *testing.B) {
					for b.Loop() {
						require.Positive(b, viewed(b, recorded, read))
					}
				})
			}
		})
	}
}
