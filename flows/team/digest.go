package team

import (
	"cmp"
	"slices"
	"strings"

	"daybook/bot/chat"
	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
	"daybook/flows/report"
	"daybook/flows/words"
	"daybook/store"
)

// The digest stays one message however large the team. The thread has every report whole.
const (
	digestBlockers = 8
	digestLines    = 25
	digestNames    = 25
	digestText     = 140
)

// digestCard is a team's day: blockers, a line a person, then who is away or still to come.
// Each person's day is their own, whatever their zone.
func (v TeamView) digestCard(day workday.Date) chat.Card {
	members := v.contributors(workday.Only(day))
	var lines []chat.Item
	var more, away, expected []string
	for _, m := range members {
		// Past the first lines only names are shown, which saves reading a large team's reports.
		if len(lines) == digestLines && Posts.Has(v, engine.TeamKey(v.Team.Name), Posting{m.ID, workday.Only(day)}.Id()) {
			more = append(more, m.Name)
			continue
		}
		report, shared := v.report(m.ID, workday.Only(day))
		switch {
		case shared && len(lines) < digestLines:
			lines = append(lines, chat.Item{Lead: textutil.Clip(m.Name, 40), Text: gist(report)})
		case shared:
			more = append(more, m.Name)
		case m.IsAway(day):
			away = append(away, m.Name)
		case m.Works(day) && m.Prompted() && !work.Reports.Has(v, store.Key(m.ID), string(day)):
			expected = append(expected, m.Name)
		}
	}
	card := chat.Card{Title: v.Team.Name + " · " + v.FullDate(day)}
	if blocked := v.blockerSection(members, day); len(blocked.Items) > 0 {
		card.Sections = append(card.Sections, blocked)
	}
	reports := chat.Section{Heading: v.T("digest.reports"), Items: lines}
	if len(lines) == 0 {
		reports.Text = v.T("digest.none")
	}
	card.Sections = append(card.Sections, reports)
	card.Notes = slices.Concat(v.namesNote("digest.also", more), v.namesNote("digest.away", away), v.namesNote("digest.expected", expected))
	return card
}

// contributors are the team's members, and anyone who has since left it but reported on those days.
func (v TeamView) contributors(days workday.Days) []work.Member {
	members := membersOf(v.Engine, v, v.Team)
	listed := map[work.PersonID]bool{}
	for _, m := range members {
		listed[m.ID] = true
	}
	for _, p := range Posts.Scan(v, engine.TeamKey(v.Team.Name), engine.Within(days)) {
		if !listed[p.Person] {
			members, listed[p.Person] = append(members, v.Member(v, p.Person)), true
		}
	}
	return members
}

// gist is a report in one line.
func gist(report work.Report) string {
	first := work.Layout(nil).Order(report.Lines)[0]
	return textutil.Clip(cmp.Or(report.Summary, first.Text), digestText)
}

func (v TeamView) namesNote(sentence string, names []string) []string {
	if len(names) == 0 {
		return nil
	}
	text := textutil.Clip(strings.Join(names[:min(len(names), digestNames)], v.T("list.comma")), 600)
	if more := len(names) - digestNames; more > 0 {
		text += " " + v.T("list.more", words.Count(more))
	}
	return []string{v.T(sentence, words.Arg("People", text))}
}

type ownedBlocker struct {
	report.Blocker
	owner work.Member
}

// openBlockers lists the blockers that the team may see as of a day, oldest first.
func (v TeamView) openBlockers(members []work.Member, day workday.Date) (open []ownedBlocker) {
	for _, m := range members {
		for _, b := range report.OpenBlockers(v, m.ID) {
			if b.Since <= day && b.Audience.Includes(v.Team.Name) {
				open = append(open, ownedBlocker{b, m})
			}
		}
	}
	slices.SortStableFunc(open, func(a, b ownedBlocker) int { return cmp.Compare(a.Since, b.Since) })
	return open
}

func (v TeamView) blockerSection(members []work.Member, day workday.Date) chat.Section {
	layout := v.Team.Layout.Complete()
	heading := layout[slices.IndexFunc(layout, func(h work.Heading) bool { return h.Section == work.Blockers })]
	section, open := chat.Section{Heading: v.page(nil).Title(heading)}, v.openBlockers(members, day)
	for _, b := range open[:min(len(open), digestBlockers)] {
		aside := v.blockerAge(b, day)
		if len(b.Helpers) > 0 {
			aside += " · " + v.T("blocker.helping", words.Arg("Person", textutil.Clip(v.Member(v, b.Helpers[0]).Name, 40)))
		}
		help := chat.Button{Label: v.T("button.can_help"), Action: chat.Action{Name: "blocker.help", Target: string(b.owner.ID), Arg: b.Id()}}
		section.Items = append(section.Items, chat.Item{Lead: textutil.Clip(b.owner.Name, 40), Text: textutil.Clip(b.Text, digestText), Aside: aside, Button: &help})
	}
	if more := len(open) - digestBlockers; more > 0 {
		section.Items = append(section.Items, chat.Item{Text: v.T("list.more", words.Count(more))})
	}
	return section
}

func (v TeamView) blockerAge(b ownedBlocker, day workday.Date) string {
	age := 0
	for date := range (workday.Days{First: b.Since.Add(1), Last: day}).Each() {
		if b.owner.Settings.Calendar.Works(date) {
			age++
		}
	}
	if age == 0 {
		return v.T("blocker.new")
	}
	return v.T("blocker.age", words.Count(age))
}
