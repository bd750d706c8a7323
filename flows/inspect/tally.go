package inspect

import (
	"context"
	"iter"
	"slices"
	"time"

	"daybook/bot"
	"daybook/bot/workday"
	"daybook/store"
)

const (
	totalsKey store.Key = "totals"
	// tallyLag is longer than any step takes to commit, so no trace is stored behind the tally's cursor.
	tallyLag = 5 * time.Minute
)

var (
	// dailyTotals outlive the traces that they were counted from.
	dailyTotals = store.Declare[Totals]("totals", store.Policy{Owner: store.Installation, Keep: store.Forever, Erase: store.Impersonal})
	// grandTotal is their sum, in one row.
	grandTotal = store.Declare[Totals]("grand_total", store.Policy{Owner: store.Installation, Keep: store.Forever, Erase: store.Impersonal})
	// talliedTo is the cursor: every trace before it is in the totals.
	talliedTo = store.Declare[time.Time]("tallied", store.Policy{Owner: store.Installation, Keep: store.WhileNeeded, Erase: store.Impersonal})
)

// Tally adds the traces that are not yet counted to the totals. It must run before traces are pruned.
// It counts in a read transaction, and holds the writer only to store the sums.
func Tally(ctx context.Context, b *bot.Bot, zone *time.Location) error {
	var from time.Time
	var sum Totals
	var upToDate bool
	to, days := b.Now().Add(-tallyLag), byDay{}
	err := b.Store.View(ctx, func(r store.Reader) error {
		from, _ = talliedTo.Get(r, totalsKey, "")
		for s := range steps(r, from, to) {
			days.on(workday.DateOf(s.at.In(zone))).count(s.Entries)
		}
		upToDate = len(days) == 0 && grandTotal.Has(r, totalsKey, "")
		sum = AllTime(r)
		for day, counted := range days {
			sum.add(*counted)
			stored, _ := dailyTotals.Get(r, totalsKey, string(day))
			counted.add(stored)
		}
		return nil
	})
	if err != nil || upToDate || !to.After(from) {
		return err
	}
	return b.Store.Update(ctx, totalsKey, func(tx store.Tx) error {
		if cursor, _ := talliedTo.Get(tx, totalsKey, ""); !cursor.Equal(from) {
			return nil // another replica has counted them
		}
		for day, totals := range days {
			dailyTotals.Put(tx, string(day), *totals)
		}
		grandTotal.Put(tx, "", sum)
		talliedTo.Put(tx, "", to)
		return nil
	})
}

// AllTime is the totals since the store was made, as of the last Tally.
func AllTime(r store.Reader) Totals {
	if sum, found := grandTotal.Get(r, totalsKey, ""); found {
		return sum
	}
	// A store from format 1 has only the days, until its first Tally.
	sum := newTotals()
	for _, day := range dailyTotals.Scan(r, totalsKey, store.Range{}) {
		sum.add(day)
	}
	return *sum
}

// history is every day's totals up to this moment. On its way it visits each step since a time.
func history(r store.Reader, since time.Time, visit func(step)) byDay {
	days := byDay{}
	for day, stored := range dailyTotals.Scan(r, totalsKey, store.Range{}) {
		days.on(workday.Date(day)).add(stored)
	}
	tallied, _ := talliedTo.Get(r, totalsKey, "")
	first := slices.MinFunc([]time.Time{tallied, since}, time.Time.Compare)
	for s := range steps(r, first, time.Time{}) {
		if !s.at.Before(tallied) {
			days.on(workday.DateOf(s.at.In(since.Location()))).count(s.Entries)
		}
		if !s.at.Before(since) {
			visit(s)
		}
	}
	return days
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
