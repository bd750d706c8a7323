package restore

import (
	"context"
	"errors"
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

// history is what a store knows to have happened since a backup. It holds ids, and nobody's text.
type history struct {
	// Of identifies the store. It is zero if the store was itself restored without a history.
	Of store.Info `json:"of"`
	// Acts are the confirmations, withdrawals and erasures in its audit log.
	Acts []act `json:"acts,omitempty"`
	// Out is everyone who was erased and has not come back, with their language.
	Out map[work.PersonID]work.Language `json:"out,omitempty"`
}

type act struct {
	Person work.PersonID     `json:"person"`
	ID     string            `json:"id"`
	Entry  engine.AuditEntry `json:"entry"`
}

// saveHistory reads and stores the store's history, or returns the one that an unfinished restore stored.
func saveHistory(ctx context.Context, db store.Store, taken time.Time) (h history, err error) {
	err = db.View(ctx, func(r store.Reader) error {
		if errors.Is(backup.Whole(r), backup.ErrUnfinished) {
			h, _ = histories.Get(r, backup.Key, "")
			return nil
		}
		h.Out = map[work.PersonID]work.Language{}
		if !report.AnyUnverified(r) {
			h.Of = store.InfoOf(r)
		}
		for key, erasure := range engine.Erasures.All(r) {
			h.Out[work.PersonID(key)] = erasure.Language
		}
		// Clocks differ, so look further back. replay skips what the backup already holds.
		for row := range r.Scan(string(engine.AuditLog), "", store.Range{From: store.Stamp(taken.Add(-time.Hour))}) {
			if entry, _ := engine.AuditLog.Get(r, row.Key, row.ID); slices.Contains([]string{"confirm", "withdraw", "erased"}, entry.Action) {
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

// replay repeats the withdrawals and erasures. A report that was confirmed again since the backup is marked unverified.
func (h history) replay(ctx context.Context, e *engine.Engine) (erased, withdrawn int, err error) {
	toErase := map[work.PersonID]bool{}
	for _, a := range h.Acts {
		var isNew, hasReport bool
		err := e.Bot.Update(ctx, store.Key(a.Person), func(s *bot.Step) {
			held, _ := engine.AuditLog.Get(s, s.Key(), a.ID)
			isNew, hasReport = held.Trace != a.Entry.Trace, work.Reports.Has(s, s.Key(), a.Entry.Subject)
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
