package restore

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"daybook/bot"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
	"daybook/flows/erase"
	"daybook/flows/report"
	"daybook/store"
	"daybook/store/backup"
)

// histories holds the history of the store that is being replaced, so that an interrupted restore still has it.
var histories = store.Declare[history]("restore_history", store.Policy{Owner: store.Installation, Keep: store.WhileNeeded, Erase: store.Impersonal})

// gap is the audit log's action for a restore that had no history. The store cannot vouch for a backup from before one.
const gap = "lost history"

// history is what a store knows to have happened since a backup. It holds ids, and nobody's text.
type history struct {
	// Of identifies the store.
	Of store.Info `json:"of"`
	// Acts are the confirmations, withdrawals, erasures and gaps in its audit log.
	Acts []act `json:"acts,omitempty"`
	// Out is everyone who was erased and has not come back, with their language.
	Out map[work.PersonID]work.Language `json:"out,omitempty"`
}

type act struct {
	Person work.PersonID     `json:"person"`
	ID     string            `json:"id"`
	Entry  engine.AuditEntry `json:"entry"`
}

// isIn reports whether a store's audit log holds the act.
func (a act) isIn(r store.Reader) bool {
	held, _ := engine.AuditLog.Get(r, store.Key(a.Person), a.ID)
	return held.Trace == a.Entry.Trace
}

// historyOf returns the history that an unfinished restore stored, or else that of a store which is to be replaced.
func historyOf(ctx context.Context, db store.Store, o Options) (h history, err error) {
	var unfinished bool
	err = db.View(ctx, func(r store.Reader) error {
		unfinished = errors.Is(backup.Whole(r), backup.ErrUnfinished)
		if unfinished {
			h, _ = histories.Get(r, backup.Key, "")
		}
		return nil
	})
	if err != nil || unfinished || !o.Replace {
		return h, err
	}
	return saveHistory(ctx, db, o.Taken)
}

// saveHistory reads and stores the store's history.
func saveHistory(ctx context.Context, db store.Store, taken time.Time) (h history, err error) {
	err = db.View(ctx, func(r store.Reader) error {
		h = history{Of: store.InfoOf(r), Out: map[work.PersonID]work.Language{}}
		for key, erasure := range engine.Erasures.All(r) {
			h.Out[work.PersonID(key)] = erasure.Language
		}
		// Clocks differ, so look further back. replay skips what the backup already holds.
		for row := range r.Scan(string(engine.AuditLog), "", store.Range{From: store.Stamp(taken.Add(-time.Hour))}) {
			if entry, _ := engine.AuditLog.Get(r, row.Key, row.ID); slices.Contains([]string{"confirm", "withdraw", "erased", gap}, entry.Action) {
				h.Acts = append(h.Acts, act{work.PersonID(row.Key), row.ID, entry})
			}
		}
		return nil
	})
	if err != nil {
		return h, err
	}
	return h, db.Update(ctx, backup.Key, func(tx store.Tx) error {
		histories.Put(tx, "", h)
		return nil
	})
}

// follows reports whether the history is of the store that a backup was made from. Format 1 stores have no id.
func (h history) follows(backup store.Info) bool {
	return backup.ID != "" && backup.ID == h.Of.ID || backup.Format == 1 && h.Of.Origin == 1
}

// hasGap reports whether the store lost part of its history after the loaded backup was made.
func (h history) hasGap(loaded store.Reader) bool {
	return slices.ContainsFunc(h.Acts, func(a act) bool { return a.Entry.Action == gap && !a.isIn(loaded) })
}

// takenBack lists the people who were erased or withdrew a report.
func (h history) takenBack() []work.PersonID {
	people := slices.Collect(maps.Keys(h.Out))
	for _, a := range h.Acts {
		if a.Entry.Action == "erased" || a.Entry.Action == "withdraw" {
			people = append(people, a.Person)
		}
	}
	slices.Sort(people)
	return slices.Compact(people)
}

// replay repeats the withdrawals and erasures. A report that was confirmed again since the backup is marked unverified.
func (h history) replay(ctx context.Context, e *engine.Engine) (erased, withdrawn int, err error) {
	toErase := map[work.PersonID]bool{}
	for _, a := range h.Acts {
		var isNew, hasReport bool
		err := e.Bot.Update(ctx, store.Key(a.Person), func(s *bot.Step) {
			isNew, hasReport = !a.isIn(s), work.Reports.Has(s, s.Key(), a.Entry.Subject)
			if !isNew {
				return
			}
			engine.AuditLog.Put(s, s.NextID(string(engine.AuditLog), a.Entry.At), a.Entry) // for a later restore
			switch {
			case hasReport && a.Entry.Action == "withdraw":
				report.TakeBack(e.Tx(s), workday.ParseDays(a.Entry.Subject))
			case hasReport:
				report.MarkUnverified(s, workday.Date(a.Entry.Subject))
			}
		})
		if err != nil {
			return 0, 0, err
		}
		if isNew && a.Entry.Action == "erased" {
			toErase[a.Person] = true
		} else if isNew && hasReport && a.Entry.Action == "withdraw" {
			withdrawn++
		}
	}
	err = e.Bot.Store.View(ctx, func(r store.Reader) error {
		for person := range h.Out {
			if !engine.Erased(r, person) {
				toErase[person] = true
			}
		}
		return nil
	})
	for person := range toErase {
		if err == nil {
			err = h.eraseAgain(ctx, e, person)
		}
	}
	return len(toErase), withdrawn, err
}

func (h history) eraseAgain(ctx context.Context, e *engine.Engine, person work.PersonID) error {
	if err := erase.Person(ctx, e, person, "restore"); err != nil {
		return err
	}
	return e.Bot.Update(ctx, store.Key(person), func(s *bot.Step) {
		if language, out := h.Out[person]; out {
			engine.Erasures.Put(s, "", engine.Erasure{Language: language})
		} else {
			erase.Readmit(e, s)
		}
	})
}
