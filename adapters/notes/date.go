package notes

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"daybook/bot/workday"

	"golang.org/x/text/width"
)

const monthNames = `(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?`

// A dateFormat is one way to write a date. Its order names its groups; "x" is a day or a month.
type dateFormat struct {
	order   string
	pattern *regexp.Regexp
}

var dateFormats = sync.OnceValue(func() (all []dateFormat) {
	const year, number, nth = `((?:19|20)\d\d)`, `(\d\d?)`, `(\d\d?)(?:st|nd|rd|th)?`
	for _, s := range [][2]string{
		{"ymd", year + ` ?[-/._年] ?` + number + ` ?[-/._月] ?` + number + `(?: ?[日号])?`},
		{"ymd", year + `(\d\d)(\d\d)`},
		{"mdy", monthNames + `[-_ ]` + nth + `,?[-_ ]` + year},
		{"dmy", nth + `[-_ ](?:of )?` + monthNames + `,?[-_ ]` + year},
		{"xxy", number + `[-/._]` + number + `[-/._]` + year},
		{"md", number + ` ?月 ?` + number + ` ?[日号]`},
		{"md", `\b` + monthNames + `[-_ ]` + nth + `\b`},
		{"dm", nth + `[-_ ]` + monthNames + `\b`},
	} {
		all = append(all, dateFormat{s[0], regexp.MustCompile(`(?i)(?:^|\D)(` + s[1] + `)(?:\D|$)`)})
	}
	return all
})

// readDate finds a date in text, and gives the text on either side of it. A date without a year takes the one given, if any.
func readDate(text string, year int) (w when, before, after string) {
	narrow := width.Fold.String(text)
	if !strings.ContainsAny(narrow, "0123456789") {
		return w, text, ""
	}
	for _, s := range dateFormats() {
		at := s.pattern.FindStringSubmatchIndex(narrow)
		if at == nil {
			continue
		}
		part := func(i int) string { return narrow[at[2*i+4]:at[2*i+5]] }
		for _, order := range []string{strings.Replace(s.order, "xx", "md", 1), strings.Replace(s.order, "xx", "dm", 1)} {
			if date := assemble(order, part, year); date != "" && !slices.Contains(w.candidates, date) {
				w.candidates = append(w.candidates, date)
			}
		}
		if len(w.candidates) == 0 {
			continue
		}
		w.written = narrow[at[2]:at[3]]
		if len(w.candidates) == 1 && w.candidates[0][0] != '-' {
			w.date, w.candidates = workday.Date(w.candidates[0]), nil
		}
		runes, start := []rune(text), len([]rune(narrow[:at[2]]))
		return w, string(runes[:start]), string(runes[start+len([]rune(w.written)):])
	}
	return w, text, ""
}

// assemble gives the empty text for a day that does not exist.
func assemble(order string, part func(int) string, year int) string {
	value := map[rune]int{'y': year}
	for i, letter := range order {
		n, err := strconv.Atoi(part(i))
		if err != nil {
			month, _ := time.Parse("Jan", part(i)[:3])
			n = int(month.Month())
		}
		value[letter] = n
	}
	date := fmt.Sprintf("%04d-%02d-%02d", value['y'], value['m'], value['d'])
	if _, err := workday.ParseDate(date); err != nil {
		return ""
	}
	return strings.TrimPrefix(date, "0000")
}
