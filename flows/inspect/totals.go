package inspect

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"
	"time"

	"daybook/bot"
	"daybook/bot/trace"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/store"
)

// Each day's totals outlive the traces that they were counted from.
const (
	totalsKey store.Key = "totals"
	// settling is longer than any step takes to commit, so no trace arrives behind the tally.
	settling = 5 * time.Minute
)

var (
	dailyTotals = store.Declare[Totals]("totals", store.Policy{Owner: store.Installation, Keep: store.Forever, Erase: store.Impersonal})
	// talliedTo is the time before which every trace is in the totals.
	talliedTo = store.Declare[time.Time]("tallied", store.Policy{Owner: store.Installation, Keep: store.WhileNeeded, Erase: store.Impersonal})
)

// ResetTrigger names the trace entry of an operator's reset.
const ResetTrigger = "reset"

// Totals counts what happened. It names no person and holds no text.
type Totals struct {
	Drafts map[work.Mode]int `json:"drafts"`
	// GivenUp counts drafting jobs that ended with no draft, and Resets those that an operator freed.
	GivenUp   int `json:"given_up"`
	Resets    int `json:"resets"`
	Confirmed int `json:"confirmed"` // first editions
	Unedited  int `json:"unedited"`
	// Latency is from a draft's request to its result. Wait is from a job's due time to its first attempt.
	Latency    Histogram      `json:"latency"`
	Wait       Histogram      `json:"wait"`
	Models     map[string]Use `json:"models"`
	Failures   map[string]int `json:"failures"`   // by cause
	Deliveries map[string]int `json:"deliveries"` // by verb
}

// Use is what was asked of a model.
type Use struct {
	Calls     int `json:"calls"`
	TokensIn  int `json:"tokens_in"`
	TokensOut int `json:"tokens_out"`
}

func (u Use) plus(other Use) Use {
	return Use{u.Calls + other.Calls, u.TokensIn + other.TokensIn, u.TokensOut + other.TokensOut}
}

func newTotals() *Totals {
	return &Totals{Drafts: map[work.Mode]int{}, Models: map[string]Use{}, Failures: map[string]int{}, Deliveries: map[string]int{}}
}

// count adds one step's entries.
func (t *Totals) count(entries []trace.Entry) {
	if latency, _, drafted := draftIn(entries); drafted {
		t.Latency.observe(latency)
	}
	for _, e := range entries {
		if cause := causeOf(e); cause != "" {
			t.Failures[cause]++
		}
		switch {
		case e.Stage == trace.Drafted:
			t.Drafts[work.Mode(e.Outcome)]++
		case e.Stage == trace.Archived && e.Count == 1:
			if t.Confirmed++; e.Outcome == "unedited" {
				t.Unedited++
			}
		case e.Stage == trace.Model && e.Name != "":
			t.Models[e.Name] = t.Models[e.Name].plus(Use{1, e.TokensIn, e.TokensOut})
		case e.Stage == trace.Delivery:
			t.Deliveries[e.Outcome]++
		case e.Stage == trace.Trigger && e.Name == ResetTrigger:
			t.Resets++
		case e.Stage == trace.Job && e.Outcome == string(store.Failed) && (e.Name == "draft" || e.Name == "draft.scheduled"):
			t.GivenUp++
		}
		if isFirstAttempt(e) {
			t.Wait.observe(e.Waited)
		}
	}
}

func isFirstAttempt(e trace.Entry) bool { return e.Stage == trace.Job && e.Attempt == 1 }

// draftIn reads the step that ends a drafting job, which holds both the draft and the job's times.
func draftIn(entries []trace.Entry) (latency time.Duration, evidence int, found bool) {
	for _, e := range entries {
		if e.Stage == trace.Drafted {
			evidence, found = e.Count, true
		} else if e.Stage == trace.Job && found {
			return e.Waited + e.Took, evidence, true
		}
	}
	return 0, 0, false
}

