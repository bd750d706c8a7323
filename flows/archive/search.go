package archive

import (
	"bytes"
	"cmp"
	"encoding/json"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
	"daybook/flows/team"
	"daybook/store"
)

// A search looks through stored reports, decoding only those whose bytes could match.
type search struct {
	store.Reader
	terms  []string
	pieces [][]byte // the parts of the terms that JSON stores unescaped
	folded []byte
	// spent is the budget used: one for each byte read, and decodeCost for each byte decoded.
	spent int
	// reached is the day that a team search got back to, if it ran out of budget.
	reached workday.Date
}

const (
	// searchBudget is what one page of a team search may spend: some 5,000 usual reports.
	searchBudget = 8 << 20
	decodeCost   = 10
)

func newSearch(r store.Reader, text string) *search {
	s := &search{Reader: r, terms: strings.Fields(textutil.Fold(text))}
	for _, term := range s.terms {
		for piece := range strings.FieldsFuncSeq(term, func(r rune) bool { return r < ' ' || strings.ContainsRune(`"\<>&#`, r) }) {
			s.pieces = append(s.pieces, []byte(piece))
		}
	}
	return s
}

func (s *search) mayMatch(stored []byte) bool {
	s.spent += len(stored)
	if len(s.pieces) == 0 {
		return true
	}
	s.folded = appendFolded(s.folded[:0], stored)
	return !slices.ContainsFunc(s.pieces, func(piece []byte) bool { return !bytes.Contains(s.folded, piece) })
}

// appendFolded is textutil.Fold without its allocations, which would be most of a search's time.
func appendFolded(to, text []byte) []byte {
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case 'A' <= c && c <= 'Z':
			to = append(to, c+'a'-'A')
		case c < 0xC0, 0xE4 <= c && c <= 0xE9: // ASCII, or a byte of a Chinese character
			to = append(to, c)
		default:
			r, size := utf8.DecodeRune(text[i:])
			to = utf8.AppendRune(to, textutil.FoldRune(r))
			i += size - 1
		}
	}
	return to
}

func (s *search) decode(row store.Row) (report work.Report) {
	s.spent += decodeCost * len(row.Value)
	if err := json.Unmarshal(row.Value, &report); err != nil {
		s.Fail(err)
	}
	return report
}

// own yields a person's matching reports, newest first, each with its cursor and only its matching lines.
func (s *search) own(key store.Key, ids store.Range, before string) iter.Seq2[string, work.Report] {
	ids.Reverse, ids.To = true, cmp.Or(before, ids.To)
	return func(yield func(string, work.Report) bool) {
		for row := range s.Scan(string(work.Reports), key, ids) {
			if !s.mayMatch(row.Value) {
				continue
			}
			report := s.decode(row)
			report.Lines = matching(report, s.terms)
			if len(report.Lines) > 0 && !yield(row.ID, report) {
				return
			}
		}
	}
}

// teams is like own, for the reports that some teams may see. It goes back a few days at a time, until its budget is spent.
func (s *search) teams(teams []string, ids store.Range, before string) iter.Seq2[string, work.Report] {
	cursor := func(row store.Row) string { return row.ID + "/" + string(row.Key) }
	return func(yield func(string, work.Report) bool) {
		for to, days := cmp.Or(before, ids.To), 1; ; {
			last := team.LastPosted(s, teams, store.Range{From: ids.From, To: to})
			if last == "" {
				return
			}
			if s.spent > searchBudget {
				s.reached = last.Add(1)
				return
			}
			window, began := store.Range{From: max(ids.From, string(last.Add(1-days))), To: string(last.Add(1))}, s.spent
			var rows []store.Row
			for key := range team.Posters(s, teams, window) {
				for row := range s.Scan(string(work.Reports), key, window) {
					if (to == "" || cursor(row) < to) && s.mayMatch(row.Value) {
						rows = append(rows, row)
					}
				}
			}
			slices.SortFunc(rows, func(a, b store.Row) int { return strings.Compare(cursor(b), cursor(a)) })
			for _, row := range rows {
				if report := s.shared(s.decode(row), teams); len(report.Lines) > 0 && !yield(cursor(row), report) {
					return
				}
			}
			to = window.From
			if s.spent-began < searchBudget/16 {
				days = min(2*days, engine.MaxDays)
			}
		}
	}
}

// shared keeps the matching lines of a report that any of the teams may see.
func (s *search) shared(whole work.Report, teams []string) work.Report {
	found := work.Report{Person: whole.Person, Days: whole.Days, Edition: whole.Edition}
	for _, team := range whole.Audience().Within(teams) {
		share := whole.For(team)
		for _, line := range matching(share, s.terms) {
			if !slices.ContainsFunc(found.Lines, func(l work.Line) bool { return l.ID == line.ID }) {
				found.Lines = append(found.Lines, line)
			}
		}
		found.Summary, found.Evidence = cmp.Or(found.Summary, share.Summary), append(found.Evidence, share.Evidence...)
	}
	return found
}

// matching returns the lines that hold every term, in their text, tags or
// evidence; or all the lines if only the summary does.
func matching(report work.Report, terms []string) []work.Line {
	holdsAll := func(text string) bool {
		text = textutil.Fold(text)
		return !slices.ContainsFunc(terms, func(term string) bool { return !strings.Contains(text, strings.TrimPrefix(term, "#")) })
	}
	evidence := engine.ByID(report.Evidence)
	lines := slices.DeleteFunc(slices.Clone(report.Lines), func(l work.Line) bool {
		text := append([]string{l.Text}, l.Tags...)
		for _, id := range l.Evidence {
			text = append(text, evidence[id].Ref)
		}
		return !holdsAll(strings.Join(text, " "))
	})
	if len(lines) == 0 && holdsAll(report.Summary) {
		return report.Lines
	}
	return lines
}
