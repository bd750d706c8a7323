package outline

import (
	"cmp"
	"slices"
	"strings"

	"daybook/bot/work"
	"daybook/flows/drafting/terms"
	"daybook/flows/words"
)

// Summary names the main work of these lines and nothing else. It is empty where it could only repeat one.
func Summary(lang work.Language, lines []work.Line) string {
	const mostNamed = 3
	o := Outline{loc: words.In(lang)}
	done := filter(lines, func(line work.Line) bool { return line.Section == work.Done && strings.TrimSpace(line.Text) != "" })
	if len(done) == 0 || len(done) == 1 && (done[0].Origin == work.ByPerson || len(splitOutside(done[0].Text, "; ", "；")) < mostClauses) {
		return ""
	}
	var main []statement
	var topics, others []string
	for _, line := range done {
		s, ok := o.mainStatement(line)
		if ok {
			main = append(main, s)
		}
		if topics = append(topics, topicOf(o.loc, line)); ok || isListed(line) {
			others = append(others, topics[len(topics)-1])
		}
	}
	slices.SortStableFunc(main, func(a, b statement) int { return a.chore - b.chore })
	topics, others = latestOfEach(distinct(topics), strings.ToLower), latestOfEach(distinct(others), strings.ToLower)

	var summary string
	switch {
	case len(main) > 0 && (len(done) <= 2*mostLines || len(topics) < 2): // one statement cannot stand for a long report
		own := strings.Split(strings.ToLower(main[0].label+"/"+topicOf(o.loc, main[0].line)), "/")
		summary = o.lead(main, filter(others, func(topic string) bool { return !slices.Contains(own, strings.ToLower(topic)) }))
	case len(topics) > 0:
		summary = o.say("summary.topics", o.loc.List(topics[:min(len(topics), mostNamed)]))
	default:
		return ""
	}
	if slices.ContainsFunc(lines, func(line work.Line) bool { return line.Section == work.Blockers }) {
		summary = o.say("summary.blocked", summary)
	}
	return spaced(summary)
}

// statement is one thing that a line says, less its remarks.
type statement struct {
	line        work.Line
	label, text string
	chore       int
}

// mainStatement finds the first thing that a line says which could lead a summary.
func (o *Outline) mainStatement(line work.Line) (statement, bool) {
	const longest = 120
	text, _, _ := strings.Cut(strings.TrimSpace(line.Text), "\n")
	if text, _ = withoutMore(terms.OneLine(text)); isListed(line) {
		first, _, quoted := strings.Cut(text, "”")
		return statement{line: line, text: first + "”", chore: 1}, quoted && len(first) <= longest && listed("documents reviews", line.Tags[0])
	}
	var label string
	for _, clause := range splitOutside(o.withoutAlso(text), "; ", "；", "。") {
		s := parseSubject(clause)
		if line.Origin == work.ByCode {
			own, rest := Label(remarkAtEnd().ReplaceAllString(clause, ""))
			label, clause = cmp.Or(own, label), rest
			s = parseSubject(o.labelled(label, clause))
		}
		if clause = strings.TrimRight(clause, ".!！"); !o.isUpkeep(clause, s) {
			if len(clause) > longest { // its first part is better than an ellipsis
				clause = splitOutside(clause, ", ", "，")[0]
			}
			chore := s.chore()
			if supporting().MatchString(clause) {
				chore = 1
			}
			return statement{line, label, terms.Clip(clause, longest), chore}, true
		}
	}
	return statement{}, false
}

var (
	undone     = terms.Pattern(`^(?i)(revert|tried and reverted|roll(ed)? back|回滚|撤销|回退|尝试“)`)
	supporting = terms.Pattern(`^(?i)((add|fix|updat)\w* (\S+ ){0,3}(tests?|changelog)\b|prepare release|准备发布|(补充|增加|修复)单测)`)
)

// isUpkeep reports whether a clause tells of a revert, a dependency update or small fixes.
func (o *Outline) isUpkeep(clause string, s subject) bool {
	if _, bump := s.bump(); bump || s.minor && !s.wip || s.revert || undone().MatchString(s.text) {
		return true
	}
	return slices.ContainsFunc([]string{"feedback", "changes", "touch_ups"}, func(kind string) bool {
		before, after, _ := strings.Cut(o.say("upkeep."+kind+"_on", "\x00"), "\x00")
		return clause == o.upkeepClause(kind, "") || strings.HasPrefix(strings.ToLower(clause), before) && strings.HasSuffix(clause, after)
	})
}

// lead makes a sentence of the first statement and a couple of other topics, or else of the first notes.
func (o *Outline) lead(main []statement, topics []string) string {
	const mostOthers = 2
	first := main[0]
	verb, _, _ := strings.Cut(first.text, " ")
	text := o.labelled(first.label, first.text)
	switch {
	case first.line.Origin == work.ByPerson && len(topics) == 0 && len(main) > 1:
		text += o.say("semicolon", "") + midSentence(o.labelled(main[1].label, main[1].text))
	case first.line.Origin != work.ByCode || isListed(first.line) || strings.Contains(first.text, "“") || strings.HasSuffix(verb, "ed"):
		// It is a sentence already. A commit's title is not, and is quoted.
	case first.label != "":
		text = o.loc.T("drafting.summary.work_in", words.Arg("Text", midSentence(first.text)), words.Arg("Label", first.label))
	default:
		text = o.say("summary.work", midSentence(first.text))
	}
	if len(topics) == 0 {
		return o.say("summary.alone", capitalised(text))
	}
	return o.loc.T("drafting.summary.plus", words.Arg("Main", capitalised(text)), words.Arg("Others", o.loc.List(topics[:min(len(topics), mostOthers)])))
}

// topicOf names what a line is about. Tags may outlive an edit, so a person's line speaks only through its text.
func topicOf(loc words.Localizer, line work.Line) string {
	if isListed(line) {
		return loc.T("drafting.topic." + line.Tags[0])
	}
	if line.Origin == work.ByPerson {
		return ""
	}
	if label, _ := Label(line.Text); label != "" && len(line.Tags) <= 1 && !strings.HasPrefix(line.Text, loc.T("drafting.also", words.Arg("Text", ""))) {
		top, _, _ := strings.Cut(label, "/")
		return top
	}
	if len(line.Tags) == 1 && !strings.HasPrefix(line.Tags[0], ".") {
		return line.Tags[0]
	}
	return ""
}

func isListed(line work.Line) bool {
	return line.Origin != work.ByPerson && len(line.Tags) > 0 && !slices.ContainsFunc(line.Tags, func(tag string) bool { return !genre(tag).listed() })
}
