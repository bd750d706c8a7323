package export

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"time"
	"unicode"
	"unicode/utf8"

	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
)

type jsonReport struct {
	Person   string                      `json:"person"`
	Name     string                      `json:"name"`
	Day      string                      `json:"day"`
	In       time.Time                   `json:"check_in,omitzero"`
	Out      time.Time                   `json:"check_out,omitzero"`
	Summary  string                      `json:"summary"`
	Done     []jsonLine                  `json:"done"`
	Plan     []jsonLine                  `json:"plan"`
	Blockers []jsonLine                  `json:"blockers"`
	Sections map[work.Section][]jsonLine `json:"sections,omitempty"` // a team's own
}

type jsonLine struct {
	Text     string       `json:"text"`
	Evidence []string     `json:"evidence"`
	Tags     []string     `json:"tags"`
	Minutes  int          `json:"minutes"`
	Day      workday.Date `json:"day,omitempty"`
	Links    []chat.Link  `json:"links"`
	Project  string       `json:"project,omitempty"`
}

func (d Document) json(w *bufio.Writer) error {
	var one bytes.Buffer
	encoder := json.NewEncoder(&one)
	encoder.SetEscapeHTML(false)
	_, _ = w.WriteString("[") // a failure comes back with the next write
	before, end := "\n", "]\n"
	for report := range d.Reports {
		one.Reset()
		one.WriteString(before)
		if err := encoder.Encode(jsonOf(report)); err != nil {
			return err
		}
		if _, err := w.Write(escapeControls(one.Bytes()[:one.Len()-1])); err != nil {
			return err
		}
		before, end = ",\n", "\n]\n"
	}
	_, err := w.WriteString(end)
	return err
}

// escapeControls escapes the control characters that JSON allows in a string, and a terminal may obey.
func escapeControls(encoded []byte) []byte {
	isRaw := func(r rune) bool { return r > ' ' && unicode.IsControl(r) }
	var escaped []byte
	for at := bytes.IndexFunc(encoded, isRaw); at >= 0; at = bytes.IndexFunc(encoded, isRaw) {
		r, size := utf8.DecodeRune(encoded[at:])
		escaped = fmt.Appendf(escaped, `%s\u%04x`, encoded[:at], r)
		encoded = encoded[at+size:]
	}
	return append(escaped, encoded...)
}

func jsonOf(r Report) jsonReport {
	sections := map[work.Section][]jsonLine{}
	for _, section := range r.Sections {
		for _, l := range section.Lines {
			sections[section.Name] = append(sections[section.Name], jsonLine{l.Text, listed(l.Evidence), listed(l.Tags), l.Minutes, l.Day, listed(l.Links), l.Project})
		}
	}
	take := func(name work.Section) []jsonLine {
		defer delete(sections, name)
		return listed(sections[name])
	}
	return jsonReport{r.Person, r.Name, r.Days.String(), r.In, r.Out, r.Summary, take(work.Done), take(work.Plan), take(work.Blockers), sections}
}

func listed[T any](list []T) []T { return append([]T{}, list...) }