// causeOf classes a failure. A source's name is left out, since it may be a person's calendar.
func causeOf(e trace.Entry) string {
	switch {
	case e.Error == "":
		return ""
	case e.Stage == trace.Model:
		return "model: " + e.Error
	case e.Stage == trace.Job:
		return "job: " + e.Name
	}
	return string(e.Stage)
}

func (t *Totals) add(other Totals) {
	t.GivenUp, t.Resets = t.GivenUp+other.GivenUp, t.Resets+other.Resets
	t.Confirmed, t.Unedited = t.Confirmed+other.Confirmed, t.Unedited+other.Unedited
	t.Latency.add(other.Latency)
	t.Wait.add(other.Wait)
	addCounts(t.Drafts, other.Drafts)
	addCounts(t.Failures, other.Failures)
	addCounts(t.Deliveries, other.Deliveries)
	for name, use := range other.Models {
		t.Models[name] = t.Models[name].plus(use)
	}
}

func addCounts[K comparable](to, from map[K]int) {
	for key, n := range from {
		to[key] += n
	}
}

// byDay gathers totals by date.
type byDay map[workday.Date]*Totals

func (days byDay) on(day workday.Date) *Totals {
	if days[day] == nil {
		days[day] = newTotals()
	}
	return days[day]
}

// step is one row of the traces.
type step struct {
	bot.Traced
	at time.Time
}

// steps yields the traces from one time up to another, if that is set.
func steps(r store.Reader, from, to time.Time) iter.Seq[step] {
	ids := store.Range{From: store.Stamp(from)}
	if !to.IsZero() {
		ids.To = store.Stamp(to)
	}
	return func(yield func(step) bool) {
		for row := range r.Scan(string(bot.Traces), "", ids) {
			at, _ := time.Parse("20060102T150405", row.ID)
			if !yield(step{decode(r, row), at}) {
				return
			}
		}
	}
}

// Tally adds the traces that are not yet counted to the daily totals. It must run before traces are pruned.
func Tally(ctx context.Context, b *bot.Bot, zone *time.Location) error {
	var from time.Time
	to, fresh := b.Now().Add(-settling), byDay{}
	err := b.Store.View(ctx, func(r store.Reader) error {
		from, _ = talliedTo.Get(r, totalsKey, "")
		for s := range steps(r, from, to) {
			fresh.on(workday.DateOf(s.at.In(zone))).count(s.Entries)
		}
		return nil
	})
	if err != nil || !to.After(from) {
		return err
	}
	return b.Store.Update(ctx, totalsKey, func(tx store.Tx) error {
		if still, _ := talliedTo.Get(tx, totalsKey, ""); !still.Equal(from) {
			return nil // another replica has counted them
		}
		for day, counted := range fresh {
			sum := newTotals()
			stored, _ := dailyTotals.Get(tx, totalsKey, string(day))
			sum.add(stored)
			sum.add(*counted)
			dailyTotals.Put(tx, string(day), *sum)
		}
		talliedTo.Put(tx, "", to)
		return nil
	})
}

// history is every day's totals up to this moment. It also shows each step since a time, if that is set.
func history(r store.Reader, zone *time.Location, since time.Time, see func(step)) byDay {
	days := byDay{}
	for day, stored := range dailyTotals.Scan(r, totalsKey, store.Range{}) {
		days.on(workday.Date(day)).add(stored)
	}
	tallied, _ := talliedTo.Get(r, totalsKey, "")
	for s := range steps(r, slices.MinFunc([]time.Time{tallied, cmp.Or(since, tallied)}, time.Time.Compare), time.Time{}) {
		if !s.at.Before(tallied) {
			days.on(workday.DateOf(s.at.In(zone))).count(s.Entries)
		}
		if !since.IsZero() && !s.at.Before(since) {
			see(s)
		}
	}
	return days
}

// AllTime is the totals since the store was made.
func AllTime(r store.Reader) Totals {
	sum := newTotals()
	for _, day := range history(r, time.UTC, time.Time{}, nil) {
		sum.add(*day)
	}
	return *sum
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}
