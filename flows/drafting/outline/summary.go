package outline

import (
	"slices"
	"strings"

	"daybook/bot/work"
	"daybook/flows/drafting/terms"
	"daybook/flows/words"
)

// Summary sums up these lines and nothing else. It is empty where it could only repeat them.
func Summary(lang work.Language, lines []work.Line) string {
	const mostNamed = 3
	voice := words.In(lang)
	done := filter(lines, func(line work.Line) bool { return line.Section == work.Done && strings.TrimSpace(line.Text) != "" })
	if len(done) < 2 {
		return ""
	}
	var topics []string
	for _, line := range done {
		topics = append(topics, topicOf(voice, line))
	}
	lead := ""
	if !isListed(done[0]) && len(done) <= mostLines { // one statement cannot stand for a long report
		own := topics[0]
		lead, topics = headline(done[0].Text), filter(topics[1:], func(topic string) bool { return topic == "" || !strings.EqualFold(topic, own) })
	}
	partial := slices.Contains(topics, "")
	topics = latestOfEach(distinct(topics), strings.ToLower)
	partial, topics = partial || len(topics) > mostNamed, topics[:min(len(topics), mostNamed)]

	id := "topics"
	switch {
	case lead != "" && len(topics) > 0:
		id = "lead_and_topics"
	case lead != "":
		id = "lead"
	case len(topics) == 0:
		return ""
	}
	list := voice.List(topics)
	if partial {
		list = voice.Say("drafting.summary.some", words.Fill{Text: strings.Join(topics, voice.Say("list.comma"))})
	}
	summary := voice.Say("drafting.summary."+id, words.Fill{Name: lead, Text: list})
	if slices.ContainsFunc(lines, func(line work.Line) bool { return line.Section == work.Blockers }) {
		summary = voice.Say("drafting.summary.blocked", words.Fill{Text: summary})
	}
	return spaced(summary)
}

// topicOf names what a line is about. Tags may outlive an edit, so a person's line speaks only through its text.
func topicOf(voice words.Voice, line work.Line) string {
	if isListed(line) {
		return voice.Say("drafting.topic." + line.Tags[0])
	}
	if line.Origin == work.ByPerson {
		return ""
	}
	if label, _ := Label(line.Text); label != "" && len(line.Tags) <= 1 && !strings.HasPrefix(line.Text, voice.Say("drafting.also")) {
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

// headline is a line's first statement, less its remarks.
func headline(text string) string {
	const longest = 120
	text, _, _ = strings.Cut(strings.TrimSpace(text), "\n")
	for _, end := range []string{"; ", "；", "。", " (", "（"} {
		if head, _, _ := strings.Cut(text, end); head != "" && strings.Count(head, "“") == strings.Count(head, "”") {
			text = head
		}
	}
	return capitalised(terms.Clip(strings.TrimRight(terms.OneLine(text), ".!！"), longest))
}

// spaced sets Latin words apart from the Chinese around them.
func spaced(text string) string {
	var out strings.Builder
	var before rune
	for _, r := range text {
		if isLatin(r) && terms.HasHan(string(before)) || isLatin(before) && terms.HasHan(string(r)) {
			out.WriteByte(' ')
		}
		out.WriteRune(r)
		before = r
	}
	return out.String()
}

func isLatin(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }
