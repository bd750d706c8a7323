package git

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Limits on what is kept of a commit, in characters.
const (
	maxTitle  = 300
	maxDetail = 600
	maxName   = 254
)

const maxCoauthors = 100

// message is what a commit's message tells.
type message struct {
	title, detail string
	coauthors     []signature
	request       string // the number of the request that it squashes or merges
	branch        string // the branch that it merges
}

// patterns are compiled on first use, to keep start-up quick.
var patterns = sync.OnceValue(func() (p struct {
	trailer, suffix   *regexp.Regexp
	request, branches []*regexp.Regexp
}) {
	p.trailer = regexp.MustCompile(`(?i)^(?:[a-z-]+-(?:by|to|on|with|id)\s*[:：]|cc:|\(cherry picked from commit |see merge request |-{5,}$)`)
	p.suffix = regexp.MustCompile(`\s*\((?:pull request )?[#!](\d{1,9})\)$`)
	p.request = []*regexp.Regexp{
		regexp.MustCompile(`^(?:Merge pull request #|Pull request #|Merged PR |!)(\d{1,9})\b`), // GitHub, Bitbucket, Azure, Gitee
		regexp.MustCompile(`^Merge pull request '.*' \(#(\d{1,9})\) from `),                    // Gitea
		regexp.MustCompile(`(?m)^See merge request \S*!(\d{1,9})\b`),                           // GitLab
	}
	p.branches = []*regexp.Regexp{
		regexp.MustCompile(`^Merge pull request #\d+ from [^/\s]+/(\S+)`),
		regexp.MustCompile(`^Merge pull request .* from (\S+) (?:in)?to \S`),
		regexp.MustCompile(`^Merge branch '([^'\s]+)'`),
		regexp.MustCompile(`^Merge remote-tracking branch '(?:refs/remotes/)?[^/']+/([^'\s]+)'`),
		regexp.MustCompile(`^Merged in (\S+) \(pull request`),
	}
	return p
})

func parseMessage(text string) message {
	text = strings.TrimSpace(text)
	subject, body, _ := strings.Cut(text, "\n")
	m := message{title: oneLine(subject, maxTitle), branch: firstMatch(patterns().branches, text)}
	if m.request = firstMatch(patterns().request, text); m.request == "" {
		m.request = firstMatch([]*regexp.Regexp{patterns().suffix}, m.title)
	}
	var detail strings.Builder
	for line := range strings.Lines(body) {
		line = strings.TrimSpace(line)
		if !patterns().trailer.MatchString(line) {
			if detail.Len() < 4*maxDetail {
				detail.WriteString(line + " ")
			}
			continue
		}
		key, value, _ := strings.Cut(strings.Replace(line, "：", ":", 1), ":")
		if !strings.EqualFold(strings.TrimSpace(key), "co-authored-by") || len(m.coauthors) == maxCoauthors {
			continue
		}
		if s, _, ok := cutSignature(value); ok && s.email != "" && !slices.Contains(m.coauthors, s) {
			m.coauthors = append(m.coauthors, s)
		}
	}
	m.detail = oneLine(detail.String(), maxDetail)
	return m
}

// gist is the title without the request number that a forge adds to its copy of a commit.
func (m message) gist() string { return patterns().suffix.ReplaceAllString(m.title, "") }

func firstMatch(forms []*regexp.Regexp, text string) string {
	for _, form := range forms {
		if match := form.FindStringSubmatch(text); match != nil {
			return oneLine(match[1], maxName)
		}
	}
	return ""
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
