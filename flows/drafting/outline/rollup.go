package outline

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/flows/words"
)

// outlinePeriod makes a thread of each item that the days' lines tell of. Plans, risks and other sections stand as written.
func (o *Outline) outlinePeriod(acts []*Act, unwanted exclusions) {
	written := func(a *Act) bool { return a.Kind == work.Reported || a.Kind == work.Note }
	unreported := filter(acts, func(a *Act) bool { return !written(a) && a.Group.Section == work.Done })
	lines := filter(acts, written)
	for _, w := range o.worded(piecesOf(slices.DeleteFunc(threads(lasting(unreported)), unwanted.match))) {
		lines = append(lines, w.asReported())
	}
	slices.SortFunc(lines, inTimeOrder)
	done := filter(lines, func(a *Act) bool { return a.Group.Section == work.Done })
	o.Threads = slices.DeleteFunc(byProject(items(done)), unwanted.match)

	others := filter(lines, func(a *Act) bool { return a.Group.Section != work.Done })
	for _, section := range groupBy(others, func(a *Act) Group { return a.Group }) {
		amounts := filter(section, func(a *Act) bool { return !a.Group.Section.Standard() && a.amount() != nil })
		if len(amounts) > 0 {
			o.Fixed = append(o.Fixed, o.total(amounts))
		}
		for _, t := range items(Thread(section).Without(amounts)) {
			if latest := t[len(t)-1]; latest.Group.Section != work.Plan || !latest.doneLater(unreported, done) {
				o.Fixed = append(o.Fixed, o.line(wording{o.Describe(latest), code, t}))
			}
		}
	}
}

// asReported stands in for the line that an unreported day would have had.
func (w wording) asReported() *Act {
	last := slices.MaxFunc(w.acts, inTimeOrder)
	e := work.Evidence{
		ID: last.ID, Kind: work.Reported, Person: last.Person, At: last.At, Title: w.text, Project: w.acts[0].Project,
		Audience: last.Audience, Tags: distinct([]string{w.tag()}),
	}
	var cites []string
	for _, a := range w.acts {
		e.Ties, e.Minutes, cites = append(e.Ties, a.ties()...), e.Minutes+a.minutes, append(cites, a.ID)
	}
	line := actOf(e, Brief{})
	line.Group, line.cites = last.Group, cites
	return line
}

// doneLater reports whether a plan item was finished after it was written.
func (a *Act) doneLater(unreported, lines []*Act) bool {
	later := filter(slices.Concat(unreported, lines), func(b *Act) bool { return b.At.After(a.At) && b.Group.Readers == a.Group.Readers })
	return len(proofsOf(later).finishing(a.Title)) > 0
}

var percentage = textutil.Pattern(`\d+(\.\d+)? ?[%％]`)

// items gathers the lines that tell of one request or ticket, or that say the same but for their progress.
func items(lines []*Act) []Thread {
	return connected(lines, func(a *Act) []string {
		ties := []string{"text:" + a.Project + ":" + a.Title}
		if about := textutil.Keywords(percentage().ReplaceAllString(a.Title, "")); len(about) > 0 || a.Group.Section != work.Done && percentage().MatchString(a.Title) {
			ties = append(ties, a.Person+":"+a.Project+":"+strings.Join(about, " "))
		}
		// A line about several requests is no later state of any one of them.
		if requests, tickets := a.tied("request:"), a.tied("ticket:"); len(requests) <= 1 && len(tickets) <= 1 && a.genre().rank() <= upkeep.rank() {
			for _, tie := range slices.Concat(requests, tickets) {
				ties = append(ties, a.Person+":"+tie)
			}
		}
		return ties
	})
}

func (a *Act) tied(prefix string) []string {
	return distinct(filter(a.ties(), func(tie string) bool { return strings.HasPrefix(tie, prefix) }))
}

// byProject puts the busiest project first and, in each, the item that took most days. Reviews and meetings come last.
func byProject(threads []Thread) []Thread {
	busy := map[string]int{}
	project := func(t Thread) string { return t[len(t)-1].projectName() }
	for _, t := range threads {
		if project(t) != "" {
			busy[project(t)] += len(t)
		}
	}
	slices.SortStableFunc(threads, func(a, b Thread) int {
		if !a.genre().inProject() || !b.genre().inProject() {
			return cmp.Or(a.periodRank()-b.periodRank(), len(b)-len(a))
		}
		return cmp.Or(busy[project(b)]-busy[project(a)], strings.Compare(project(a), project(b)), a.genre().rank()-b.genre().rank(), len(b)-len(a))
	})
	return threads
}

func (t Thread) periodRank() int {
	if t.genre().inProject() {
		return 0
	}
	return t.genre().rank()
}

// periodLines tells each item in the words of its latest day. Only reviews are counted instead.
func (o *Outline) periodLines(acts []*Act) (lines []work.Line) {
	var all []wording
	for _, t := range byProject(items(acts)) {
		told := filter(t, func(a *Act) bool { return a.genre() == t.genre() }) // "review fixes" is not an item's state
		latest := told[len(told)-1]
		// One day's lines about an item are different things, not states of one.
		sameDay := filter(told, func(a *Act) bool { return a.At.Equal(latest.At) })
		for i, same := range groupBy(sameDay, func(a *Act) string { return a.Title }) {
			if i == 0 {
				same = append(same, filter(t, func(a *Act) bool { return !slices.Contains(sameDay, a) })...)
			}
			all = append(all, wording{o.Describe(same[0]), t.genre(), same})
		}
	}
	for _, w := range o.countReviews(all) {
		lines = append(lines, o.line(w))
	}
	return lines
}

func (o *Outline) countReviews(all []wording) []wording {
	countable := func(w wording) bool { return w.genre == review && len(w.acts[0].tied("request:")) > 0 }
	for _, same := range groupBy(filter(all, countable), func(w wording) Group { return w.acts[0].Group }) {
		if len(same) <= review.mostLines() {
			continue
		}
		counted, requests := wording{genre: review}, []string(nil)
		for _, w := range same {
			counted.acts = append(counted.acts, w.acts...)
			requests = append(requests, w.acts[0].tied("request:")...)
		}
		counted.text = o.loc.T("drafting.counted.reviews", words.Count(len(distinct(requests))))
		at := slices.IndexFunc(all, countable)
		all = slices.DeleteFunc(all, func(w wording) bool { return countable(w) && w.acts[0].Group == counted.acts[0].Group })
		all = slices.Insert(all, at, counted)
	}
	return all
}

// amount matches a number, or a shorter roll-up's total, and its unit.
var amount = textutil.Pattern(`(?i)^(?:total: |合计 )?(\d+(?:\.\d+)?) ?(h|hrs?|hours?|个?小时)?$`)

func (a *Act) amount() []string {
	return amount().FindStringSubmatch(textutil.Fold(strings.TrimSpace(a.Title)))
}

// total adds up the numbers that the days gave in one section, such as hours worked.
func (o *Outline) total(amounts []*Act) work.Line {
	var sum float64
	var unit string
	for _, a := range amounts {
		m := a.amount()
		value, _ := strconv.ParseFloat(m[1], 64) // the pattern admits only numbers
		sum, unit = sum+value, cmp.Or(unit, m[2])
	}
	text := strings.TrimSpace(strconv.FormatFloat(math.Round(sum*100)/100, 'f', -1, 64) + " " + unit)
	return o.line(wording{o.say("total", text), code, amounts})
}
