package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/drafting"
	"daybook/flows/engine"
)

// unreportedPrefix starts the id under which a roll-up cites the person's own words from an unreported day: unreported:DAY:ORIGIN.
const unreportedPrefix = "unreported:"

// isFilled reports whether a roll-up's evidence with that id is from an unreported day.
func isFilled(id string) bool {
	return !strings.HasPrefix(id, reportPrefix) && !strings.HasPrefix(id, blockerPrefix)
}

// unreportedID is the same for a line before and after its day is confirmed.
func unreportedID(day workday.Date, line work.Line) string {
	origin := fmt.Sprint(line.ID)
	if len(line.Evidence) > 0 {
		origin = line.Evidence[0]
	}
	return unreportedPrefix + string(cmp.Or(line.Day, day)) + ":" + origin
}

// citedDay is the day of what a roll-up cites, or empty for a blocker.
func citedDay(v *engine.View, id string, sources map[string]work.Evidence) workday.Date {
	for _, prefix := range []string{reportPrefix + string(v.Me.ID) + ":", unreportedPrefix} {
		if rest, ok := strings.CutPrefix(id, prefix); ok {
			days, _, _ := strings.Cut(rest, ":")
			return workday.ParseDays(days).Last
		}
	}
	if at := sources[id].At; isFilled(id) && !at.IsZero() {
		return v.DayOf(at)
	}
	return ""
}

// unreported reports whether no report of a day's work was ever confirmed. One that was withdrawn is not filled in again.
func unreported(v *engine.View, day workday.Date) bool {
	for _, date := range slices.Compact([]workday.Date{day, v.Me.NextWorkday(day, 1)}) {
		if d, _ := work.Drafts.Get(v, v.Key, string(date)); d.Editions > 0 || work.Reports.Has(v, v.Key, string(date)) {
			return false
		}
	}
	return true
}

// unreportedIn lists the unreported days up to today.
func unreportedIn(v *engine.View, days workday.Days) (dates []workday.Date) {
	for day := range (workday.Days{First: days.First, Last: min(days.Last, v.Today())}).Each() {
		if unreported(v, day) {
			dates = append(dates, day)
		}
	}
	return dates
}

// fillDays is the work of the unreported days. Of the plans and blockers noted on them,
// only those from a day on still stand, and of those plans only the last day's.
func fillDays(v *engine.View, days workday.Days, from workday.Date, collected []work.Evidence) (evidence []work.Evidence) {
	var plan []work.Evidence
	for _, day := range unreportedIn(v, days) {
		var planned []work.Evidence
		for _, e := range fillDay(v, day, collected) {
			switch {
			case day < from && (e.Section == work.Plan || e.Section == work.Blockers):
			case e.Section == work.Plan:
				planned = append(planned, e)
			default:
				evidence = append(evidence, e)
			}
		}
		if len(planned) > 0 {
			plan = planned
		}
	}
	return append(evidence, plan...)
}

// fillDay is an unreported day's work. What the person changed, hid or removed in its open draft stays so.
func fillDay(v *engine.View, day workday.Date, collected []work.Evidence) (evidence []work.Evidence) {
	span, atWork := v.Span(day), v.Me.Works(day) && !v.OnLeave(day, collected)
	for _, e := range slices.Concat(collected, notesIn(v, span)) {
		if span.Contains(e.At) && e.Kind != work.OpenWork && e.Kind != work.Leave && (e.Kind != work.Meeting || atWork) {
			evidence = append(evidence, e)
		}
	}
	evidence = append(evidence, untoldTicks(v, day, evidence)...)
	var own []work.Evidence
	// Work on a day off is also in the next working day's draft.
	for _, date := range slices.Compact([]workday.Date{day, v.Me.NextWorkday(day, 1)}) {
		d := DraftOf(v, workday.Only(date))
		if !d.State.Open() {
			continue
		}
		evidence = d.Undecided(evidence)
		sources := engine.ByID(d.Evidence)
		for _, line := range d.Kept() {
			if cmp.Or(line.Day, date) == day && !slices.ContainsFunc(line.Evidence, func(id string) bool { return strings.HasPrefix(id, blockerPrefix) }) {
				own = append(own, withSources(reportedEvidence(v, unreportedID(day, line), line, span.From), line, sources))
			}
		}
	}
	for i, e := range evidence {
		if e.Kind == work.Note || e.Kind == work.Reported {
			line := work.NoteLines(evidence[i : i+1])[0]
			line.Section = cmp.Or(line.Section, work.Done)
			evidence[i] = withSources(reportedEvidence(v, unreportedID(day, line), line, e.At), line, engine.ByID(evidence[i:i+1]))
		}
	}
	return append(evidence, own...)
}

// untoldTicks are the items ticked off on a day that its work does not already tell of.
func untoldTicks(v *engine.View, day workday.Date, done []work.Evidence) (untold []work.Evidence) {
	var items []work.Evidence
	for _, item := range tickedOn(v, day) {
		items = append(items, reportedEvidence(v, planID(item), item, v.Span(day).From))
	}
	if len(items) == 0 {
		return nil
	}
	plain := drafting.Plain(drafting.Input{Language: v.Language, Span: v.Span(day), Now: v.Now, Evidence: slices.Concat(done, items)})
	untold = work.Report{Lines: work.In(work.Done, plain.Lines)}.Uncited(items)
	for i := range untold {
		untold[i].Section = work.Done
	}
	return untold
}

// fromUnreportedDay reports whether a roll-up's line holds work that the person has yet to look over.
func fromUnreportedDay(line work.Line) bool {
	return line.Origin != work.ByPerson && slices.ContainsFunc(line.Evidence, isFilled)
}

// OnlyInRollups reports whether all that a roll-up's line tells of is from days that are still unreported.
func OnlyInRollups(v *engine.View, line work.Line, sources map[string]work.Evidence) bool {
	return !slices.ContainsFunc(line.Evidence, func(id string) bool {
		day := citedDay(v, id, sources)
		return !isFilled(id) || day == "" || !unreported(v, day)
	})
}
