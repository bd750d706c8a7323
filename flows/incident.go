package flows

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/mask"
	"daybook/bot/textutil"
	"daybook/bot/trace"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/words"
	"daybook/store"
)

// adminsKey owns what concerns the whole installation.
const adminsKey store.Key = "admins"

// Incidents holds the open incidents, by id.
var Incidents = store.Declare[Incident]("incidents", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})

// Incident is something that admins hear of once, and once more when it is over.
type Incident struct {
	ID    string       `json:"id"`
	Kind  IncidentKind `json:"kind"`
	Args  words.Args   `json:"args,omitempty"`
	Since time.Time    `json:"since"`
	Trace string       `json:"trace,omitempty"`
	Told  bool         `json:"told,omitempty"`
	// Of fingerprints the key whose job failed.
	Of string `json:"of,omitempty"`
	// Until is when it ends by itself, if it does.
	Until time.Time `json:"until,omitzero"`
}

// IncidentKind picks the sentences incident.KIND and recovery.KIND.
type IncidentKind string

// The kinds of incident.
const (
	JobFailed        IncidentKind = "job"
	WorkStuck        IncidentKind = "stuck"
	MessageRefused   IncidentKind = "refused" // it has no recovery
	ModelOutage      IncidentKind = "model"
	ModelDrift       IncidentKind = "drift"
	SourceOutage     IncidentKind = "source"
	PlatformTrouble  IncidentKind = "platform"
	TokensSpent      IncidentKind = "tokens"
	QuotaNear        IncidentKind = "quota"
	HolidaysMissing  IncidentKind = "holidays"
	ScheduleMismatch IncidentKind = "schedule"
)

var (
	raiseTask   = bot.NewTask[Incident]("incident.raise", bot.Silent)
	resolveTask = bot.NewTask[string]("incident.resolve", bot.Silent)
)

func (f *Flows) registerIncidents() {
	raiseTask.Step(f.bot, f.openIncident)
	resolveTask.Step(f.bot, f.closeIncident)
	f.bot.OnDone = jobDone
}

// Raise tells the admins of an incident, unless they know.
func (f *Flows) Raise(ctx context.Context, incident Incident) error {
	return f.bot.Update(ctx, adminsKey, func(s *bot.Step) { f.openIncident(s, incident) })
}

// Resolve tells the admins that an incident is over, if they knew of it.
func (f *Flows) Resolve(ctx context.Context, id string) error {
	return f.bot.Update(ctx, adminsKey, func(s *bot.Step) { f.closeIncident(s, id) })
}

// raise is Raise from a step of any key.
func raise(s *bot.Step, incident Incident) {
	if open, _ := Incidents.Get(s, adminsKey, incident.ID); !open.Told {
		incident.Args = masked(incident.Args)
		raiseTask.Now(s, adminsKey, incident.ID, incident)
	}
}

// resolve is Resolve from a step of any key.
func resolve(s *bot.Step, id string) {
	if Incidents.Has(s, adminsKey, id) {
		resolveTask.Now(s, adminsKey, id, id)
	}
}

func (f *Flows) openIncident(s *bot.Step, incident Incident) {
	open, _ := Incidents.Get(s, adminsKey, incident.ID)
	if open.Told {
		return
	}
	admins := f.named(s, f.Org.Admins)
	incident.Args, incident.Trace = masked(incident.Args), cmp.Or(incident.Trace, s.TraceID)
	incident.Since, incident.Told = cmp.Or(open.Since, s.Now), len(admins) > 0
	Incidents.Put(s, incident.ID, incident)
	if !incident.Until.IsZero() {
		resolveTask.At(s, adminsKey, incident.ID, incident.Until, incident.ID)
	}
	notify(s, incident.notice("incident."), admins...)
}

func (f *Flows) closeIncident(s *bot.Step, id string) {
	if incident, open := Incidents.Get(s, adminsKey, id); open {
		Incidents.Delete(s, id)
		if incident.Told && incident.Kind != MessageRefused {
			notify(s, incident.notice("recovery."), f.named(s, f.Org.Admins)...)
		}
	}
}

func (i Incident) notice(prefix string) notice {
	return notice{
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

// platformError opens the incident of a platform's own problem, or of its call budget running out.
func platformError(s *bot.Step, problem chat.Problem) {
	incident, detail := Incident{ID: "platform/" + problem.Platform, Kind: PlatformTrouble}, words.Arg("Reason", problem.Reason)
	if problem.Budget > 0 {
		incident.ID, incident.Kind = "quota/"+problem.Platform+"/"+s.Now.UTC().Format("2006-01"), QuotaNear
		incident.Until = workday.DateOf(s.Now.UTC()).Month().Last.Add(1).Midnight()
		detail = words.Arg("Usage", strconv.Itoa(problem.Used)+"/"+strconv.Itoa(problem.Budget))
	}
	incident.Args = words.Args{words.Arg("Platform", problem.Platform), detail}
	s.Trace(trace.Entry{Stage: trace.Trigger, Name: string(incident.Kind), Outcome: problem.Platform, Error: detail.Value})
	raise(s, incident)
}

// reportGaps keeps the shared sources' incidents in step with what a collection found.
func (t *turn) reportGaps(gaps []work.Gap) {
	for _, listing := range t.Sources.For(t.me) {
		name := listing.Source.Name()
		switch i := slices.IndexFunc(gaps, func(gap work.Gap) bool { return gap.Source == name }); {
		case listing.Needs != "" || t.Org.Solo: // one person's credential is theirs to mend
		case i >= 0:
			raise(t.step, Incident{ID: "source/" + name, Kind: SourceOutage, Args: words.Args{words.Arg("Source", name), words.Arg("Reason", gaps[i].Reason)}})
		default:
			resolve(t.step, "source/"+name)
		}
	}
}

// checkHolidays warns six weeks before a year whose holidays are unknown.
func (f *Flows) checkHolidays(s *bot.Step, team work.Team) {
	calendar := f.Org.SettingsOf(team).Calendar
	for _, year := range slices.Compact([]int{s.Now.UTC().Year(), s.Now.UTC().AddDate(0, 0, 42).Year()}) {
		subject := strings.ToUpper(calendar.Country) + " " + strconv.Itoa(year)
		if id := "holidays/" + team.Name + "/" + subject; calendar.Covers(year) {
			resolve(s, id)
		} else {
			raise(s, Incident{ID: id, Kind: HolidaysMissing, Args: words.Args{words.Arg("Year", subject), words.Arg("Team", team.Name)}})
		}
	}
}
