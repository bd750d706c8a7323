package connect

import (
	"context"
	"errors"
	"time"

	"daybook/bot"
	"daybook/bot/vault"
	"daybook/bot/work"
	"daybook/flows/chatlog"
	"daybook/flows/engine"
)

// upkeepTask runs daily for whoever has turned something on, holidays and pauses included.
var upkeepTask = bot.NewTask[bot.None]("connect.upkeep", bot.Silent)

func registerUpkeep(e *engine.Engine) {
	engine.OnJob(e, upkeepTask, bot.Scheduled, upkeep)
	upkeepTask.OnFailure(e.Bot, func(s *bot.Step, _ bot.None) { scheduleUpkeep(e.Tx(s)) })
}

func scheduleUpkeep(t *engine.Tx) {
	if len(t.Me.Connected) > 0 {
		upkeepTask.At(t.Step, t.Key, "", t.Now.Add(24*time.Hour), bot.None{})
	}
}

// upkeep renews grants, follows the calendar's hours and blanks old messages.
// What fails today shows as a gap on the person's cards, and is tried again tomorrow.
func upkeep(ctx context.Context, j engine.Job, _ bot.None) error {
	if err := chatlog.BlankOld(ctx, j); err != nil {
		return err
	}
	var results []func(*engine.Tx)
	for _, consent := range []work.Consent{work.CalendarConsent, work.DocumentsConsent} {
		flow, grant, err := credentialOf(ctx, j, vault.Grant(consent))
		if flow != nil && grant != "" {
			err = flow.Renew(ctx, work.PersonID(j.Key), consent)
		}
		if errors.Is(err, vault.ErrExpired) || errors.Is(err, vault.ErrWrongKey) {
			results = append(results, func(t *engine.Tx) {
				if vault.Has(t, t.Key, vault.Grant(consent)) {
					markLapsed(t, consent)
				}
			})
		} else if err != nil {
			j.Bot.Log.WarnContext(ctx, "grant not renewed", "person", j.Key, "error", err)
		}
	}
	if _, address, _ := credentialOf(ctx, j, vault.CalendarURL); address != "" {
		if hours, err := statedHours(ctx, j, address); err == nil {
			results = append(results, func(t *engine.Tx) {
				if stillHolds(t, vault.CalendarURL, address) {
					adoptHours(t, hours)
				}
			})
		}
	}
	return j.Finish(ctx, func(t *engine.Tx) {
		for _, apply := range results {
			apply(t)
		}
		scheduleUpkeep(t)
	})
}
