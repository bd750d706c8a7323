package engine

import (
	"fmt"
	"slices"
	"strings"

	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/words"
)

// Period is the kind of report that covers some days. It is part of the ids of that kind's messages.
type Period string

// The periods.
const (
	Daily   Period = "daily"
	Weekly  Period = "weekly"
	Monthly Period = "monthly"
	Range   Period = "rollup"
)

// PeriodOf tells a day, a calendar week and a calendar month from any other range.
func PeriodOf(days workday.Days) Period {
	switch days {
	case workday.Only(days.First):
		return Daily
	case days.First.Week():
		return Weekly
	case days.First.Month():
		return Monthly
	}
	return Range
}

// ReportPage sets out the whole report of some days. A roll-up has its period's headings, its projects and its total time.
type ReportPage struct {
	Page
	Period Period
	// Remark adds an aside to a line, such as whose it is.
	Remark func(work.Line) string
}

// For is the page of the report of some days.
func (p Page) For(days workday.Days) ReportPage {
	period := PeriodOf(days)
	if period == Daily {
		return ReportPage{Page: p, Period: period}
	}
	p.Layout = p.Layout.Complete()
	for i, h := range p.Layout {
		switch {
		case period == Weekly && h.WeeklyTitle != "":
			p.Layout[i].Title = h.WeeklyTitle
		case h.Section == work.Done || h.Section == work.Plan:
			p.Layout[i].Title = p.T("section." + string(h.Section) + "_" + string(period))
		case h.Section == work.Blockers && h.Title == "":
			p.Layout[i].Title = p.T("section.risks")
		}
	}
	return ReportPage{Page: p, Period: period}
}

// Sections numbers the lines straight through, so that "the third line" means one line.
func (p ReportPage) Sections(summary string, lines []work.Line) (sections []chat.Section) {
	if summary != "" {
		sections = append(sections, chat.Section{Text: summary})
	}
	number := 0
	for _, heading := range p.Layout.Complete(lines...) {
		under := work.In(heading.Section, lines)
		grouped := p.Period != Daily && heading.Section == work.Done
		for i, g := range p.groups(under, grouped) {
			section := chat.Section{Text: g.title}
			if i == 0 {
				section.Heading = p.Title(heading)
			}
			for _, line := range g.lines {
				number++
				section.Items = append(section.Items, p.numbered(number, line))
			}
			sections = append(sections, section)
		}
		if minutes := totalMinutes(under); grouped && minutes > 0 {
			sections = append(sections, chat.Section{Text: p.T("rollup.time", words.Arg("Time", p.Minutes(minutes)))})
		}
	}
	return sections
}

func (p ReportPage) numbered(number int, line work.Line) chat.Item {
	item := p.Item(line)
	item.Number = number
	if p.Remark != nil {
		item.Aside = strings.Join(slices.DeleteFunc([]string{p.Remark(line), item.Aside}, func(s string) bool { return s == "" }), " · ")
	}
	return item
}

// A group is a run of lines, under their project's name if it has one.
type group struct {
	title string
	lines []work.Line
}

// groups keeps the lines in order. One that was typed among a project's lines stays with them.
func (p ReportPage) groups(lines []work.Line, byProject bool) (groups []group) {
	if len(lines) == 0 {
		return nil
	}
	last := map[string]int{}
	for i, line := range lines {
		if line.Project != "" {
			last[line.Project] = i
		}
	}
	if !byProject || len(last) == 0 {
		return []group{{lines: lines}}
	}
	project := ""
	for i, line := range lines {
		if i == 0 || line.Project != project && (line.Project != "" || i > last[project]) {
			project = line.Project
			groups = append(groups, group{title: p.projectTitle(project)})
		}
		line.Project = ""
		groups[len(groups)-1].lines = append(groups[len(groups)-1].lines, line)
	}
	return groups
}

func (p ReportPage) projectTitle(project string) string {
	if project == "" {
		project = p.T("rollup.other")
	}
	return p.T("rollup.project", words.Arg("Project", project))
}

func totalMinutes(lines []work.Line) (minutes int) {
	for _, line := range lines {
		minutes += line.Minutes
	}
	return minutes
}

// Text is a report to paste into a company's own form. A roll-up's lines keep their first link.
func (p ReportPage) Text(title, summary string, lines []work.Line) string {
	paragraphs := []string{title}
	for _, section := range p.Sections(summary, lines) {
		rows := slices.DeleteFunc([]string{section.Heading, section.Text}, func(s string) bool { return s == "" })
		for i, item := range section.Items {
			row := fmt.Sprintf("%d. %s", i+1, strings.TrimSpace(item.Lead+" "+item.Text))
			if item.Aside != "" {
				row += " (" + item.Aside + ")"
			}
			if at := slices.IndexFunc(item.Links, func(l chat.Link) bool { return l.URL != "" }); at >= 0 && p.Period != Daily {
				row += " " + item.Links[at].URL
			}
			rows = append(rows, row)
		}
		paragraphs = append(paragraphs, strings.Join(rows, "\n"))
	}
	return strings.Join(paragraphs, "\n\n")
}
