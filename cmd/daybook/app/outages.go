package app

import (
	"context"
	"errors"

	"daybook/bot/trace"
	"daybook/bot/workday"
	"daybook/flows/incident"
	"daybook/flows/words"
	"daybook/prompts"
)

// An outage is news of the models: a cause, or nil for a recovery.
type outage struct {
	cause error
	trace string
}

// noteOutage does not wait for the admins: the pool tells of outages one at a time, and newer news replaces unread news.
func (a *App) noteOutage(ctx context.Context, cause error) {
	if errors.Is(cause, prompts.ErrBudget) {
		zone := a.Config.Org.Defaults.Effective().Zone
		a.told(ctx, incident.RaiseNow(ctx, a.Flows, incident.Incident{
			ID: "tokens", Kind: incident.TokensSpent, Args: words.Args{words.Arg("Budget", a.Config.DailyTokens)}, Trace: trace.ID(ctx),
			Until: workday.DateOf(a.Bot.Now().In(zone)).Add(1).At(0, zone),
		}))
		return
	}
	select {
	case <-a.outages:
	default:
	}
	a.outages <- outage{cause, trace.ID(ctx)}
}

func (a *App) relayOutages(ctx context.Context) {
	const id = "model"
	for {
		select {
		case <-ctx.Done():
			return
		case news := <-a.outages:
			if news.cause == nil {
				a.told(ctx, incident.ResolveNow(ctx, a.Flows, id))
				continue
			}
			// A provider's own words may quote someone's unconfirmed work.
			class := prompts.ErrorClass(news.cause)
			a.Bot.Log.WarnContext(ctx, "no model is answering", "error", class)
			a.told(ctx, incident.RaiseNow(ctx, a.Flows, incident.Incident{ID: id, Kind: incident.ModelOutage, Args: words.Args{words.Arg("Reason", class)}, Trace: news.trace}))
		}
	}
}

func (a *App) told(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		a.Bot.Log.ErrorContext(ctx, "admins were not told of the model", "error", err)
	}
}
