package git

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Limits on what is kept of a commit, in characters.
const (
	maxTitle  = 300
	maxDetail = 1500
	maxName   = 254
)

const maxCoauthors, maxTickets = 100, 10

// message is what a commit's message tells.
type message struct {
	title, detail string
	// baseSubject is the subject without the request number that a forge adds to its copy of a commit.
	// Evidence IDs are made from it, so it must not change between releases.
	baseSubject string
	coauthors   []signature
	trailers    []string // the keys, in lower case
	tickets     []string
	request     request // the one that it squashes or merges
}

// patterns are compiled on first use, to keep start-up quick.
var patterns = sync.OnceValue(func() (p struct{ trailer, anyTrailer, boilerplate, tapdItem, tapdNoise, byline *regexp.Regexp }) {
	p.trailer = regexp.MustCompile(`(?i)^(?:[a-z-]+-(?:by|to|on|with|id)\s*[:：]|cc:)`)
	p.anyTrailer = regexp.MustCompile(`^[A-Za-z]+(?:-[A-Z][A-Za-z]*)+: `)
	p.boilerplate = regexp.MustCompile(`(?i)^(?:\(cherry picked from commit |see merge request |-{5,}$|\W*generated with \[|# conflicts:|#\t|<!--.*-->$)`)
	p.tapdItem = regexp.MustCompile(`--(?:story|bug|task)=(\d{4,19})\b`)
	p.tapdNoise = regexp.MustCompile(`--(?:story|bug|task)=\d+|--user=[^\s【]*|https?://(?:www\.)?tapd\.[a-z.]+/[!-~]*`)
	p.byline = regexp.MustCompile(`(?i)-{2,}author[:：][^\s-]+\s*-{2,}date[:：][\d-]*\d\s*(?:-{2,}for[:：])?`) // --author:mei--date:20260310--for:Title
	return p
})

func parseMessage(text string) message {
	text = strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
	subject, body, _ := strings.Cut(text, "\n")
	m := message{baseSubject: withoutNumber(oneLine(subject, maxTitle))}
	subject = patterns().byline.ReplaceAllString(m.cutTickets(subject), "")
	prose := m.readBody(body)
	m.title, m.detail = oneLine(subject, maxTitle), oneLine(strings.Join(prose, " "), maxDetail)
	if m.title == "" && len(m.tickets) > 0 {
		m.title = cmp.Or(oneLine(m.detail, maxTitle), m.tickets[0])
	}
	m.request = parseRequest(m.title, prose, body)
	return m
}

// readBody records the trailers, and returns the first of the lines that a person wrote.
func (m *message) readBody(body string) (prose []string) {
	// Any key such as "Build-Number" makes a trailer, but only in the last paragraph, as in git.
	lastParagraph := strings.LastIndex(body, "\n\n")
	offset, kept := 0, 0
	for line := range strings.Lines(body) {
		offset += len(line)
		line = strings.TrimSpace(line)
		switch p := patterns(); {
		case line == "" || p.boilerplate.MatchString(line):
		case p.trailer.MatchString(line),
			offset > lastParagraph+1 && p.anyTrailer.MatchString(line) && !strings.HasPrefix(line, "BREAKING-CHANGE"):
			m.addTrailer(line)
		case kept < 4*maxDetail:
			prose = append(prose, m.cutTickets(line))
			kept += len(line)
		}
	}
	return prose
}

func (m *message) addTrailer(line string) {
	key, value, _ := strings.Cut(strings.Replace(line, "：", ":", 1), ":")
	key = strings.ToLower(oneLine(key, maxName))
	if len(m.trailers) < maxCoauthors && !slices.Contains(m.trailers, key) {
		m.trailers = append(m.trailers, key)
	}
	if key != "co-authored-by" || len(m.coauthors) == maxCoauthors {
		return
	}
	if s, _, ok := cutSignature(value); ok && s.email != "" && !slices.Contains(m.coauthors, s) {
		m.coauthors = append(m.coauthors, s)
	}
}

// cutTickets records the items that TAPD's "--story=1012345 --user=mei Title URL" names, and returns the title.
func (m *message) cutTickets(line string) string {
	items := patterns().tapdItem.FindAllStringSubmatch(line, maxTickets)
	if items == nil {
		return line
	}
	for _, item := range items {
		if key := "TAPD-" + item[1]; len(m.tickets) < maxTickets && !slices.Contains(m.tickets, key) {
			m.tickets = append(m.tickets, key)
		}
	}
	return patterns().tapdNoise.ReplaceAllString(line, " ")
}

// oneLine makes text valid UTF-8 with single spaces and no control characters. Past the limit it
// is cut, between words if it can be, since half a secret would no longer be known for one.
func oneLine(text string, limit int) string {
	var kept []rune
	for _, r := range text {
		switch {
		case unicode.IsSpace(r):
			if len(kept) > 0 && kept[len(kept)-1] != ' ' {
				kept = append(kept, ' ')
			}
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\uFEFF':
		case len(kept) >= limit:
			cut := string(kept[:limit-1])
			if whole := strings.TrimRightFunc(cut, func(r rune) bool { return r > ' ' && r <= '~' }); whole != "" {
				cut = whole
			}
			return strings.TrimSpace(cut) + "…"
		default:
			kept = append(kept, r)
		}
	}
	return strings.TrimSpace(string(kept))
}
