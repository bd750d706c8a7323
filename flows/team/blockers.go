package team

import (
	"cmp"
	"slices"

	"daybook/bot/chat"
	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/report"
	"daybook/flows/words"
)

type ownedBlocker struct {
	report.Blocker
	owner work.Member
}

// openBlockers lists the blockers that the team may see as of a day, oldest first.
func (v *view) openBlockers(members []work.Member, day workday.Date) (open []ownedBlocker) {
	for _, m := range members {
		for _, b := range report.OpenBlockers(v, m.ID) {
			if b.Since <= day && b.Audience.Includes(v.team.ID) && v.mayShow(posting{m.ID, workday.Only(b.Worded())}) && !v.unverified(m.ID, b.Worded()) {
				open = append(open, ownedBlocker{b, m})
			}
		}
	}
	slices.SortStableFunc(open, func(a, b ownedBlocker) int { return cmp.Compare(a.Since, b.Since) })
	return open
}

func (v *view) blockerSection(members []work.Member, day workday.Date) chat.Section {
	layout := v.team.Layout.Complete()
	heading := layout[slices.IndexFunc(layout, func(h work.Heading) bool { return h.Section == work.Blockers })]
	section, open := chat.Section{Heading: v.page(nil).Title(heading)}, v.openBlockers(members, day)
	for _, b := range open[:min(len(open), digestBlockers)] {
		v.about = append(v.about, blockerTag(b.owner.ID, b.Since), blockerTag(b.owner.ID, b.Worded()))
		aside := v.blockerAge(b, day)
		if len(b.Helpers) > 0 {
			aside += " · " + v.T("blocker.helping", words.Arg("Person", textutil.Clip(v.name(v.Member(v, b.Helpers[0])), 40)))
		}
		help := chat.Button{Label: v.T("button.can_help"), Action: chat.Action{Name: "blocker.help", Target: string(b.owner.ID), Arg: b.ID()}}
		section.Items = append(section.Items, chat.Item{Lead: textutil.Clip(v.name(b.owner), 40), Text: textutil.Clip(b.Text, digestText), Aside: aside, Button: &help})
	}
	if more := len(open) - digestBlockers; more > 0 {
		section.Items = append(section.Items, chat.Item{Text: v.T("list.more", words.Count(more))})
	}
	return section
}

func (v *view) blockerAge(b ownedBlocker, day workday.Date) string {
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
