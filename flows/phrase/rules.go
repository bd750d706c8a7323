package phrase

import (
	"cmp"
	"slices"

	"daybook/bot/workday"
)

// rules turns the clauses of one sentence into rules, in the one form that equal schedules share.
func (p *parser) rules(clauses []clause) (rules []workday.Rule) {
	var before clause
	for _, c := range clauses {
		// 每月1号9点和15号17点 says 每月 once.
		if !c.every && c.of == "" && c.weeks == 0 && len(c.picks) > 0 {
			if c.picks[0].nth != nil {
				c.of = before.of
			} else {
				c.weeks, c.start = before.weeks, cmp.Or(c.start, before.start)
			}
		}
		times := p.timesOf(c)
		for _, days := range p.daysOf(c) {
			rules = append(rules, normalizeRule(days, times))
		}
		before = c
	}
	alignWeeks(rules)
	return rules
}

func (p *parser) timesOf(c clause) (rule workday.Rule) {
	spec := slices.Concat(c.window, c.times)
	for i := 0; c.part != 0 && i < len(spec); i++ {
		p.addPart(&spec[i], c.part)
	}
	switch {
	case c.interval == 0:
		if c.window != nil {
			p.window(spec[:2])
			p.refuse(NoInterval)
		}
		p.require(c.times != nil, NoTime)
		rule.At = p.clocks(spec)
	case c.times != nil || c.part != 0 && c.window == nil:
		p.refuse(Conflict)
	case c.window == nil:
		rule.Every = workday.AllDay(c.interval)
		p.require(c.interval <= int(halfDay), BadInterval)
	default:
		from, to := p.window(spec)
		rule.Every = workday.Interval{Minutes: c.interval, From: from, To: to}
		p.require(c.interval <= int(to-from), BadInterval)
	}
	return rule
}

func (p *parser) daysOf(c clause) (rules []workday.DayRule) {
	p.require(c.weeks <= 52 && (c.weeks <= 1 || c.of != workday.OfMonth), BadInterval)
	p.require(c.start == "" || c.weeks > 1, Unread)
	if c.picks == nil {
		p.require(c.of == "" && c.weeks == 0, NoDay)
		everyDay := c.daily || c.every || c.interval != 0
		p.require(everyDay || c.except == 0, NoDay)
		c.picks = []pick{{working: !everyDay}}
	}
	runs := 0
	for _, choice := range c.picks {
		rule := workday.DayRule{Working: choice.working}
		days := cmp.Or(choice.weekdays, allWeek)
		if choice.nth != nil {
			rule.Nth, rule.Of = p.positionsOf(c, choice)
		} else {
			p.require(c.of != workday.OfMonth, NoDay)
			p.require(c.except == 0 || days&c.except != 0 && days&^c.except != 0, Conflict)
			days &^= c.except
			// A weekend is no holiday, but it is no working day either.
			p.require(!c.workOnly || choice.working || days&^mondayToFriday == 0, Conflict)
			rule.Working = rule.Working || c.workOnly
		}
		if days != allWeek {
			rule.Weekdays = days.list()
		}
		if c.weeks > 1 {
			p.require(rule.Weekdays != nil && !rule.Working, NoDay)
			rule.Weeks, rule.Start = c.weeks, cmp.Or(c.start, p.today)
		}
		rules, runs = append(rules, rule), runs+cmp.Or(len(rule.Nth), len(rule.Weekdays))
	}
	p.require(c.count <= 1 || c.count == len(c.times) || c.count == runs*len(c.times), Conflict)
	return rules
}

func (p *parser) positionsOf(c clause, choice pick) ([]int, workday.Period) {
	p.require(c.except == 0 && !c.workOnly && c.weeks <= 1, Conflict)
	if c.weeks == 1 {
		c.of = workday.OfWeek
	}
	if c.of == "" {
		// "Every second Friday" is fortnightly to some and monthly to others.
		p.require(choice.weekdays == 0 || len(choice.nth) > 1 || choice.nth[0] < 2, WhichWeeks)
		p.require(c.every && !choice.working && (choice.weekdays != 0 || !c.daily && choice.nth[0] > 5), NoDay)
	}
	p.require(c.of != workday.OfWeek || choice.working, NoDay)
	nth := slices.Clone(choice.nth)
	slices.SortFunc(nth, func(a, b int) int { return (a+100)%100 - (b+100)%100 }) // the last come last
	return slices.Compact(nth), cmp.Or(c.of, workday.OfMonth)
}

// normalizeRule joins days and times. When every day is picked, no time needs to fall on the next.
func normalizeRule(days workday.DayRule, rule workday.Rule) workday.Rule {
	rule.On, rule.At = days, slices.Clone(rule.At)
	if days.Weekdays == nil && days.Nth == nil && !days.Working {
		for i := range rule.At {
			rule.At[i] %= wholeDay
		}
		if rule.Every.From >= wholeDay {
			rule.Every.From, rule.Every.To = rule.Every.From-wholeDay, rule.Every.To-wholeDay
		}
	}
	slices.Sort(rule.At)
	rule.At = slices.Compact(rule.At)
	return rule
}

// alignWeeks counts weeks from the first day that any of the rules picks, and starts each on its own first day.
func alignWeeks(rules []workday.Rule) {
	firstDay := func(rule workday.DayRule, from workday.Date) workday.Date {
		day, _ := firstPick(rule, workday.Days{First: from, Last: from.Add(7 * max(1, min(rule.Weeks, 52)))})
		return day
	}
	earliest := map[workday.Date]workday.Date{}
	for _, rule := range rules {
		if start := rule.On.Start; start != "" {
			day := firstDay(workday.DayRule{Weekdays: rule.On.Weekdays}, start)
			earliest[start] = min(day, cmp.Or(earliest[start], day))
		}
	}
	for i := range rules {
		if on := &rules[i].On; on.Start != "" {
			on.Start = earliest[on.Start]
			on.Start = firstDay(*on, on.Start)
		}
	}
}
