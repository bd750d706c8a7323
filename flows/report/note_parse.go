package report

import (
	"cmp"
	"regexp"
	"strings"
	"unicode/utf8"

	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/flows/command"
	"daybook/flows/engine"
	"daybook/flows/phrase"
)

var (
	bullet = regexp.MustCompile(`^(?:[-*•·]\s+|[•·]|\d{1,3}[.)]\s+|\d{1,3}[、）])`)
	// A tag starts with a letter, so "#12" stays an issue number.
	tag = regexp.MustCompile(`(?:^|[\s\p{Han}\p{P}])[#＃](\pL[\pL\pN_-]*)`)
	// trailingTags are taken off, since the card shows tags beside the line.
	trailingTags = regexp.MustCompile(`(?:\s+[#＃]\pL[\pL\pN_-]*)+$`)
)

// readNotes makes a note of each line. A label such as "plan:" sets its line's
// section or, standing alone, the section of the lines below it.
func readNotes(v *engine.View, text string) (written []work.Evidence) {
	heading := work.Done
	for _, line := range typedLines(text) {
		section, line := CutLabel(v, unbulleted(line))
		if line == "" {
			heading = cmp.Or(section, heading)
			continue
		}
		note := work.Evidence{Section: cmp.Or(section, heading)}
		if strings.ContainsAny(line, "#＃") {
			for _, match := range tag.FindAllStringSubmatch(line, -1) {
				note.Tags = append(note.Tags, match[1])
			}
			line = trailingTags.ReplaceAllString(line, "")
		}
		note.Title, note.Minutes = phrase.CutMinutes(line)
		if note.Title == "" {
			note.Title, note.Minutes = line, 0
		} else if note.Tags != nil {
			note.Title = trailingTags.ReplaceAllString(note.Title, "")
		}
		written = append(written, note)
	}
	return written
}

// CutLabel splits a label such as "plan:" from the front of a line. The section is empty if there is none.
func CutLabel(v *engine.View, line string) (work.Section, string) {
	colon := strings.IndexAny(line, ":：")
	if colon < 0 {
		return "", line
	}
	label := strings.TrimSpace(line[:colon])
	_, size := utf8.DecodeRuneInString(line[colon:])
	for _, heading := range v.Me.Layout().Complete() {
		if command.IsOneOf(label, sectionLabels(heading.Section)) || heading.Title != "" && textutil.Fold(label) == textutil.Fold(heading.Title) {
			return heading.Section, strings.TrimSpace(line[colon+size:])
		}
	}
	return "", line
}

func sectionLabels(section work.Section) string {
	switch section {
	case work.Done:
		return "done 完成 已完成 今日完成"
	case work.Plan:
		return "plan plans todo next tomorrow 计划 計劃 待办 明天 明日计划"
	case work.Blockers:
		return "blocked blocker blockers 阻塞 阻碍 卡点 卡住"
	default:
		return string(section)
	}
}

// typedLines returns the lines of text that are not blank, trimmed.
func typedLines(text string) (lines []string) {
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' || r == '\u2028' }) {
		line = strings.TrimSpace(line)
		if line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func unbulleted(line string) string {
	return cmp.Or(strings.TrimSpace(line[len(bullet.FindString(line)):]), line)
}

func tooLong(line string) bool { return utf8.RuneCountInString(line) > work.MaxLineLength }
