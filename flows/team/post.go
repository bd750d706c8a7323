package team

import (
	"strings"
	"time"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
	"daybook/flows/words"
	"daybook/store"
)

var (
	// postTask makes a team's channel show a person's report as the archive now has it.
	postTask = bot.NewTask[Posting]("team.post", bot.SendsMessage)
	// digestTask redraws a day's digest; with no day, the latest.
	digestTask = bot.NewTask[workday.Date]("team.digest", bot.Silent)
)

// Posts lists the reports that a team has been shown, by days and person.
var Posts = store.Declare[Posting]("posts", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})

type Posting struct {
	Person work.PersonID `json:"person"`
	Days   workday.Days  `json:"days"`
}

func (p Posting) Id() string { return p.Days.String() + "/" + string(p.Person) }

func registerPosts(e *engine.Engine) {
	onTeam(e, postTask, (*teamTurn).post)
	onTeam(e, digestTask, (*teamTurn).redrawDigest)
	e.Hooks.ReportChanged = append(e.Hooks.ReportChanged, func(t *engine.Tx, days workday.Days, teams work.Audience) {
		for _, team := range teams {
			postTask.Now(t.Step, engine.TeamKey(team), string(t.Me.ID)+"/"+days.String(), Posting{t.Me.ID, days})
		}
	})
	e.Hooks.BlockerChanged = append(e.Hooks.BlockerChanged, func(t *engine.Tx, teams work.Audience) {
		for _, team := range teams {
			digestTask.Now(t.Step, engine.TeamKey(team), "", "")
		}
	})
	e.Hooks.PersonChanged = append(e.Hooks.PersonChanged, func(t *engine.Tx, was work.Member) {
		if today := t.Today(); was.IsAway(today) != t.Me.IsAway(today) || was.Paused != t.Me.Paused {
			for _, team := range t.Me.Teams {
				digestTask.Now(t.Step, engine.TeamKey(team.Name), string(today), today)
			}
		}
	})
}

// TeamView is the store as a team sees it, in some language.
type TeamView struct {
	*engine.Engine
	store.Reader
	words.Localizer
	Team work.Team
}

// A teamTurn is a teamView within a step of the team's key.
type teamTurn struct {
	TeamView
	step *bot.Step
}

func onTeam[A any](e *engine.Engine, task bot.Task[A], step func(*teamTurn, A)) {
	task.Step(e.Bot, func(s *bot.Step, args A) {
		if team, configured := e.TeamOf(s.Key()); configured {
			step(&teamTurn{TeamView{e, s, words.In(e.Org.SettingsOf(team).Language), team}, s}, args)
		}
	})
}

// report is the team's share of a confirmed report, if it has one.
func (v TeamView) report(id work.PersonID, days workday.Days) (work.Report, bool) {
	whole, _ := work.Reports.Get(v, store.Key(id), days.String())
	report := whole.For(v.Team.Name)
	return report, len(report.Lines) > 0
}

func (v TeamView) page(evidence []work.Evidence) engine.Page {
	return engine.Page{Localizer: v.Localizer, Layout: v.Team.Layout, Evidence: engine.ByID(evidence)}
}

func (t *teamTurn) post(p Posting) {
	author, name := t.Member(t, p.Person), "post/"+p.Id()
	report, shared := t.report(p.Person, p.Days)
	posted := Posts.Has(t, t.step.Key(), p.Id())
	if posted {
		t.redrawLater(p.Days)
	}
	if !shared || !posted && !author.Audience().Includes(t.Team.Name) {
		Posts.Delete(t.step, p.Id())
		t.step.Remove(name)
		t.digestChanged(p.Days)
		return
	}
	Posts.Put(t.step, p.Id(), p)
	message := bot.Message{Name: name, Channel: t.Team.Channel, Card: chat.Card{
		Title: author.Name, Subtitle: engine.ReportTitle(t.Localizer, p.Days),
		Sections: t.page(report.Evidence).Sections(report.Summary, report.Lines),
	}}
	if report.Edition > 1 {
		message.Card.Notes = []string{t.T("post.amended")}
	}
	// Reports go in the thread of their day's digest, and roll-ups in one thread for their days.
	message.Thread = digestName(p.Days)
	if t.step.ChannelOf(message.Thread) == t.Team.Channel {
		t.digestChanged(p.Days)
	} else {
		t.step.Send(t.DigestMessage(p.Days))
	}
	t.step.Send(message)
}

// redrawLater follows a changed report into the later digests that show its blockers or its gist.
func (t *teamTurn) redrawLater(days workday.Days) {
	today := t.Org.SettingsOf(t.Team).DateOf(t.step.Now)
	for day := range (workday.Days{First: max(days.First, today.Add(-engine.MaxDays)).Add(1), Last: today.Add(1)}).Each() {
		if days.Single() && t.step.Has(digestName(workday.Only(day))) {
			t.digestChanged(workday.Only(day))
		}
		if days.Single() && day.Since(days.First) <= engine.LateDays && t.step.Has(morningDigestName(day)) {
			message, _ := t.morningDigestMessage(day)
			t.step.Send(message)
		}
	}
}

// TellAuthor says what went wrong with a message to the person whose post it is, if it is one.
func TellAuthor(s *bot.Step, message, sentence string) {
	if parts := strings.SplitN(message, "/", 3); len(parts) == 3 && parts[0] == "post" {
		n := engine.Notice{Name: sentence + message, Sentence: sentence, Day: workday.ParseDays(parts[1]).First, Urgent: true}
		n.Args = words.Args{words.Arg("Team", strings.TrimPrefix(string(s.Key()), "team:")), words.Arg("Trace", s.TraceID)}
		engine.Notify(s, n, work.PersonID(parts[2]))
	}
}

func digestName(days workday.Days) string { return "digest/" + days.String() }

// digestChanged redraws in a job of its own, so that a burst of reports costs few updates.
// A redraw reads every member while others wait to write, so a large team's keep to a beat.
func (t *teamTurn) digestChanged(days workday.Days) {
	if !days.Single() {
		return
	}
	members := 0
	for range t.Scan(string(Rosters), t.step.Key(), store.Range{}) {
		members++
	}
	beat := time.Duration(members/100) * 100 * time.Millisecond
	digestTask.At(t.step, t.step.Key(), days.String(), t.step.Now.Truncate(beat).Add(beat), days.First)
}

func (t *teamTurn) redrawDigest(day workday.Date) {
	if day == "" {
		for id := range Posts.Scan(t, t.step.Key(), store.Range{Reverse: true}) {
			if days, _, _ := strings.Cut(id, "/"); workday.ParseDays(days).Single() {
				day = workday.Date(days)
				break
			}
		}
	}
	if day != "" {
		t.step.Refresh(t.DigestMessage(workday.Only(day)))
	}
}

func (v TeamView) DigestMessage(days workday.Days) bot.Message {
	card := chat.Text(v.T("digest.rollups", words.Arg("Team", v.Team.Name), words.Arg("Title", engine.ReportTitle(v.Localizer, days))))
	if days.Single() {
		card = v.digestCard(days.First)
	}
	return bot.Message{Name: digestName(days), Channel: v.Team.Channel, Card: card, InPlace: true}
}
