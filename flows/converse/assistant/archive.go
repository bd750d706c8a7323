package assistant

import (
	"context"
	"errors"
	"iter"
	"slices"
	"strings"

	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/phrase"
)

// PageSize is the most rows that a search returns at once.
const PageSize = 20

// Query asks for lines of the person's own confirmed reports.
type Query struct {
	Words string       `json:"words,omitempty"`
	Days  workday.Days `json:"days,omitzero"` // zero for all time
	Skip  int          `json:"skip,omitempty"`
}

// Page is some rows of a search, and the count of them all. The model never sees the rows.
type Page struct {
	Query
	Rows  []Row
	Total int
}

// Row is one line of a report, with the report's evidence.
type Row struct {
	Days     workday.Days
	Line     work.Line
	Evidence []work.Evidence
}

// Next asks for the following page, if there is one.
func (p Page) Next() *Query {
	if p.Skip += len(p.Rows); p.Skip >= p.Total {
		return nil
	}
	return &p.Query
}

// Find searches reports in the order given. Words match across inflections.
// Roll-ups are passed over, since they repeat the days.
func Find(reports iter.Seq2[string, work.Report], q Query) Page {
	page, wanted := Page{Query: q}, textutil.Topics(q.Words)
	if len(wanted) == 0 {
		wanted = textutil.Keywords(q.Words)
	}
	for _, report := range reports {
		if !report.Days.Single() || q.Days.First != "" && !q.Days.Contains(report.Days.First) {
			continue
		}
		cited := map[string]string{}
		for _, e := range report.Evidence {
			cited[e.ID] = e.Title + " " + e.Ref + " " + e.Project
		}
		for _, line := range report.Lines {
			about := append([]string{line.Text}, line.Tags...)
			for _, id := range line.Evidence {
				about = append(about, cited[id])
			}
			if !isAbout(strings.Join(about, " "), q.Words, wanted) {
				continue
			}
			if page.Total++; page.Total > q.Skip && len(page.Rows) < PageSize {
				page.Rows = append(page.Rows, Row{report.Days, line, report.Evidence})
			}
		}
	}
	return page
}

func isAbout(text, words string, wanted textutil.Words) bool {
	return words == "" || textutil.HasHan(words) && strings.Contains(text, words) || len(wanted) > 0 && textutil.Keywords(text).HasAll(wanted)
}

func (a *attempt) search(ctx context.Context, call Call, plan *Plan) (err error) {
	q := Query{Words: textutil.OneLine(call.Text)}
	// "And the month before?" may lean on the question before it.
	if said := a.Message + "\n" + a.Memory.last().Said; !strings.Contains(plain(said), plain(q.Words)) && !textutil.Keywords(said).HasAll(textutil.Keywords(q.Words)) {
		return fault(`"text" must be words of the person's own`)
	}
	if strings.TrimSpace(call.When) != "" {
		if q.Days, err = a.days(call.When, phrase.Past); err != nil || a.unclear != nil {
			return err
		}
	}
	return a.fetch(ctx, q, plan)
}

func (a *attempt) nextPage(ctx context.Context, _ Call, plan *Plan) error {
	next := a.Memory.last().Next
	if next == nil {
		return fault("no answer has more rows")
	}
	return a.fetch(ctx, *next, plan)
}

func (a *attempt) fetch(ctx context.Context, q Query, plan *Plan) error {
	if plan.Answer != nil {
		return fault("make one search at a time")
	}
	page, err := a.Search(ctx, q)
	if err != nil {
		return err
	}
	outside := func(r Row) bool { return q.Days.First != "" && !q.Days.Contains(r.Days.First) }
	if len(page.Rows) > min(PageSize, page.Total) || slices.ContainsFunc(page.Rows, outside) {
		return errors.New("the search returned rows that were not asked for")
	}
	plan.Answer = &page
	return nil
}
