package flows

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"daybook/bot/chat"
	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/flows/words"
)

// A page sets out a report's lines the same way wherever they appear.
type page struct {
	words.Localizer
	layout   work.Layout
	evidence map[string]work.Evidence
	// audience names who sees a line, where the reader needs to know.
	audience func(work.Audience) string
}

// maxLinks bounds a line's links, so that they never drown its text.
const maxLinks = 6

func (r *reading) page(evidence []work.Evidence) page {
	return page{Localizer: r.Localizer, layout: r.me.Layout(), evidence: byID(evidence)}
}

func byID(evidence []work.Evidence) map[string]work.Evidence {
	index := make(map[string]work.Evidence, len(evidence))
	for _, e := range evidence {
		index[e.ID] = e
	}
	return index
}

func (p page) title(h work.Heading) string {
	switch {
	case h.Title != "":
		return h.Title
	case h.Section.Standard():
		return p.T("section." + string(h.Section))
	default:
		return string(h.Section)
	}
}

// sections numbers the lines straight through, so that "the third line" means one line.
func (p page) sections(summary string, lines []work.Line) (sections []chat.Section) {
	if summary != "" {
		sections = append(sections, chat.Section{Text: summary})
	}
	number := 0
	for _, heading := range p.layout.Complete(lines...) {
		section := chat.Section{Heading: p.title(heading)}
		for _, line := range work.In(heading.Section, lines) {
			item := p.item(line)
			number++
			item.Number = number
			section.Items = append(section.Items, item)
		}
		if len(section.Items) > 0 {
			sections = append(sections, section)
		}
	}
	return sections
}

func (p page) items(lines []work.Line) (items []chat.Item) {
	for _, line := range lines {
		items = append(items, p.item(line))
	}
	return items
}

func (p page) item(line work.Line) chat.Item {
	item := chat.Item{Text: line.Text}
	if line.Day != "" {
		item.Lead = p.Date(line.Day)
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
	private, more := false, 0
	for _, id := range line.Evidence {
		e := p.evidence[id]
		private = private || e.Private && e.Kind == work.Chat
		link := chat.Link{Label: cmp.Or(e.Ref, e.Source), URL: e.URL}
		switch {
		case e.Ref == "" && e.URL == "", slices.Contains(item.Links, link):
		case len(item.Links) == maxLinks:
			more++
		default:
			item.Links = append(item.Links, link)
		}
	}
	if more > 0 {
		item.Links = append(item.Links, chat.Link{Label: fmt.Sprintf("+%d", more)})
	}
	if p.audience != nil {
		if private {
			asides = append(asides, p.T("audience.private_channel"))
		}
		asides = append(asides, "→ "+p.audience(line.Audience))
	}
	item.Aside = strings.Join(asides, " · ")
	return item
}

// text is a report to paste into a company's own form.
func (p page) text(title, summary string, lines []work.Line) string {
	paragraphs := []string{title}
	for _, section := range p.sections(summary, lines) {
		rows := []string{cmp.Or(section.Heading, section.Text)}
		for i, item := range section.Items {
			row := fmt.Sprintf("%d. %s", i+1, strings.TrimSpace(item.Lead+" "+item.Text))
			if item.Aside != "" {
				row += " (" + item.Aside + ")"
			}
			rows = append(rows, row)
		}
		paragraphs = append(paragraphs, strings.Join(rows, "\n"))
	}
	return strings.Join(paragraphs, "\n\n")
}
