package drafting

import (
	"slices"
	"strings"

	"daybook/bot/mask"
	"daybook/bot/work"
	"daybook/flows/drafting/terms"
)

// answer is the reply format.
type answer struct {
	Summary  string     `json:"summary"`
	Done     []proposal `json:"done"`
	Plan     []proposal `json:"plan"`
	Blockers []proposal `json:"blockers"`
}

// proposal is a line that has not been checked.
type proposal struct {
	Text    string   `json:"text"`
	Refs    []string `json:"refs"`
	Tags    []string `json:"tags"`
	section work.Section
}

func sections() []work.Section { return []work.Section{work.Done, work.Plan, work.Blockers} }

var (
	handleInRefs = terms.Pattern(`(?i)[a-z]*\d+`)
	handleInText = terms.Pattern(`(?i) ?[\[(（【](e\d+[,，、 ]*)+[\])）】]`)
	bullet       = terms.Pattern(`^([-*•·] +|#+ |\d{1,2}(\. |\) |、))+`)
	heading      = terms.Pattern(`(?i)^(?:(done|completed|today|(?:今[日天]|本周)?已?完成(?:工作|事项)?|今日工作)|(plans?|next(?: steps)?|tomorrow|(?:明[日天]|下周)?计划)|(blockers?|阻塞|风险|问题)|(summary|总结|摘要)) *(?:[:：] *|$)`)
	sentenceEnd  = terms.Pattern(`\. +|。`)
	nothing      = terms.Pattern(`(?i)^(none|n/a|nothing|no (blockers?|plans?)|暂?无|没有|-)?[.。]?$`)
)

// proposals lists the answer's lines, tidied. "None" is no line.
func (a answer) proposals() (all []proposal) {
	for i, lines := range [][]proposal{a.Done, a.Plan, a.Blockers} {
		for _, p := range lines {
			if p = p.tidied(sections()[i]); !nothing().MatchString(p.Text) {
				all = append(all, p)
			}
		}
	}
	return all
}

// tidied reads handles however they are written: "e1, e2", "[E1]", 1, or in the text.
func (p proposal) tidied(section work.Section) proposal {
	written := strings.Join(slices.Concat(p.Refs, handleInText().FindAllString(p.Text, -1)), " ")
	p.Text, p.Refs, p.section = tidy(p.Text), nil, section
	for _, ref := range handleInRefs().FindAllString(strings.ToLower(written), -1) {
		if ref = "e" + strings.TrimPrefix(ref, "e"); !slices.Contains(p.Refs, ref) {
			p.Refs = append(p.Refs, ref)
		}
	}
	return p
}

func tidy(text string) string {
	text = strings.NewReplacer("**", "", "`", "").Replace(handleInText().ReplaceAllString(text, ""))
	text, _ = mask.Text(bullet().ReplaceAllString(terms.OneLine(text), ""))
	return text
}

// proseLines cuts prose into sentences under their headings.
func proseLines(prose string) (all []proposal) {
	section := work.Done
	for line := range strings.Lines(prose) {
		line = bullet().ReplaceAllString(strings.ReplaceAll(terms.OneLine(line), "**", ""), "")
		if m := heading().FindStringSubmatch(line); m != nil {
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
