package inspect

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"daybook/bot/work"
)

// Table is a part of the stats, for both the terminal and the HTML page.
type Table struct {
	Title string
	Head  []string
	Rows  [][]string
	chart *chart
}

// Span names the time that the figures cover.
func (s Stats) Span() string {
	const layout = "2006-01-02 15:04"
	return fmt.Sprintf("%s to %s (%s)", s.From.Format(layout), s.To.Format(layout), s.From.Location())
}

// Headlines are the figures to read first, each a name and a value.
func (s Stats) Headlines() [][]string {
	return [][]string{
		{"Drafts", strconv.Itoa(s.Drafts)},
		{"Reports confirmed", strconv.Itoa(s.Confirmed)},
		{"Confirmed unedited", percent(s.Unedited)},
		{"Needed a person", percent(s.NeededPerson)},
		{"Draft latency P50 / P90", seconds(s.Latency.P50, s.Latency.Count) + " / " + seconds(s.Latency.P90, s.Latency.Count)},
		{"Queue wait P50 / P90", seconds(s.Wait.P50, s.Wait.Count) + " / " + seconds(s.Wait.P90, s.Wait.Count)},
		{"Tokens per report", figure("%.0f", s.TokensPerReport)},
		{"Cost per report", figure("%.4f", s.CostPerReport)},
	}
}

// Tables are the details.
func (s Stats) Tables() []Table {
	modes := Table{Title: "Drafts by mode", Head: []string{"Mode", "Drafts", "Share"}, chart: &chart{}}
	for _, mode := range Modes() {
		modes.add(mode, s.Modes[mode], percent(per(float64(s.Modes[mode]), s.Drafts)))
		modes.chart.add(string(mode), float64(s.Modes[mode]), strconv.Itoa(s.Modes[mode]))
	}
	sizes := Table{Title: "Latency against input size", Head: []string{"Evidence", "Drafts", "P50", "P90"}, chart: &chart{Title: "P90"}}
	for _, band := range s.BySize {
		label := fmt.Sprintf("%d–%d", band.Least, band.Most)
		if band.Most == 0 {
			label = fmt.Sprintf("%d+", band.Least)
		}
		sizes.add(label, band.Count, seconds(band.P50, band.Count), seconds(band.P90, band.Count))
		sizes.chart.add(label, band.P90, seconds(band.P90, band.Count))
	}
	models := Table{Title: "Models", Head: []string{"Model", "Calls", "Tokens in", "Tokens out", "Cost"}}
	for _, m := range s.Models {
		models.add(m.Name, m.Calls, m.TokensIn, m.TokensOut, fmt.Sprintf("%.4f", m.Cost))
	}
	calls := Table{Title: "Platform calls", Head: []string{"Calls", "Count", "Quota"}}
	for _, verb := range slices.Sorted(maps.Keys(s.Deliveries)) {
		calls.add(verb, s.Deliveries[verb], "")
	}
	for _, q := range s.Quotas {
		calls.add(q.Platform+", this month", q.Used, fmt.Sprintf("%s of %d", percent(per(float64(q.Used), q.Limit)), q.Limit))
	}
	failures := Table{Title: "Failures by cause", Head: []string{"Cause", "Count", "Latest trace", "Latest error"}}
	for _, f := range s.Failures {
		failures.add(f.Cause, f.Count, f.Trace, f.Error)
	}
	trend := Table{Title: "Weekly trend", Head: []string{"Week of", "Drafts", "By model", "Confirmed", "Unedited", "Needed a person", "P50 within", "P90 within", "Failures", "Tokens", "Cost"}}
	for _, w := range s.recentWeeks() {
		trend.add(w.Monday, w.Drafts, percent(per(float64(w.Modes[work.ModeModel]), w.Drafts)), w.Confirmed, percent(w.Unedited), percent(w.NeededPerson),
			seconds(w.P50, w.Drafts), seconds(w.P90, w.Drafts), w.Failed, w.Tokens, fmt.Sprintf("%.2f", w.Cost))
	}
	return []Table{modes, sizes, models, calls, failures, trend}
}

// recentWeeks is a quarter of a year, which fits a screen. JSON has them all.
func (s Stats) recentWeeks() []Week { return s.Weeks[max(len(s.Weeks)-13, 0):] }

func (t *Table) add(cells ...any) {
	var row []string
	for _, cell := range cells {
		row = append(row, fmt.Sprint(cell))
	}
	t.Rows = append(t.Rows, row)
}

const nothing = "–"

func figure(format string, value *float64) string {
	if value == nil {
		return nothing
	}
	return fmt.Sprintf(format, *value)
}

func percent(share *float64) string {
	switch {
	case share == nil:
		return nothing
	case 0 < *share && *share < .01:
		return "<1%"
	case .99 < *share && *share < 1:
		return ">99%"
	}
	return fmt.Sprintf("%.0f%%", *share*100)
}

func seconds(value float64, samples int) string {
	if samples == 0 {
		return nothing
	}
	return Brief(time.Duration(value * float64(time.Second)))
}
