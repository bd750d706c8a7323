package flows

import (
	"context"
	"errors"
	"time"

	"daybook/bot"
	"daybook/bot/vault"
	"daybook/bot/work"
)

// upkeepTask runs daily for whoever has turned something on, holidays and pauses included.
var upkeepTask = bot.NewTask[bot.None]("connect.upkeep", bot.Silent)

func (f *Flows) registerUpkeep() {
	onErrand(f, upkeepTask, bot.Scheduled, errand.upkeep)
	upkeepTask.OnFailure(f.bot, func(s *bot.Step, _ bot.None) { f.turn(s).planUpkeep() })
}

func (t *turn) planUpkeep() {
	if len(t.me.Connected) > 0 {
		upkeepTask.At(t.step, t.key, "", t.now.Add(24*time.Hour), bot.None{})
	}
}

// upkeep renews grants, follows the calendar's hours and drops old messages.
// What fails today shows as a gap on the person's cards, and is tried again tomorrow.
func (e errand) upkeep(ctx context.Context, _ bot.None) error {
	var results []func(*turn)
	for _, consent := range []work.Consent{work.CalendarConsent, work.DocumentsConsent} {
		flow, grant, err := e.credential(ctx, vault.Grant(consent))
		if flow != nil && grant != "" {
			err = flow.Renew(ctx, work.PersonID(e.job.Key), consent)
		}
		if errors.Is(err, vault.ErrExpired) || errors.Is(err, vault.ErrWrongKey) {
			results = append(results, func(t *turn) {
				if vault.Has(t, t.key, vault.Grant(consent)) {
					t.lapse(consent)
				}
			})
		} else if err != nil {
			e.bot.Log.WarnContext(ctx, "grant not renewed", "person", e.job.Key, "error", err)
		}
	}
	if _, address, _ := e.credential(ctx, vault.CalendarURL); address != "" {
		if hours, err := e.statedHours(ctx, address); err == nil {
			results = append(results, func(t *turn) {
				if t.stillHolds(vault.CalendarURL, address) {
					t.adoptHours(hours)
				}
			})
		}
	}
	return e.finish(ctx, func(t *turn) {
		for _, apply := range results {
			apply(t)
		}
		t.dropOldPosts()
		t.planUpkeep()
	})
}
