package drafting

import (
	"slices"
	"strings"

	"daybook/bot/mask"
	"daybook/bot/textutil"
	"daybook/bot/work"
)

// answer is the reply format.
type answer struct {
	Summary  string     `json:"summary"`
	Done     []proposal `json:"done"`
	Plan     []proposal `json:"plan"`
	Blockers []proposal `json:"blockers"`
	Skipped  []string   `json:"skipped"` // handles left out on purpose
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
	handleInRefs = textutil.Pattern(`(?i)[a-z]*\d+`)
	handleInText = textutil.Pattern(`(?i) ?[\[(（【](e\d+[,，、 ]*)+[\])）】]`)
	bullet       = textutil.Pattern(`^([-*•·] +|#+ |\d{1,2}(\. |\) |、))+`)
	nothing      = textutil.Pattern(`(?i)^(none|n/a|nothing|no (blockers?|plans?)|暂?无|没有|-)?[.。]?$`)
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

// tidied takes handles out of the text.
func (p proposal) tidied(section work.Section) proposal {
	p.Refs = handlesIn(slices.Concat(p.Refs, handleInText().FindAllString(p.Text, -1))...)
	p.Text, p.section = tidy(p.Text), section
	return p
}

// handlesIn reads handles however they are written: "e1, e2", "[E1]" or 1.
func handlesIn(texts ...string) (handles []string) {
	for _, ref := range handleInRefs().FindAllString(strings.ToLower(strings.Join(texts, " ")), -1) {
		if handle := "e" + strings.TrimPrefix(ref, "e"); !slices.Contains(handles, handle) {
			handles = append(handles, handle)
		}
	}
	return handles
}

func tidy(text string) string {
	text = strings.NewReplacer("**", "", "`", "").Replace(handleInText().ReplaceAllString(text, ""))
	text, _ = mask.Text(bullet().ReplaceAllString(textutil.OneLine(text), ""))
	return text
}
