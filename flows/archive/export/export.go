// Package export writes confirmed reports as files, one report at a time.
// Whatever people wrote stays text in every format.
package export

import (
	"bufio"
	"io"
	"iter"
	"net/url"
	"strings"
	"time"
	"unicode"

	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/words"
)

// Format is a kind of file, named by its extension.
type Format string

// The formats.
const (
	Markdown Format = "md"
	CSV      Format = "csv"
	XLSX     Format = "xlsx"
	HTML     Format = "html"
	JSON     Format = "json"
)

// ParseFormat reads a format's extension or its usual name.
func ParseFormat(name string) (Format, bool) {
	switch format := Format(strings.TrimPrefix(strings.ToLower(name), ".")); format {
	case Markdown, CSV, XLSX, HTML, JSON:
		return format, true
	case "markdown":
		return Markdown, true
	case "excel", "表格":
		return XLSX, true
	default:
		return "", false
	}
}

// Document is an export's content.
type Document struct {
	words.Localizer
	Title string
	// Times adds the columns for check-in times.
	Times   bool
	Reports iter.Seq[Report]
}

// Report is one report, holding only what the export's reader may see.
type Report struct {
	Person, Name string
	Days         workday.Days
	In, Out      time.Time // in the person's zone
	Summary      string
	Sections     []Section
}

// Section is a part of a report that has lines.
type Section struct {
	Name  work.Section
	Title string
	Lines []Line
}

// Line is a line with its evidence's links.
type Line struct {
	work.Line
	Links []chat.Link
}

// Write streams the document.
func (d Document) Write(w io.Writer, format Format) error {
	out := bufio.NewWriterSize(w, 1<<16)
	write := map[Format]func(*bufio.Writer) error{Markdown: d.markdown, CSV: d.csv, XLSX: d.xlsx, HTML: d.html, JSON: d.json}[format]
	if err := write(out); err != nil {
		return err
	}
	return out.Flush()
}

// webAddress is a link's address, if it is safe to follow.
func webAddress(link chat.Link) (string, bool) {
	address, err := url.Parse(link.URL)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" {
		return "", false
	}
	return address.String(), true
}

// visible replaces the control characters that a terminal would obey with their pictures, such as ␛.
func visible(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case !unicode.IsControl(r), r == '\n', r == '\t':
			return r
		case r == '\r':
			return -1
		case r < ' ':
			return '␀' + r
		default:
			return unicode.ReplacementChar
		}
	}, text)
}

func clock(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return workday.ClockOf(at).String()
}
