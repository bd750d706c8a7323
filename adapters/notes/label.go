package notes

import "strings"

// A label is what a line such as "Attendees: Mei" tells.
type label int

const (
	unlabelled label = iota
	titleLabel
	dateLabel
	createdLabel // a date that yields to any other
	timeLabel
	attendeesLabel
	authorLabel
	otherLabel // known, and of no use
)

func labelOf(name string) label {
	switch strings.Join(strings.FieldsFunc(normalize(name), func(r rune) bool { return strings.ContainsRune(" _-()", r) }), "") {
	case "title", "subject", "标题", "主题", "会议主题", "会议名称":
		return titleLabel
	case "date", "meetingdate", "日期", "会议日期":
		return dateLabel
	case "created", "createdat", "创建时间", "创建日期":
		return createdLabel
	case "time", "when", "datetime", "date/time", "date&time", "时间", "会议时间":
		return timeLabel
	case "attendees", "attendee", "participants", "participant", "present", "attendance", "chair", "facilitator",
		"notetaker", "scribe", "参会人", "参会人员", "参会者", "参会", "与会人", "与会人员", "与会者", "参与人", "参与者", "参与人员",
		"参加人", "参加人员", "出席", "出席人", "出席人员", "列席", "主持", "主持人", "记录人":
		return attendeesLabel
	case "author", "authors", "作者", "撰写人", "编写人":
		return authorLabel
	case "absent", "apologies", "regrets", "location", "缺席", "缺席人员", "请假", "地点", "会议地点":
		return otherLabel
	}
	return unlabelled
}

// label reads "label: value", or a label alone on its line, whose values follow.
func (l line) label() (label, string) {
	const longestLabel = 30 // bytes
	name, value := l.text, ""
	if i := strings.IndexAny(l.text, ":：】"); i >= 0 {
		name, value = strings.TrimPrefix(l.text[:i], "【"), strings.TrimLeft(l.text[i:], ":：】 ")
	} else if l.kind != heading && l.kind != prose {
		return unlabelled, ""
	}
	if len(name) > longestLabel || l.kind == unchecked || l.kind == cancelled {
		return unlabelled, ""
	}
	return labelOf(name), value
}
