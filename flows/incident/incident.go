// Package incident tells admins once that something is wrong, and once more when it is over.
package incident

import (
	"cmp"
	"context"
	"slices"
	"time"

	"daybook/bot"
	"daybook/bot/mask"
	"daybook/bot/textutil"
	"daybook/flows/engine"
	"daybook/flows/words"
	"daybook/store"
)

// Open holds the open incidents, by id.
var Open = store.Declare[Incident]("incidents", store.Policy{Owner: store.Installation, Keep: store.WhileNeeded, Erase: store.Impersonal})

// Incident is something that admins hear of once, and once more when it is over.
type Incident struct {
	ID    string     `json:"id"`
	Kind  Kind       `json:"kind"`
	Args  words.Args `json:"args,omitempty"`
	Since time.Time  `json:"since"`
	Trace string     `json:"trace,omitempty"`
	Told  bool       `json:"told,omitempty"`
	// Of is the fingerprint of the key whose job failed.
	Of string `json:"of,omitempty"`
	// Until is when it ends by itself, if it does.
	Until time.Time `json:"until,omitzero"`
}

// Kind picks the messages incident.KIND and recovery.KIND.
type Kind string

// The kinds of incident.
const (
	jobFailed        Kind = "job"
	WorkStuck        Kind = "stuck"
	messageRefused   Kind = "refused" // it has no recovery
	ModelOutage      Kind = "model"
	ModelDrift       Kind = "drift"
	SourceOutage     Kind = "source"
	platformTrouble  Kind = "platform"
	TokensSpent      Kind = "tokens"
	quotaNear        Kind = "quota"
	HolidaysMissing  Kind = "holidays"
	ScheduleMismatch Kind = "schedule"
)

var (
	raiseTask   = bot.NewTask[Incident]("incident.raise", bot.Silent)
	resolveTask = bot.NewTask[string]("incident.resolve", bot.Silent)
)

// Register adds the subject to the engine.
func Register(e *engine.Engine) {
	raiseTask.Step(e.Bot, func(s *bot.Step, incident Incident) { openIncident(e, s, incident) })
	resolveTask.Step(e.Bot, func(s *bot.Step, id string) { closeIncident(e, s, id) })
	e.Bot.OnDone = jobDone
	e.Hooks.NamedFound = append(e.Hooks.NamedFound, func(s *bot.Step) {
		for _, incident := range Open.Scan(s, engine.AdminsKey, store.Range{}) {
			openIncident(e, s, incident) // one that opened before any admin was known
		}
	})
}

// RaiseNow is Raise for callers outside a step.
func RaiseNow(ctx context.Context, e *engine.Engine, incident Incident) error {
	return e.Bot.Update(ctx, engine.AdminsKey, func(s *bot.Step) { openIncident(e, s, incident) })
}

// ResolveNow is Resolve for callers outside a step.
func ResolveNow(ctx context.Context, e *engine.Engine, id string) error {
	return e.Bot.Update(ctx, engine.AdminsKey, func(s *bot.Step) { closeIncident(e, s, id) })
}

// Raise opens an incident and tells the admins, unless they have been told. It works from a step of any key.
func Raise(s *bot.Step, incident Incident) {
	if open, _ := Open.Get(s, engine.AdminsKey, incident.ID); !open.Told {
		incident.Args = masked(incident.Args)
		raiseTask.Now(s, engine.AdminsKey, incident.ID, incident)
	}
}

// Resolve closes an incident, if it is open, and tells the admins that it is over. It works from a step of any key.
func Resolve(s *bot.Step, id string) {
	if Open.Has(s, engine.AdminsKey, id) {
		resolveTask.Now(s, engine.AdminsKey, id, id)
	}
}

func openIncident(e *engine.Engine, s *bot.Step, incident Incident) {
	open, _ := Open.Get(s, engine.AdminsKey, incident.ID)
	if open.Told {
		return
	}
	admins := e.Named(s, e.Org.Admins)
	incident.Args, incident.Trace = masked(incident.Args), cmp.Or(incident.Trace, s.TraceID)
	incident.Since, incident.Told = cmp.Or(open.Since, s.Now), len(admins) > 0
	Open.Put(s, incident.ID, incident)
	if !incident.Until.IsZero() {
		resolveTask.At(s, engine.AdminsKey, incident.ID, incident.Until, incident.ID)
	}
	engine.Notify(s, incident.Notice("incident."), admins...)
}

func closeIncident(e *engine.Engine, s *bot.Step, id string) {
	if incident, open := Open.Get(s, engine.AdminsKey, id); open {
		Open.Delete(s, id)
		if incident.Told && incident.Kind != messageRefused {
			engine.Notify(s, incident.Notice("recovery."), e.Named(s, e.Org.Admins)...)
		}
	}
}

// Notice words the incident. prefix is "incident." for its start and "recovery." for its end.
func (i Incident) Notice(prefix string) engine.Notice {
	return engine.Notice{
		Name: prefix + i.ID, Sentence: prefix + string(i.Kind), Args: append(slices.Clip(i.Args), words.Arg("Trace", i.Trace)),
		Urgent: i.Kind != HolidaysMissing && i.Kind != ScheduleMismatch && i.Kind != ModelDrift,
	}
}

// masked makes arguments safe to store and short enough to show.
func masked(args words.Args) words.Args {
	args = slices.Clone(args)
	for i, arg := range args {
		text, _ := mask.Text(arg.Value)
		args[i].Value = textutil.Clip(text, 300)
	}
	return args
}
