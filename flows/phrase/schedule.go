package phrase

import (
	"strings"
	"time"

	"daybook/bot/workday"
)

var cronShape = lazyPattern(`^(?:cron:? )?((?:[\d*,/-]+ ){2}[\d*,/?-]+ [\w*,/-]+ [\w*,/?-]+)$`)

// Schedule reads when something recurs, in words or as a cron expression.
// A time with no days means every working day.
func Schedule(text string, today workday.Date) (workday.Schedule, error) {
	if clean, err := normalize(text); err == nil && cronShape().MatchString(clean) {
		schedule, err := workday.Cron(cronShape().FindStringSubmatch(clean)[1])
		switch {
		case err == nil && !everRuns(schedule, today):
			return workday.Schedule{}, &Refusal{Why: Never}
		case err == nil:
			return schedule, nil
		case strings.ContainsAny(clean, "*?"):
			return workday.Schedule{}, &Refusal{Why: BadCron}
		}
	}
	return read(text, today, "schedule", func(p *parser) (schedule workday.Schedule) {
		for more := true; more; more = p.accept("stop") && len(p.tokens) > 0 {
			clauses := p.clauses()
			if !p.sees("stop") {
				p.finish()
			}
			schedule.Rules = append(schedule.Rules, p.rules(clauses)...)
		}
		p.require(p.refusal != nil || everRuns(schedule, today), Never)
		return schedule
	})
}

// everRuns reports whether each rule has a run for someone who works every day.
func everRuns(schedule workday.Schedule, today workday.Date) bool {
	cal := workday.Calendar{Week: workday.Week{Days: allWeek.list()}}
	for _, rule := range schedule.Rules {
		from := max(today, rule.On.Start).Midnight()
		if (workday.Schedule{Rules: []workday.Rule{rule}}).Next(from, time.UTC, cal).IsZero() {
			return false
		}
	}
	return true
}

// clause is some days and their times, as they were said. Its parts may come in any order.
type clause struct {
	picks    []pick
	every    bool // the word itself was said
	daily    bool
	of       workday.Period
	weeks    int
	start    workday.Date
	except   weekdays
	workOnly bool // "except holidays"
	count    int  // "twice"

	times    []spoken
	window   []spoken
	part     int // a part of the day said apart from its time: "at 9 every morning"
	interval int
}

// clauses reads up to a semicolon. Days and times alternate, so "Mon 9am and Fri 5pm" is two
// clauses; but in "weekly at 9am on Monday" the third run has no fourth, and joins the first two.
func (p *parser) clauses() []clause {
	readers := [2]func(*clause) bool{p.dayParts, p.timeParts}
	if !p.on(p.tokens).dayParts(&clause{}) {
		readers = [2]func(*clause) bool{p.timeParts, p.dayParts}
	}
	var clauses []clause
	for len(p.tokens) > 0 && !p.sees("stop") {
		var next clause
		added := p.sees("comma? and")
		if p.attempt(func() bool { return readers[0](&next) && readers[1](&next) }) {
			clauses = append(clauses, next)
			continue
		}
		if len(clauses) == 0 {
			clauses = append(clauses, clause{})
		}
		last := &clauses[len(clauses)-1]
		p.require(!added, Conflict) // "daily at 9 and Friday"
		if !readers[0](last) {
			break
		}
	}
	p.require(len(clauses) > 0, Unread)
	return clauses
}

// parts reads a run of parts of one sort, with the little words between them, and reports whether there was any.
// Parts of neither sort may stand anywhere.
func (p *parser) parts(c *clause, part func(c *clause, added bool) bool) (found bool) {
	for p.attempt(func() bool {
		added := p.sees("comma? and")
		for !p.sees("in|at part") && p.accept("comma|and|on|at|of|in") {
		}
		if p.qualifier(c) {
			return true
		}
		ok := part(c, added)
		found = found || ok
		return ok
	}) {
	}
	return found
}

func (p *parser) dayParts(c *clause) bool  { return p.parts(c, p.dayPart) }
func (p *parser) timeParts(c *clause) bool { return p.parts(c, p.timePart) }
