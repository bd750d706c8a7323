package inspect

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"strconv"
)

//go:embed page.html
var pageSource string

// A chart is columns on a common scale, in a drawing of 480 by 170.
type chart struct {
	Title   string
	columns []column
}

type column struct {
	Label, Text                 string
	X, Middle, Y, Width, Height float64
	value                       float64
}

func (c *chart) add(label string, value float64, text string) {
	c.columns = append(c.columns, column{Label: label, Text: text, value: value})
}

// Columns places them.
func (c *chart) Columns() []column {
	const width, baseline, tallest, widest = 480, 148, 126, 64
	highest, slot := 0.0, width/float64(max(len(c.columns), 1))
	for _, col := range c.columns {
		highest = max(highest, col.value)
	}
	for i := range c.columns {
		col := &c.columns[i]
		if highest > 0 {
			col.Height = col.value / highest * tallest
		}
		col.Middle, col.Width, col.Y = slot*(float64(i)+.5), min(slot*.7, widest), baseline-col.Height
		col.X = col.Middle - col.Width/2
	}
	return c.columns
}

// Chart is the table's picture, if it has one.
func (t Table) Chart() *chart { return t.chart }

// Trends draws the weeks.
func (s Stats) Trends() []*chart {
	confirmed, unedited := &chart{Title: "Reports confirmed, by week"}, &chart{Title: "Confirmed unedited, by week"}
	latency, cost := &chart{Title: "Draft latency P90 within, by week"}, &chart{Title: "Model cost, by week"}
	for _, w := range s.recentWeeks() {
		label, share := string(w.Monday[len("2006-"):]), 0.0
		if w.Unedited != nil {
			share = *w.Unedited
		}
		confirmed.add(label, float64(w.Confirmed), strconv.Itoa(w.Confirmed))
		unedited.add(label, share, percent(w.Unedited))
		latency.add(label, w.P90, seconds(w.P90, w.Drafts))
		cost.add(label, w.Cost, fmt.Sprintf("%.2f", w.Cost))
	}
	return []*chart{confirmed, unedited, latency, cost}
}

// WriteHTML writes one page that loads nothing and runs no script.
func (s Stats) WriteHTML(w io.Writer) error {
	page, err := template.New("page").Parse(pageSource)
	if err != nil {
		return err
	}
	return page.Execute(w, s)
}
