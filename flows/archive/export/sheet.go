package export

import (
	"bufio"
	"encoding/csv"
	"iter"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"
)

type column struct {
	name  string
	width float64
}

// minutesColumn is the one that holds numbers.
const minutesColumn = 5

func (d Document) columns() []column {
	columns := []column{{"person", 24}, {"name", 14}, {"day", 12}, {"section", 12}, {"text", 70}, {"minutes", 9}, {"tags", 16}, {"links", 40}}
	if d.Times {
		columns = append(columns, column{"in", 10}, column{"out", 10})
	}
	return columns
}

func (d Document) headings() (row []string) {
	for _, c := range d.columns() {
		row = append(row, d.T("export.column."+c.name))
	}
	return row
}

// rows has one row for each summary and each line.
func (d Document) rows() iter.Seq[[]string] {
	summary, width := d.T("form.summary"), len(d.columns())
	return func(yield func([]string) bool) {
		for r := range d.Reports {
			row := func(section string, l Line) []string {
				minutes, links := "", make([]string, len(l.Links))
				if l.Minutes > 0 {
					minutes = strconv.Itoa(l.Minutes)
				}
				for i, link := range l.Links {
					address, _ := webAddress(link)
					links[i] = strings.TrimSpace(link.Label + " " + address)
				}
				return []string{
					r.Person, r.Name, r.Days.String(), section, l.dated(), minutes,
					strings.Join(l.Tags, ", "), strings.Join(links, "\n"), clock(r.In), clock(r.Out),
				}[:width]
			}
			var whole Line
			whole.Text = r.Summary
			if r.Summary != "" && !yield(row(summary, whole)) {
				return
			}
			for _, section := range r.Sections {
				for _, line := range section.Lines {
					if !yield(row(section.Title, line)) {
						return
					}
				}
			}
		}
	}
}

func (d Document) csv(w *bufio.Writer) error {
	_, _ = w.WriteString("\uFEFF") // without it, Excel reads the system's own encoding
	table := csv.NewWriter(w)
	table.UseCRLF = true
	if err := table.Write(d.headings()); err != nil {
		return err
	}
	for row := range d.rows() {
		for i, cell := range row {
			row[i] = visible(cell)
			if first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(cell, unicode.IsSpace)); strings.ContainsRune("=+-@＝＋－＠", first) {
				row[i] = "'" + row[i] // a spreadsheet would run it as a formula
			}
		}
		if err := table.Write(row); err != nil {
			return err
		}
	}
	table.Flush()
	return table.Error()
}

func (d Document) xlsx(w *bufio.Writer) error {
	book := excelize.NewFile()
	defer book.Close()
	sheet, err := d.addSheet(book, 1)
	if err != nil {
		return err
	}
	// The text format keeps "=" text even once someone has edited the cell.
	text, err := book.NewStyle(&excelize.Style{NumFmt: 49, Alignment: &excelize.Alignment{Vertical: "top", WrapText: true}})
	if err != nil {
		return err
	}
	sheets, number := 1, 1
	for row := range d.rows() {
		number++
		if number > excelize.TotalRows {
			if err := sheet.Flush(); err != nil {
				return err
			}
			sheets, number = sheets+1, 2
			if sheet, err = d.addSheet(book, sheets); err != nil {
				return err
			}
		}
		values := cells(row, text)
		if minutes, err := strconv.Atoi(row[minutesColumn]); err == nil {
			values[minutesColumn] = minutes
		}
		if err := sheet.SetRow("A"+strconv.Itoa(number), values); err != nil {
			return err
		}
	}
	if err := sheet.Flush(); err != nil {
		return err
	}
	return book.Write(w)
}

func (d Document) addSheet(book *excelize.File, number int) (*excelize.StreamWriter, error) {
	name := "Sheet" + strconv.Itoa(number)
	if _, err := book.NewSheet(name); err != nil {
		return nil, err
	}
	bold, err := book.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	if err != nil {
		return nil, err
	}
	sheet, err := book.NewStreamWriter(name)
	if err != nil {
		return nil, err
	}
	for i, c := range d.columns() {
		if err := sheet.SetColWidth(i+1, i+1, c.width); err != nil {
			return nil, err
		}
	}
	if err := sheet.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}); err != nil {
		return nil, err
	}
	return sheet, sheet.SetRow("A1", cells(d.headings(), bold))
}

func cells(row []string, style int) []any {
	values := make([]any, len(row))
	for i, text := range row {
		if text != "" {
			values[i] = excelize.Cell{StyleID: style, Value: text}
		}
	}
	return values
}
