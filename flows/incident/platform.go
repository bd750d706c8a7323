package incident

import (
	"context"
	"strconv"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/trace"
	"daybook/bot/workday"
	"daybook/flows/engine"
	"daybook/flows/words"
	"daybook/store"
)

// RaisePlatformError opens the incident of a platform's own problem, or of its call budget running out.
func RaisePlatformError(s *bot.Step, problem chat.Problem) {
	incident, detail := Incident{ID: "platform/" + problem.Platform, Kind: platformTrouble}, words.Arg("Reason", problem.Reason)
	if problem.Budget > 0 {
		incident.ID, incident.Kind = "quota/"+problem.Platform+"/"+s.Now.UTC().Format("2006-01"), quotaNear
		incident.Until = workday.DateOf(s.Now.UTC()).Month().Last.Add(1).Midnight()
		detail = words.Arg("Usage", strconv.Itoa(problem.Used)+"/"+strconv.Itoa(problem.Budget))
	}
	incident.Args = words.Args{words.Arg("Platform", problem.Platform), detail}
	s.Trace(trace.Entry{Stage: trace.Trigger, Name: string(incident.Kind), Outcome: problem.Platform, Error: detail.Value})
	Raise(s, incident)
}

// ResolvePlatformErrors closes the platforms' incidents. It runs at each start,
// since they are fixed by changing the configuration and restarting.
func ResolvePlatformErrors(ctx context.Context, e *engine.Engine) error {
	return e.Bot.Update(ctx, engine.AdminsKey, func(s *bot.Step) {
		for id := range Open.Scan(s, engine.AdminsKey, store.Range{Prefix: "platform/"}) {
			closeIncident(e, s, id)
		}
	})
}
