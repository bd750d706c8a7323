package notes

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"daybook/bot/textutil"
)

// What is kept of one note.
const maxPeople, maxItems = 500, 200

// A parser gathers a note from its lines.
type parser struct {
	note
	heading   string
	levels    []int // of its headings
	firstLine string
	front     when // from the front matter
	created   when
	clock     when // a "Time:" line without a date
	year      int
}

func read(all []line, headerLines, year int) parser {
	r := parser{year: year}
	awaited, listed := unlabelled, false // a label whose values are on the next lines
	for i, l := range all {
		if i == headerLines {
			r.front = r.when
		}
		what, value := l.label()
		switch {
		case what != unlabelled:
			awaited, listed = unlabelled, false
			if value == "" {
				awaited = what
			}
			r.take(what, value)
		case l.kind == blank:
			if listed || i <= headerLines {
				awaited = unlabelled
			}
		case awaited != unlabelled && (l.kind == bullet || l.kind == checked || l.kind == prose && !listed && !strings.ContainsAny(l.text, ":：")):
			r.take(awaited, l.text)
			listed = true
			if l.kind == prose {
				awaited = unlabelled
			}
		default:
			awaited = unlabelled
			if i >= headerLines {
				r.add(l)
			}
		}
	}
	return r
}

func (r *parser) take(what label, value string) {
	switch what {
	case titleLabel:
		r.title = cmp.Or(r.title, value)
	case createdLabel:
		r.created = readWhen(value, r.year)
	case dateLabel, timeLabel:
		if w := readWhen(value, r.year); w.found() {
			r.when = firstDate(r.when, w)
		} else if !r.clock.timed {
			r.clock.readTime(value)
		}
	case attendeesLabel, authorLabel:
		r.people = append(r.people, readPeople(value)...)
		r.named = r.named || value != ""
		r.meeting = r.meeting || what == attendeesLabel && value != ""
	}
}

func (r *parser) add(l line) {
	if (l.kind == checked || l.kind == cancelled) && len(r.closed) < maxItems {
		r.closed = append(r.closed, textutil.Clip(l.text, maxItem))
	}
	switch {
	case l.text == "", l.kind == cancelled:
	case l.kind == unchecked:
		if len(r.items) < maxItems {
			r.items = append(r.items, textutil.Clip(l.text, maxItem))
		}
	case l.kind == heading:
		r.levels = append(r.levels, l.level)
		if r.firstLine == "" {
			r.heading = cmp.Or(r.heading, l.text)
		}
	case r.firstLine == "":
		r.firstLine, r.opening = l.text, textutil.Clip(l.text, maxOpening)
	case !strings.HasSuffix(r.opening, "…"):
		r.opening = textutil.Clip(r.opening+"\n"+l.text, maxOpening)
	}
}

// under completes a section from the top of its file.
func (r parser) under(top parser) parser {
	r.when = firstDate(readWhen(r.heading, r.year), r.when)
	r.title = cmp.Or(r.title, withoutDate(r.heading), top.title, top.heading)
	// Those listed at the top of a series need not have come to a meeting that lists its own.
	r.meeting = r.meeting || top.meeting
	if !r.named {
		r.named, r.people = top.named, top.people
	}
	return r
}

func (r parser) finish(stem string, fromName when) note {
	n := r.note
	fromHeading := readWhen(r.heading, r.year)
	if w, before, after := readDate(r.firstLine, r.year); r.heading == "" && w.found() && (withoutDate(before+after) == "" || n.meeting) {
		fromHeading = readWhen(r.firstLine, r.year) // plain text has no headings
	}
	// The name outranks a "Date:" line, which may be about something planned or quoted.
	dates := []when{r.front, fromName, n.when, readWhen(n.title, r.year), fromHeading}
	n.when = firstDate(dates...)
	if !n.when.found() {
		n.when = r.created
	}
	if i := slices.IndexFunc(dates, func(w when) bool { return w.timed && w.date == n.when.date }); i >= 0 {
		n.when = dates[i]
	}
	if r.clock.timed && n.when.open == n.when.close {
		n.when.timed, n.when.open, n.when.close = true, r.clock.open, r.clock.close
	}
	name := withoutDate(strings.ReplaceAll(strings.ReplaceAll(withoutDate(path.Base(stem)), "_", " "), "-", " "))
	if strings.Trim(name, "0123456789 ") == "" {
		name = ""
	}
	n.title = textutil.Clip(cmp.Or(withoutDate(n.title), withoutDate(r.heading), name, withoutDate(r.firstLine), path.Base(stem)), maxTitle)
	n.meeting = n.meeting || meetingWords().MatchString(n.title+" "+path.Dir(stem))
	// A lone top heading may be a title that the person gave it. Other empty headings are a template's.
	titled := name != "" || withoutDate(r.title) != "" || slices.Equal(r.levels, []int{1}) && withoutDate(r.heading) != "" && len(n.items) == 0
	n.untouched = r.firstLine == "" && !titled && !n.named
	n.people = n.people[:min(len(n.people), maxPeople)]
	return n
}
