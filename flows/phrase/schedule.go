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
	clean, _ := normalize(text) // read reports the error
	if m := cronShape().FindStringSubmatch(clean); m != nil {
		schedule, err := workday.Cron(m[1])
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
		for more := true; more; more = p.accept("stop") {
			clauses := p.clauses()
			if !p.peek("stop") {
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
