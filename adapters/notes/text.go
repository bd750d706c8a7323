package notes

import (
	"regexp"
	"strings"
	"sync"

	"daybook/bot/textutil"
)

// Lengths in characters.
const maxTitle, maxOpening, maxItem, maxLine = 200, 300, 500, 20_000

// normalize is text without its case, width or extra spaces.
func normalize(text string) string { return collapseSpaces(textutil.Fold(text)) }

func collapseSpaces(text string) string { return strings.Join(strings.Fields(text), " ") }

var markup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\[\[(?:[^\]|]*\|)?([^\]]*)\]\]|!?\[([^\]]*)\]\((?:mailto:([^)]*)|[^)]*)\)|\*\*|__|` + "`")
})

// plain drops emphasis and the targets of links, except an address.
func plain(text string) string {
	if strings.ContainsAny(text, "[*_`") {
		text = markup().ReplaceAllStringFunc(text, func(found string) string {
			m := markup().FindStringSubmatch(found)
			if m[3] != "" {
				return m[2] + " <" + m[3] + ">"
			}
			return m[1] + m[2]
		})
	}
	return collapseSpaces(text)
}

type kind int

const (
	prose kind = iota
	blank
	heading
	bullet
	unchecked
	checked
	cancelled
)

// A line is a line of Markdown, without its markers.
type line struct {
	kind  kind
	level int // of a heading
	text  string
}

var marker = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(#{1,6})(?:\s+|([^\x00-\x7f]))|(?:[-*+•]|\d+[.)])\s+(\[[ 　xX-]?\](?:\s|$)|(?:TODO|DONE|CANCELL?ED)\s)?|\d+、|(\[[ xX]\](?:\s|$)))`)
})

// lines splits text, leaving out code blocks, comments and what the app wrote.
func lines(text string) (all []line) {
	closer := ""
	for raw := range strings.Lines(text) {
		raw = strings.TrimSpace(strings.TrimLeft(raw, "> \t"))
		last := len(all) - 1
		switch {
		case closer != "":
			if strings.Contains(raw, closer) {
				closer = ""
			}
		case strings.HasPrefix(raw, "```"), strings.HasPrefix(raw, "~~~"):
			if !strings.Contains(strings.TrimLeft(raw, "`~"), raw[:3]) {
				closer = raw[:3]
			}
		case strings.HasPrefix(raw, "<!--"):
			if !strings.Contains(raw, "-->") {
				closer = "-->"
			}
		case strings.HasPrefix(raw, "%%"), strings.HasPrefix(raw, "<%"): // Obsidian's comments, Templater's code
			if end := strings.Replace(raw[:2], "<%", "%>", 1); !strings.Contains(raw[2:], end) {
				closer = end
			}
		case isAppText(raw):
		case strings.HasPrefix(raw, "===") && last >= 0 && all[last].kind == prose:
			all[last].kind, all[last].level = heading, 1
		case strings.Trim(raw, "-=*|: ") == "":
			all = append(all, line{kind: blank})
		default:
			all = append(all, readLine(raw))
		}
	}
	return all
}

func readLine(raw string) line {
	raw = textutil.Clip(raw, maxLine)
	m := marker().FindStringSubmatch(raw)
	if m == nil {
		if cells, ok := strings.CutPrefix(raw, "|"); ok { // a table's row may be a label and its value
			raw = strings.Replace(strings.TrimSuffix(cells, "|"), "|", ":", 1)
		}
		return line{text: plain(raw)}
	}
	l := line{kind: bullet, text: plain(m[2] + raw[len(m[0]):])}
	switch box := strings.TrimSpace(m[3] + m[4]); {
	case m[1] != "":
		l.kind, l.level = heading, len(m[1])
	case box == "[x]", box == "[X]", box == "DONE":
		l.kind = checked
	case box == "[-]", strings.HasPrefix(box, "CANCEL"):
		l.kind = cancelled
	case box != "":
		l.kind = unchecked
	}
	return l
}
