package phrase

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"daybook/bot/workday"
)

// Meaning is what the model takes a phrase to say. No rules means that it cannot tell.
type Meaning struct {
	Rules []MeantRule `json:"rules"`
}

// MeantRule is some days and their times; the schedule prompt explains the fields.
type MeantRule struct {
	Days         string   `json:"days" jsonschema:"daily, workdays, weekly or monthly"`
	Weekdays     []string `json:"weekdays,omitempty"`
	Nth          []int    `json:"nth,omitempty"`
	Of           string   `json:"of,omitempty" jsonschema:"week or month"`
	EveryWeeks   int      `json:"every_weeks,omitempty"`
	Times        []string `json:"times,omitempty"`
	EveryMinutes int      `json:"every_minutes,omitempty"`
	From         string   `json:"from,omitempty"`
	To           string   `json:"to,omitempty"`
}

// maxMeantRules is one for each day of the week, and as many again.
const maxMeantRules = 14

// schedule builds the rules as the grammar does, so the same things are refused.
func (m Meaning) schedule(today workday.Date) (workday.Schedule, error) {
	if len(m.Rules) > maxMeantRules {
		return workday.Schedule{}, errors.New("there are too many rules")
	}
	var clauses []clause
	for _, rule := range m.Rules {
		c, err := rule.clause()
		if err != nil {
			return workday.Schedule{}, err
		}
		clauses = append(clauses, c)
	}
	p := &parser{today: today}
	schedule := workday.Schedule{Rules: p.rules(clauses)}
	p.require(p.refusal != nil || everRuns(schedule, today), Never)
	if p.refusal != nil {
		return workday.Schedule{}, withExample(p.refusal, "schedule")
	}
	return schedule, nil
}

func (r MeantRule) clause() (c clause, err error) {
	c = clause{every: true, interval: r.EveryMinutes}
	choice := pick{working: r.Days == "workdays"}
	if r.EveryWeeks > 1 {
		c.weeks = r.EveryWeeks
	}
	if len(r.Nth) > 0 {
		choice.nth, c.of = r.Nth, workday.Period(r.Of)
	}
	if r.Days == "monthly" {
		c.of = workday.OfMonth
	}
	for _, name := range r.Weekdays {
		day, err := read(name, "", "week", func(p *parser) weekdays { return p.weekdays("and") })
		if err != nil {
			return c, fmt.Errorf("%q is not a weekday", name)
		}
		choice.weekdays |= day
	}
	switch {
	case !slices.Contains([]string{"daily", "workdays", "weekly", "monthly"}, r.Days):
		return c, fmt.Errorf("%q is not a value of days", r.Days)
	case r.Days == "weekly" && choice.weekdays == 0:
		return c, errors.New("a weekly rule needs weekdays")
	case choice.nth != nil && (c.of != workday.OfMonth && c.of != workday.OfWeek || len(r.Weekdays) > 1 || choice.working && choice.weekdays != 0):
		return c, errors.New("nth counts days, workdays or one weekday, in a week or a month")
	case r.EveryMinutes < 0 || (r.From == "") != (r.To == ""):
		return c, errors.New("an interval needs positive minutes, and both ends or neither")
	}
	c.picks = []pick{choice}
	c.times, err = exactTimes(r.Times...)
	if err == nil && r.From != "" {
		c.window, err = exactTimes(r.From, r.To)
	}
	return c, err
}

func exactTimes(texts ...string) (times []timeSpec, err error) {
	for _, text := range texts {
		t, err := time.Parse("15:04", text)
		switch {
		case text == "24:00":
			times = append(times, timeSpec{hour: 24})
		case err != nil:
			return nil, fmt.Errorf("%q is not a time such as 18:30", text)
		default:
			times = append(times, timeSpec{hour: t.Hour(), minute: t.Minute(), padded: true})
		}
	}
	return times, nil
}
