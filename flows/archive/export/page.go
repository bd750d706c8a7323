package export

import (
	"bufio"
	"fmt"
	"html"
	"strings"

	"daybook/flows/words"
)

// markup is how a format that people read spells each part of a page. Each pattern takes escaped text.
type markup struct {
	escape, address                      func(string) string
	report, paragraph, list, item, close string
	link                                 string // the label, then the address
}

func (m markup) text(text string) string { return visible(m.escape(text)) }

func (d Document) markdown(w *bufio.Writer) error {
	fmt.Fprintf(w, "# %s\n", visible(escapeMarkdown(d.Title)))
	return d.page(w, markup{
		escape: escapeMarkdown, address: strings.NewReplacer("(", "%28", ")", "%29", " ", "%20", "<", "%3C", ">", "%3E", `\`, "%5C").Replace,
		report: "\n## %s\n", paragraph: "\n%s\n", list: "\n### %s\n\n", item: "- %s\n", link: "[%s](%s)",
	})
}

const htmlHead = `<!doctype html>
<html lang="%s">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%[2]s</title>
<style>
:root { color-scheme: light dark }
body { font: 16px/1.6 system-ui, sans-serif; max-width: 46rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h2 { font-size: 1.15rem; margin: 2rem 0 .5rem; padding-top: 1rem; border-top: 1px solid #8886 }
h3 { font-size: .95rem; margin: .8rem 0 0 }
p, ul { margin: .3rem 0 }
p, li { white-space: pre-wrap }
</style>
<h1>%[2]s</h1>
`

func (d Document) html(w *bufio.Writer) error {
	fmt.Fprintf(w, htmlHead, d.Language, visible(html.EscapeString(d.Title)))
	return d.page(w, markup{
		escape: html.EscapeString, address: html.EscapeString,
		report: "<h2>%s</h2>\n", paragraph: "<p>%s</p>\n", list: "<h3>%s</h3>\n<ul>\n", item: "<li>%s</li>\n", close: "</ul>\n",
		link: `<a href="%[2]s" rel="noreferrer">%[1]s</a>`,
	})
}

func (d Document) page(w *bufio.Writer, m markup) error {
	for r := range d.Reports {
		heading := r.Name + " · " + r.Days.String()
		if !r.In.IsZero() {
			heading += " · " + d.T("checkin.in", words.Arg("Time", clock(r.In)))
		}
		if !r.Out.IsZero() {
			heading += " · " + d.T("checkin.out", words.Arg("Time", clock(r.Out)))
		}
		if _, err := fmt.Fprintf(w, m.report, m.text(heading)); err != nil {
			return err
		}
		if r.Summary != "" {
			fmt.Fprintf(w, m.paragraph, m.text(r.Summary))
		}
		for _, section := range r.Sections {
			fmt.Fprintf(w, m.list, m.text(section.Title))
			for _, line := range section.Lines {
				fmt.Fprintf(w, m.item, d.item(line, m))
			}
			fmt.Fprint(w, m.close)
		}
	}
	return nil
}

func (d Document) item(line Line, m markup) string {
	text := line.dated()
	if line.Project != "" {
		text = line.Project + " · " + text
	}
	parts := []string{m.text(text)}
	if line.Minutes > 0 {
		parts = append(parts, d.Minutes(line.Minutes))
	}
	for _, tag := range line.Tags {
		if !strings.Contains(line.Text, "#"+tag) {
			parts = append(parts, m.text("#"+tag))
		}
	}
	for _, link := range line.Links {
		label := m.text(link.Label)
		if address, safe := webAddress(link); safe {
			label = fmt.Sprintf(m.link, label, visible(m.address(address)))
		}
		parts = append(parts, label)
	}
	return strings.Join(parts, " · ")
}

// dated is the line's text, after its date if the work is from an earlier day off.
func (l Line) dated() string { return strings.TrimSpace(string(l.Day) + " " + l.Text) }

// escapeMarkdown gives one line in which nothing is markup.
func escapeMarkdown(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	start := len(text) - len(strings.TrimLeft(text, "0123456789")) // where a list's or a rule's mark would be
	var escaped strings.Builder
	for i, r := range text {
		mark := i == start && (strings.ContainsRune(".)", r) || i == 0 && strings.ContainsRune("-+=", r))
		if mark || strings.ContainsRune("\\`*_[]<>&#|~$", r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}
