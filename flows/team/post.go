package team

import (
	"slices"
	"strings"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
	"daybook/flows/words"
	"daybook/store"
)

// postTask makes a team's channel show a person's report as the archive now has it.
var postTask = bot.NewTask[posting]("team.post", bot.SendsMessage)

// posts lists the reports that a team has been shown. A row is empty; its id holds the days and the person.
var posts = store.Declare[bot.None]("posts", store.Policy{
	Owner: store.Team, Keep: work.KeepReports, Age: store.DateID, Erase: store.Redacted,
	Redact: store.DeleteIf(func(person store.Key, id string) bool { return strings.HasSuffix(id, "/"+string(person)) }),
})

type posting struct {
	Person work.PersonID `json:"person"`
	Days   workday.Days  `json:"days"`
}

const postPrefix = "post/"

func (p posting) id() string      { return p.Days.String() + "/" + string(p.Person) }
func (p posting) message() string { return postPrefix + p.id() }

// Subject implements bot.Personal.
func (p posting) Subject() work.PersonID { return p.Person }

func parsePosting(id string) posting {
	days, person, _ := strings.Cut(id, "/")
	return posting{work.PersonID(person), workday.ParseDays(days)}
}

func registerPosts(e *engine.Engine) {
	onTeam(e, postTask, tx.post)
	e.Hooks.ReportChanged = append(e.Hooks.ReportChanged, func(t *engine.Tx, before, after work.Report) {
		p := posting{t.Me.ID, after.Days}
		for _, team := range before.Audience().With(after.Audience()) {
			postTask.Now(t.Step, work.TeamKey(team), string(p.Person)+"/"+p.Days.String(), p)
		}
	})
}

func (t tx) post(p posting) {
	author, there := t.Member(t, p.Person), t.in(p.message())
	share, shared := there.report(p.Person, p.Days)
	posted := posts.Has(t, t.team.Key(), p.id())
	if posted && p.Days.Single() {
		t.redrawMornings(author, p.Days.First)
	}
	if !shared || !posted && !author.Audience().Includes(t.team.ID) {
		posts.Delete(t.step, p.id())
		t.step.Remove(there.message(p.message(), chat.Card{}))
		t.digestChanged(p.Days)
		return
	}
	posts.Put(t.step, p.id(), bot.None{})
	message := there.message(p.message(), chat.Card{
		Title: author.Name, Subtitle: engine.ReportTitle(t.Localizer, p.Days),
		Sections: t.page(share.Evidence).For(p.Days).Sections(share.Summary, share.Lines),
	})
	if share.Edition > 1 && t.amended(p) {
		message.Card.Notes = []string{t.T("post.amended")}
	}
	// Reports go in the thread of their day's digest, and roll-ups in one thread for their days.
	message.Thread = there.digestName(p.Days)
	if t.step.Has(message.Thread) {
		t.digestChanged(p.Days)
	} else {
		t.step.Send(there.digestMessage(p.Days))
	}
	t.step.Send(message)
}

// Redirect sends to a team's present channel a message that never reached its former one.
// A day's digest needs nothing here, since its posts bring it along.
func Redirect(e *engine.Engine, s *bot.Step, m bot.Message) {
	team, _ := e.TeamOf(s.Key())
	t := tx{viewOf(e, s, team), s}
	if id, isPost := strings.CutPrefix(m.Name, postPrefix); isPost {
		t.post(parsePosting(id))
	} else if day, isMorning := strings.CutPrefix(m.Name, morningPrefix); isMorning && s.Now.Before(m.Until) {
		t.sendMorning(workday.Date(day), m.Until)
	}
}

// TellAuthor tells a post's author what went wrong with it. message is the post's name, and sentence is the id
// of the text to send. It does nothing if message is not a post.
func TellAuthor(e *engine.Engine, s *bot.Step, message, sentence string) {
	id, isPost := strings.CutPrefix(message, postPrefix)
	if team, found := e.TeamOf(s.Key()); found && isPost {
		p := parsePosting(id)
		engine.Notify(s, engine.Notice{
			Name: sentence + message, Sentence: sentence, Day: p.Days.First, Urgent: true,
			Args: words.Args{words.Arg("Team", team.Name), words.Arg("Trace", s.TraceID)},
		}, p.Person)
	}
}

// Posters are the people who reported to any of the teams in some days, whether or not they have since left.
func Posters(r store.Reader, teams []string, days store.Range) map[store.Key]bool {
	people := map[store.Key]bool{}
	for _, id := range teams {
		for row := range r.Scan(string(posts), work.TeamKey(id), days) {
			_, person, _ := strings.Cut(row.ID, "/")
			people[store.Key(person)] = true
		}
	}
	return people
}

// LastPosted is the last of some days on which any of the teams has a post.
func LastPosted(r store.Reader, teams []string, days store.Range) (last workday.Date) {
	days.Reverse = true
	for _, id := range teams {
		for row := range r.Scan(string(posts), work.TeamKey(id), days) {
			last = max(last, parsePosting(row.ID).Days.First)
			break
		}
	}
	return last
}

// amended reports whether the team's share has ever changed. An amendment for another team is no news here.
func (t tx) amended(p posting) bool {
	editions := work.Editions(t, store.Key(p.Person), p.Days)
	return slices.ContainsFunc(editions, func(edition work.Report) bool {
		then, now := edition.For(t.team.ID), editions[len(editions)-1].For(t.team.ID)
		reworded := then.Summary != now.Summary && then.Summary != "" && now.Summary != ""
		return len(then.Lines) > 0 && (reworded || !slices.EqualFunc(then.Lines, now.Lines, work.Line.SaysSame))
	})
}
