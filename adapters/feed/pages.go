package feed

import (
	"fmt"
	"iter"
)

const maxPages = 1000

// Pages yields the rows of every page. get takes the zero position for the first page
// and returns it after the last, so a short or empty page ends nothing.
func Pages[Row any, Position comparable](get func(Position) ([]Row, Position, error)) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		var none Row
		var at, end Position
		for seen := map[Position]bool{}; !seen[at] && len(seen) < maxPages; {
			seen[at] = true
			rows, next, err := get(at)
			if err != nil {
				yield(none, err)
				return
			}
			for _, row := range rows {
				if !yield(row, nil) {
					return
				}
			}
			at = next
			if at == end {
				return
			}
		}
		yield(none, Problem{Text: fmt.Sprintf("a list repeats itself or runs past %d pages", maxPages), Fix: "Check any proxy between Daybook and the service."})
	}
}

// All collects the rows of every page.
func All[Row any, Position comparable](get func(Position) ([]Row, Position, error)) (rows []Row, _ error) {
	for row, err := range Pages(get) {
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}
