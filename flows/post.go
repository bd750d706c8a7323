package flows

import (
	"strings"
	"time"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/drafting"
	"daybook/flows/words"
	"daybook/store"
)

var (
	// postTask makes a team's channel show a person's report as the archive now has it.
	postTask = bot.NewTask[posting]("team.post", bot.SendsMessage)
	// digestTask redraws a day's digest; with no day, the latest.
	digestTask = bot.NewTask[workday.Date]("team.digest", bot.Silent)
)

// posts lists the reports that a team has been shown, by days and person.
var posts = store.Declare[posting]("posts", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})

type posting struct {
	Person work.PersonID `json:"person"`
	Days   workday.Days  `json:"days"`
}

func (p posting) id() string { return p.Days.String() + "/" + string(p.Person) }

func (f *Flows) registerPosts() {
	onTeam(f, postTask, (*teamTurn).post)
	onTeam(f, digestTask, (*teamTurn).redrawDigest)
}

// A teamView is the store as a team sees it, in some language.
type teamView struct {
	*Flows
	store.Reader
	words.Localizer
	team work.Team
}

// A teamTurn is a teamView within a step of the team's key.
type teamTurn struct {
	teamView
	step *bot.Step
}

func onTeam[A any](f *Flows, task bot.Task[A], step func(*teamTurn, A)) {
	task.Step(f.bot, func(s *bot.Step, args A) {
		if team, configured := f.teamOf(s.Key()); configured {
			step(&teamTurn{teamView{f, s, words.In(f.Org.SettingsOf(team).Language), team}, s}, args)
		}
	})
}

// report is the team's share of a confirmed report, if it has one.
func (v teamView) report(id work.PersonID, days workday.Days) (work.Report, bool) {
	whole, _ := work.Reports.Get(v, store.Key(id), days.String())
	report := whole.For(v.team.Name)
	if len(report.Lines) < len(whole.Lines) {
		report.Summary = drafting.Summary(v.Language, report.Lines)
	}
	return report, len(report.Lines) > 0
}

func (v teamView) page(evidence []work.Evidence) page {
	return page{Localizer: v.Localizer, layout: v.team.Layout, evidence: byID(evidence)}
}

func (t *teamTurn) post(p posting) {
	author, name := t.member(t, p.Person), "post/"+p.id()
	report, shared := t.report(p.Person, p.Days)
	posted := posts.Has(t, t.step.Key(), p.id())
	if posted {
		t.redrawLater(p.Days)
	}
	if !shared || !posted && !author.Audience().Includes(t.team.Name) {
		posts.Delete(t.step, p.id())
		t.step.Remove(name)
		t.digestChanged(p.Days)
		return
	}
	posts.Put(t.step, p.id(), p)
	message := bot.Message{Name: name, Channel: t.team.Channel, Card: chat.Card{
		Title: author.Name, Subtitle: reportTitle(t.Localizer, p.Days),
		Sections: t.page(report.Evidence).sections(report.Summary, report.Lines),
	}}
	if report.Edition > 1 {
		message.Card.Notes = []string{t.T("post.amended")}
	}
	// Reports go in the thread of their day's digest, and roll-ups in one thread for their days.
	message.Thread = digestName(p.Days)
	if t.step.ChannelOf(message.Thread) == t.team.Channel {
		t.digestChanged(p.Days)
	} else {
		t.step.Send(t.digestMessage(p.Days))
	}
	t.step.Send(message)
}

// redrawLater follows a changed report into the later digests that show its blockers or its gist.
func (t *teamTurn) redrawLater(days workday.Days) {
	today := t.Org.SettingsOf(t.team).DateOf(t.step.Now)
	for day := range (workday.Days{First: max(days.First, today.Add(-maxDays)).Add(1), Last: today.Add(1)}).Each() {
		if days.Single() && t.step.Has(digestName(workday.Only(day))) {
			t.digestChanged(workday.Only(day))
		}
		if days.Single() && day.Since(days.First) <= lateDays && t.step.Has(morningDigestName(day)) {
			message, _ := t.morningDigestMessage(day)
			t.step.Send(message)
		}
	}
}

// tellAuthor says what went wrong with a message to the person whose post it is, if it is one.
func tellAuthor(s *bot.Step, message, sentence string) {
	if parts := strings.SplitN(message, "/", 3); len(parts) == 3 && parts[0] == "post" {
		n := notice{Name: sentence + message, Sentence: sentence, Day: workday.ParseDays(parts[1]).First, Urgent: true}
		n.Args = words.Args{words.Arg("Team", strings.TrimPrefix(string(s.Key()), "team:")), words.Arg("Trace", s.TraceID)}
		notify(s, n, work.PersonID(parts[2]))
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
	for range t.Scan(string(rosters), t.step.Key(), store.Range{}) {
		members++
	}
	beat := time.Duration(members/100) * 100 * time.Millisecond
	digestTask.At(t.step, t.step.Key(), days.String(), t.step.Now.Truncate(beat).Add(beat), days.First)
}

func (t *teamTurn) redrawDigest(day workday.Date) {
	if day == "" {
		for id := range posts.Scan(t, t.step.Key(), store.Range{Reverse: true}) {
			if days, _, _ := strings.Cut(id, "/"); workday.ParseDays(days).Single() {
				day = workday.Date(days)
				break
			}
		}
	}
	if day != "" {
		t.step.Refresh(t.digestMessage(workday.Only(day)))
	}
}

func (v teamView) digestMessage(days workday.Days) bot.Message {
	card := chat.Text(v.T("digest.rollups", words.Arg("Team", v.team.Name), words.Arg("Title", reportTitle(v.Localizer, days))))
	if days.Single() {
		card = v.digestCard(days.First)
	}
	return bot.Message{Name: digestName(days), Channel: v.team.Channel, Card: card, InPlace: true}
}
