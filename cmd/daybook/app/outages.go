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

// An outage is a change in whether the models answer. A nil cause is a recovery.
type outage struct {
	cause error
	trace string
}

// noteOutage hands an outage to relayOutages without waiting, replacing any that is still unread.
// The pool never calls it concurrently.
func (a *App) noteOutage(ctx context.Context, cause error) {
	if errors.Is(cause, prompts.ErrBudget) {
		zone := a.Config.Org.Defaults.Effective().Zone
		a.logIncidentError(ctx, incident.RaiseNow(ctx, a.Flows, incident.Incident{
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
		case change := <-a.outages:
			if change.cause == nil {
				a.logIncidentError(ctx, incident.ResolveNow(ctx, a.Flows, id))
				continue
			}
			// A provider's own words may quote someone's unconfirmed work.
			class := prompts.ErrorClass(change.cause)
			a.Bot.Log.WarnContext(ctx, "no model is answering", "error", class)
			a.logIncidentError(ctx, incident.RaiseNow(ctx, a.Flows, incident.Incident{ID: id, Kind: incident.ModelOutage, Args: words.Args{words.Arg("Reason", class)}, Trace: change.trace}))
		}
	}
}

func (a *App) logIncidentError(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		a.Bot.Log.ErrorContext(ctx, "admins were not told of the model", "error", err)
	}
}
