package notes

import (
	"slices"
	"strings"

	"daybook/bot/work"
	"daybook/bot/workday"
)

// closings lists, for each action item, the notes in which it is ticked or cancelled.
// Apps that carry an item over to the next day leave the old copy unticked.
type closings map[string][]note

// closedItems looks at the notes that can close an item which is still a candidate at the span's end.
func closedItems(files []*file, span workday.Span) closings {
	closed := closings{}
	for _, file := range files {
		for _, n := range file.notes {
			if len(n.closed) == 0 || n.when.date == "" {
				continue
			}
			if at := n.when.place(span.From).From; !at.Before(span.To) || at.Before(span.From.AddDate(0, 0, -openDays)) {
				continue
			}
			for _, item := range n.closed {
				closed[itemKey(item)] = append(closed[itemKey(item)], n)
			}
		}
	}
	return closed
}

// itemKey is an item without what an app appends when it is ticked, such as "✅ 2026-03-09".
func itemKey(item string) string {
	for _, stamp := range []string{"✅", "❌", "[completion::", "@done"} {
		item, _, _ = strings.Cut(item, stamp)
	}
	return strings.Trim(normalize(item), "~ .。")
}

// has reports whether p's item in a note was closed that day or later.
// The same words ticked in a colleague's own note are the colleague's item.
func (c closings) has(item string, opened note, p person, who work.Identity) bool {
	return slices.ContainsFunc(c[itemKey(item)], func(n note) bool {
		colleagues := len(n.people) == 1 && !n.meeting && n.people[0] != p && !n.people[0].is(who)
		return n.when.date >= opened.when.date && !colleagues
	})
}
