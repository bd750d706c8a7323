package ics

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"daybook/bot/textutil"
	"daybook/bot/work"
)

// titles match a title as plainTitle gives it.
var titles = sync.OnceValue(func() (p struct{ skipped, leave, block, meeting *regexp.Regexp }) {
	const (
		// A remark may follow the word: "OOO - back Monday", "Focus time (billing)".
		remark = `(?: ?[-–—:,(|/].*)?$`
		leave  = `out of (?:the )?office|ooo|oof|pto|(?:on )?vacation|on holiday|(?:on|annual|sick|parental) leave|sick day|(?:day|time) off|不在办公室|休假|请假|年假|病假|事假|调休`
		focus  = `focus(?: time| block)?|deep work|heads[ -]down|no meetings?|do not (?:book|schedule|disturb)|dn[bds]|专注时间|专注|勿扰`
		meal   = `(?:team )?(?:breakfast|lunch|dinner)(?: break| time| with .*)?|[早午晚][餐饭]|午休|吃饭|聚餐`
		errand = `(?:dentist|dental|doctor|dr|gp|vet)(?:'?s)?(?: appointment| appt| visit)?|therapy|physio|haircut|gym|workout|yoga|commute|` +
			`school (?:run|pick-?up|drop-?off)|pick up (?:the )?kids|personal(?: time| appointment| commitment)?|` +
			`看?牙医|看病|看医生|体检|健身|通勤|[接送]+(?:孩子|娃)|私事`
	)
	p.skipped = regexp.MustCompile(`^(?:cancell?ed|canceled event|declined|following|已取消|已拒绝|正在关注) ?(?:[:\])】]|[-–—] )|[(\[【](?:cancell?ed|已取消)$`)
	p.leave = regexp.MustCompile(`^(?:(.*?)(?: |\b))??(?:` + leave + `)(?: (?:until|till|back|today|all day)\b.*|[一两半\d]+天)?` + remark)
	p.block = regexp.MustCompile(`^(?:(?:` + focus + `)` + remark + `|(?:` + meal + `|` + errand + `|busy|blocked|block|hold|break|travel time|忙碌)(?: ?\(.*)?$)`)
	p.meeting = regexp.MustCompile(`\b(?:meeting|stand-?up|sync|1:1|1-?on-?1|review|retro|kick-?off|workshop|demo)\b|会议|[例周站晨早]会|评审|拜访`)
	return p
})

// plainTitle is a title folded, without the emoji and brackets around it.
func plainTitle(title string) string {
	return strings.TrimFunc(textutil.Fold(title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// titledSkipped spots an event that is published as confirmed, though its title says
// that it was cancelled, declined or only followed.
func titledSkipped(title string) bool { return titles().skipped.MatchString(plainTitle(title)) }

// kindOf tells a meeting from leave. It is empty for what is neither: time that the person
// has blocked, a meal, an errand, or a colleague's leave.
func (f *feed) kindOf(e *event, who work.Identity) work.Kind {
	title := plainTitle(e.title)
	invited := e.organizer != "" && !who.Uses(e.organizer)
	withOthers := invited || slices.ContainsFunc(e.attendees, func(address string) bool { return !who.Uses(address) })
	leave := titles().leave.FindStringSubmatch(title)
	switch {
	case e.outOfOffice:
		return work.Leave
	case leave != nil && !invited && isOwnName(leave[1], who) && (e.start.date || !withOthers):
		return work.Leave
	case leave != nil && (e.start.date || leave[1] == "" && !strings.Contains(title, ":")):
		return ""
	case titles().block.MatchString(title):
		return ""
	case withOthers:
		return work.Meeting
	case e.free, f.listsAttendees && !e.online && !titles().meeting.MatchString(title):
		return ""
	}
	return work.Meeting
}

// isOwnName reports whether the words before "OOO" are none, or the person's name.
func isOwnName(words string, who work.Identity) bool {
	name := textutil.Fold(who.Name)
	first, _, _ := strings.Cut(name, " ")
	user, _, _ := strings.Cut(who.Emails[0], "@")
	return slices.Contains([]string{"", name, first, user}, strings.TrimSuffix(plainTitle(words), "'s"))
}

// callLink matches the links by which people join a call.
var callLink = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`https://(?:meet\.google\.com|teams\.microsoft\.com|[\w.-]*zoom\.us|[\w.-]*webex\.com|vc\.feishu\.cn|meeting\.tencent\.com)/`)
})
