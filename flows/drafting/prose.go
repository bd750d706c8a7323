package drafting

import (
	"context"
	"slices"
	"strings"

	"daybook/bot/textutil"
	"daybook/bot/work"
)

var (
	proseHeading = textutil.Pattern(`(?i)^(?:(done|completed|today|(?:今[日天]|本周)?已?完成(?:工作|事项)?|今日工作)|(plans?|next(?: steps)?|tomorrow|(?:明[日天]|下周)?计划)|(blockers?|阻塞|风险|问题)|(summary|总结|摘要)) *(?:[:：] *|$)`)
	sentenceEnd  = textutil.Pattern(`\. +|。`)
)

// proseLines cuts prose into sentences under their headings.
func proseLines(prose string) (all []proposal) {
	section := work.Done
	for line := range strings.Lines(prose) {
		line = bullet().ReplaceAllString(strings.ReplaceAll(textutil.OneLine(line), "**", ""), "")
		if m := proseHeading().FindStringSubmatch(line); m != nil {
			line = line[len(m[0]):]
			section = append(sections(), "summary")[slices.IndexFunc(m[1:], func(word string) bool { return word != "" })]
		}
		for _, sentence := range sentenceEnd().Split(strings.TrimSuffix(line, "."), -1) {
			if p := (proposal{Text: sentence}).tidied(section); !nothing().MatchString(p.Text) {
				all = append(all, p)
			}
		}
	}
	return all
}

// fromProse guesses which entry each sentence is about. Since that is a guess, only verified lines stand.
func (s *session) fromProse(ctx context.Context, sentences []proposal) writing {
	var tied []proposal
	taken := map[string]bool{}
	for _, p := range sentences {
		if len(p.Refs) == 0 {
			p.Refs = s.nearest(p)
		}
		if len(p.Refs) > 0 && !taken[p.Refs[0]] {
			tied, taken[p.Refs[0]] = append(tied, p), true
		}
	}
	a := s.judge(tied)
	s.verify(ctx, s.page, &a)
	if a.unchecked || len(a.lines) == 0 {
		return writing{}
	}
	a.mode = work.ModeText
	return a.writing
}

func (s *session) nearest(p proposal) (refs []string) {
	about, most := textutil.Topics(p.Text), 0
	for _, e := range s.entries {
		if shared := about.Count(textutil.Topics(e.Text)); shared > most && e.Section == p.section {
			refs, most = []string{e.Handle}, shared
		}
	}
	return refs
}
