package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"daybook/bot/chat"
	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/words"
)

// Page sets out a report's lines the same way wherever they appear.
type Page struct {
	words.Localizer
	Layout   work.Layout
	Evidence map[string]work.Evidence
	// Audience names who sees a line, where the reader needs to know.
	Audience func(work.Audience) string
}

// maxLinks bounds a line's links, so that they never drown its text.
const maxLinks = 6

// Page returns a page in the person's language and layout, whose lines link to the evidence.
func (v *View) Page(evidence []work.Evidence) Page {
	return Page{Localizer: v.Localizer, Layout: v.Me.Layout(), Evidence: ByID(evidence)}
}

// ByID indexes evidence by its id.
func ByID(evidence []work.Evidence) map[string]work.Evidence {
	index := make(map[string]work.Evidence, len(evidence))
	for _, e := range evidence {
		index[e.ID] = e
	}
	return index
}

// Title is a section's title: the team's own, or else the standard one.
func (p Page) Title(h work.Heading) string {
	switch {
	case h.Title != "":
		return h.Title
	case h.Section.Standard():
		return p.T("section." + string(h.Section))
	default:
		return string(h.Section)
	}
}

// Items renders lines without numbers or headings.
func (p Page) Items(lines []work.Line) (items []chat.Item) {
	for _, line := range lines {
		items = append(items, p.Item(line))
	}
	return items
}

// Item renders one line with its date, duration, tags and links.
func (p Page) Item(line work.Line) chat.Item {
	item := chat.Item{Lead: line.Project, Text: line.Text}
	if line.Day != "" {
		item.Lead = strings.TrimSpace(p.Date(line.Day) + " " + line.Project)
	}
	var asides []string
	if line.Minutes > 0 {
		asides = append(asides, p.Minutes(line.Minutes))
	}
	for _, tag := range line.Tags {
		if line.Origin == work.ByPerson && !strings.Contains(textutil.Fold(line.Text), textutil.Fold(tag)) {
			asides = append(asides, "#"+tag)
		}
	}
	private, links := false, []chat.Link(nil)
	for _, id := range line.Evidence {
		e := p.Evidence[id]
		private = private || e.Private && e.Kind == work.Chat
		if link, ok := LinkTo(e); ok && !slices.Contains(links, link) {
			links = append(links, link)
		}
	}
	item.Links = links
	if more := len(links) - maxLinks; more > 0 {
		item.Links = append(links[:maxLinks], chat.Link{Label: fmt.Sprintf("+%d", more)})
	}
	for _, link := range item.Links { // "(#12)" says nothing beside a link to #12
		item.Text = strings.TrimSuffix(strings.TrimSuffix(item.Text, " ("+link.Label+")"), "（"+link.Label+"）")
	}
	if p.Audience != nil {
		if private {
			asides = append(asides, p.T("audience.private_channel"))
		}
		asides = append(asides, "→ "+p.Audience(line.Audience))
	}
	item.Aside = strings.Join(asides, " · ")
	return item
}

// LinkTo returns the link to a piece of evidence, if it has a reference or a URL.
func LinkTo(e work.Evidence) (link chat.Link, ok bool) {
	if e.Request.URL != "" { // a request says more than its commits
		return chat.Link{Label: e.Request.Ref, URL: e.Request.URL}, true
	}
	return chat.Link{Label: cmp.Or(e.Ref, e.Source), URL: e.URL}, e.Ref != "" || e.URL != ""
}

// LabelledItem is Item for a list without headings. A line that is not finished work starts with its section's title.
func (p Page) LabelledItem(h work.Heading, line work.Line) chat.Item {
	item := p.Item(line)
	if h.Section != work.Done {
		item.Lead = strings.TrimSpace(p.Title(h) + " " + item.Lead)
	}
	return item
}

// Truncate keeps the first n items, and adds one that counts the rest.
func (p Page) Truncate(items []chat.Item, n int) []chat.Item {
	if len(items) <= n {
		return items
	}
	return append(items[:n], chat.Item{Text: p.T("list.more", words.Count(len(items)-n))})
}

// ReportTitle names the report of some days: daily, weekly, monthly or another roll-up.
func ReportTitle(loc words.Localizer, days workday.Days) string {
	return loc.T("card."+string(PeriodOf(days)), words.Arg("Days", loc.Days(days)))
}
