package admin

import (
	"strings"

	"daybook/bot/chat"
	"daybook/bot/textutil"
	"daybook/flows/engine"
	"daybook/flows/inspect"
	"daybook/flows/words"
)

// maxListed is how many jobs, drafts or incidents the card lists.
const maxListed = 10

// adminCard shows what needs an admin. It is made from inspect.Status, which holds nobody's text.
func adminCard(v *engine.View) chat.Card {
	status := StatusOf(v.Engine, v.Reader, v.Localizer)
	card := chat.Card{
		Title: v.T("admin.title"), Subtitle: v.T("admin.well"), Tone: chat.Good,
		Notes: []string{v.T("admin.usage")}, Buttons: []chat.Button{adminButton(v, "status", "")},
	}
	if !status.Well() {
		card.Subtitle, card.Tone = v.T("admin.unwell"), chat.Warning
	}
	var incidents, drafts, jobs []chat.Item
	for _, i := range status.Incidents {
		incidents = append(incidents, chat.Item{Text: strings.ReplaceAll(i.Text, "\n", " "), Aside: v.Moment(i.Since.In(v.Me.Settings.Zone))})
	}
	for _, d := range status.Stuck {
		drafts = append(drafts, chat.Item{
			Lead: v.Member(v, d.Person).Name, Text: v.Days(d.Days), Aside: d.Trace, Button: new(adminButton(v, "reset", string(d.Person))),
		})
	}
	for _, job := range status.Troubled {
		jobs = append(jobs, chat.Item{
			Lead: job.ID, Text: strings.TrimSpace(v.T("admin.job_"+string(job.State)) + " " + textutil.Clip(job.Error, 200)), Aside: job.Trace,
			Button: new(adminButton(v, "retry", job.ID)),
		})
	}
	list := func(heading string, items []chat.Item) {
		if more := len(items) - maxListed; more > 0 {
			items = append(items[:maxListed], chat.Item{Text: v.T("admin.more", words.Count(more))})
		}
		if len(items) > 0 {
			card.Sections = append(card.Sections, chat.Section{Heading: v.T(heading), Items: items})
		}
	}
	list("admin.incidents", incidents)
	list("admin.drafts", drafts)
	list("admin.jobs", jobs)
	waiting := status.Jobs[inspect.Due] + status.Jobs[inspect.Running] + status.Jobs[inspect.Retrying]
	card.Sections = append(card.Sections, chat.Section{Text: v.T("admin.counts", words.Arg("People", status.People), words.Arg("Jobs", max(waiting-1, 0)))}) // less this job
	return card
}

func adminButton(v *engine.View, verb, target string) chat.Button {
	return v.Button("admin.button_"+verb, "", chat.Action{Name: "admin", Arg: verb, Target: target})
}
