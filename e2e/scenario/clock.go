package scenario

import (
	"context"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/store"
)

// Now is the time for the bot, its store and the fakes.
func (w *World) Now() time.Time { return time.Unix(0, w.clock.Load()).UTC() }

// Time reads "2026-03-10 17:00", or "17:00" on the current date, in the world's zone.
func (w *World) Time(text string) time.Time {
	if len(text) == len("17:00") {
		text = w.Now().In(w.Zone).Format(time.DateOnly) + " " + text
	}
	at, err := time.ParseInLocation("2006-01-02 15:04", text, w.Zone)
	require.NoError(w, err)
	return at
}

// SetClock jumps to a time, as if the bot had been frozen until then.
func (w *World) SetClock(text string) { w.clock.Store(w.Time(text).UnixNano()) }

// Reach lets time pass until then.
func (w *World) Reach(text string) {
	w.Helper()
	w.Pass(w.Time(text).Sub(w.Now()))
}

// Pass lets time pass, stopping at each timer on the way.
func (w *World) Pass(d time.Duration) {
	w.Helper()
	for end := w.Now().Add(d); w.Now().Before(end); {
		w.Tick(end)
	}
}

// Tick moves to the next timer, or to end if that is sooner, and lets the bot work.
func (w *World) Tick(end time.Time) {
	w.Helper()
	if w.stop != nil {
		require.NoError(w, w.Store.View(context.Background(), func(r store.Reader) error {
			for job := range r.Jobs(store.Queued) {
				if job.At.After(w.Now()) && job.At.Before(end) {
					end = job.At
				}
			}
			return nil
		}))
	}
	w.clock.Store(end.UnixNano())
	w.Settle()
}
