package notes

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A note is a file, or one dated section of a running file.
type note struct {
	title     string
	when      when
	meeting   bool
	named     bool // it says who took part, even if all were absent
	people    []person
	items     []string // unchecked action items
	closed    []string // ticked or cancelled action items
	opening   string
	untouched bool // a daily note in which nothing but action items was written
}

var (
	meetingWords = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(meetings?|minutes|stand-?up|retro(spective)?|1:1|1-?on-?1|kick-?off)\b|会议|纪要|[例周站晨早]会|评审会`)
	})
	yearFolder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|/)(20\d\d)(?:[-年][^/]*)?/`) })
)

// parse reads a file. Its date is the first found in its front matter, its name, its
// "Date:" line and its first heading. Without one of the first three, each dated heading starts a note.
func parse(name, text string, template templateLines) []note {
	year := 0
	if m := yearFolder().FindStringSubmatch(name); m != nil {
		year, _ = strconv.Atoi(m[1])
	}
	header, body := cutFrontMatter(text)
	all := lines(strings.Join(header, "\n"))
	headerLines := len(all)
	all = slices.Concat(all, []line{{kind: blank}}, template.removeFrom(lines(body)))
	stem := strings.TrimSuffix(name, path.Ext(name))
	fromName := readWhen(path.Base(stem), year)
	if fromName.date == "" {
		fromName = firstDate(fromName, readWhen(stem, year))
	}

	starts := sectionStarts(all, year)
	if len(starts) == 0 || fromName.found() {
		return []note{read(all, headerLines, year).finish(stem, fromName)}
	}
	top := read(all[:starts[0]], headerLines, year)
	if top.when.found() {
		return []note{read(all, headerLines, year).finish(stem, when{})}
	}
	var notes []note
	for i, end := range append(starts[1:], len(all)) {
		notes = append(notes, read(all[starts[i]:end], 0, year).under(top).finish(stem, when{}))
	}
	return notes
}

// sectionStarts finds the headings, all of one level, that open with a date.
// "Release on 2026-05-01" is about its date, and not written on it.
func sectionStarts(all []line, year int) (starts []int) {
	for i, l := range all {
		if l.kind != heading || len(starts) > 0 && l.level != all[starts[0]].level {
			continue
		}
		if w, before, _ := readDate(l.text, year); w.found() && (withoutDate(before) == "" || meetingWords().MatchString(before)) {
			starts = append(starts, i)
		}
	}
	return starts
}

// firstDate prefers a clear date to an unclear one.
func firstDate(dates ...when) when {
	if i := slices.IndexFunc(dates, func(w when) bool { return w.date != "" }); i >= 0 {
		return dates[i]
	}
	return dates[max(0, slices.IndexFunc(dates, when.found))]
}

var dateTrimmings = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)[(（]?(?:\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tue|wed|thu|fri)\b|(?:周|星期)[一二三四五六日天]|\d\d?:\d\d(?: ?[ap]m)?)`)
})

// withoutDate is a title without its date, and without the weekday, time and marks beside it.
func withoutDate(title string) string {
	const marks, opening, closing = " -–—_,.:|/~·#，：、", "([（【", ")]）】"
	w, before, after := readDate(title, 0)
	if !w.found() {
		if strings.Trim(dateTrimmings().ReplaceAllString(title, ""), marks+opening+closing) == "" {
			return ""
		}
		return title
	}
	before, after = dateTrimmings().ReplaceAllString(before, ""), dateTrimmings().ReplaceAllString(after, "")
	return collapseSpaces(strings.TrimRight(before, marks+opening) + " " + strings.TrimLeft(after, marks+closing))
}
