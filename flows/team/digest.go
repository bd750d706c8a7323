package team

import (
	"cmp"
	"slices"
	"strings"

	"daybook/bot"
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

const digestPrefix = "digest/"

// digestName names the digest of some days in the view's channel. A team that moved has one in each.
func (v *view) digestName(days workday.Days) string {
	name := digestPrefix + days.String()
	first, later := bot.ChannelOf(v, v.team.Key(), name), name+"@"+string(v.channel)
	if first != "" && first != v.channel || bot.ChannelOf(v, v.team.Key(), later) != "" {
		return later
	}
	return name
}

func (v *view) digestMessage(days workday.Days) bot.Message {
	card := chat.Text(v.T("digest.rollups", words.Arg("Team", v.team.Name), words.Arg("Title", engine.ReportTitle(v.Localizer, days))))
	if days.Single() {
		card = v.digestCard(days.First)
	}
	message := v.message(v.digestName(days), card)
	message.InPlace = true
	return message
}

// digestCard is a team's day: blockers, a line a person, then who is away or still to come.
// Each person's day is their own, whatever their zone.
func (v *view) digestCard(day workday.Date) chat.Card {
	members := v.contributors(workday.Only(day))
	var lines []chat.Item
	var more, away, expected []work.Member
	for _, m := range members {
		// Past the first lines only names are shown, which saves reading a large team's reports.
		if p := (posting{m.ID, workday.Only(day)}); len(lines) == digestLines && posts.Has(v, v.team.Key(), p.id()) && v.mayShow(p) {
			more = append(more, m)
			continue
		}
		share, shared := v.report(m.ID, workday.Only(day))
		switch {
		case shared && len(lines) < digestLines && !v.unverified(m.ID, day):
			lines = append(lines, chat.Item{Lead: textutil.Clip(v.name(m), 40), Text: gist(share)})
		case shared:
			more = append(more, m)
		case m.IsAway(day):
			away = append(away, m)
		case m.Works(day) && m.Prompted() && !work.Reports.Has(v, store.Key(m.ID), string(day)):
			expected = append(expected, m)
		}
	}
	card := chat.Card{Title: v.team.Name + " · " + v.FullDate(day)}
	if blocked := v.blockerSection(members, day); len(blocked.Items) > 0 {
		card.Sections = append(card.Sections, blocked)
	}
	if len(lines) > 0 {
		card.Sections = append(card.Sections, chat.Section{Heading: v.T("digest.reports"), Items: lines})
	} else if len(more) == 0 {
		card.Sections = append(card.Sections, chat.Section{Heading: v.T("digest.reports"), Text: v.T("digest.none")})
	}
	card.Notes = slices.Concat(v.namesNote("digest.also", more), v.namesNote("digest.away", away), v.namesNote("digest.expected", expected))
	return card
}

// unverified reports whether a day's report came from a backup and may have been withdrawn since.
// Its text is then kept out of channels, but someone who asks in private still sees it.
func (v *view) unverified(id work.PersonID, day workday.Date) bool {
	return !v.private && report.Unverified(v, id, day)
}

// gist is a report in one line.
func gist(report work.Report) string {
	first := work.Layout(nil).Order(report.Lines)[0]
	return textutil.Clip(cmp.Or(report.Summary, first.Text), digestText)
}

func (v *view) namesNote(id string, people []work.Member) []string {
	if len(people) == 0 {
		return nil
	}
	var names []string
	for _, m := range people[:min(len(people), digestNames)] {
		names = append(names, v.name(m))
	}
	text := textutil.Clip(strings.Join(names, v.T("list.comma")), 600)
	if more := len(people) - digestNames; more > 0 {
		text += " " + v.T("list.more", words.Count(more))
	}
	return []string{v.T(id, words.Arg("People", text))}
}
