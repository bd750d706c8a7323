package outline

import (
	"slices"
	"strings"

	"daybook/flows/drafting/terms"
)

var (
	leaveOut = terms.Pattern(`(?:^|[,;.，；。] ?|please |always |and )(?:leave out|omit|skip|exclude|hide|ignore|drop|no|(?:don['’]?t|do not|never) (?:mention|include|list|report|show|add))\b (.+)` +
		`|^(?:please |always )?(?:leave|keep) (.+) out\b` +
		`|(?:不要|不用|不必|无需|别|不)再?(?:写|提到|提及|提|列出|列|包含|显示|记录)(.+)|(?:去掉|忽略|省略|排除|隐藏|跳过)(.+)|(.+?)(?:不要|不用|不必|无需|别)再?(?:写|提|列)(?:[进入到出了].*)?[。.!]?$`)
	hedged     = terms.Pattern(`\b(except|unless|but|if|when|on (mon|tues|wednes|thurs|fri)days?)\b|除非|除了|如果|但`)
	andOr      = terms.Pattern(`,|\band\b|\bor\b|[、和或及]`)
	whereFrom  = terms.Pattern(`\b(from|in) (my|the) (daily )?(reports?|drafts?).*|\b(stuff|things|changes|commits|work|updates|fixes|anything|everything|any ?more)\b|(日报|周报|报告)[里中]?|以后|今后|请|内容|之类|进?去$|的?(提交|改动)`)
	aboutStyle = terms.Pattern(`\b(links?|urls?|emojis?|numbers?|hash(es)?|ids?|details?|summary|tags?|times?|durations?|names?|versions?|prefix(es)?)\b|链接|表情|编号|细节|总结|摘要|标签|时间|时长|名字|版本号`)
)

// exclusions are the kinds of work that a person asked to leave out, each as the terms that it must have.
type exclusions [][]terms.Term

// exclusionsOf reads only plain requests. A hedged one, or one about wording, is for the model.
func exclusionsOf(preferences []string) exclusions {
	var found exclusions
	for _, preference := range preferences {
		preference = terms.Fold(terms.OneLine(preference))
		m := leaveOut().FindStringSubmatch(preference)
		if m == nil || hedged().MatchString(preference) {
			continue
		}
		for _, what := range andOr().Split(whereFrom().ReplaceAllString(strings.Join(m[1:], ""), " "), -1) {
			if about := terms.Of(what); len(about) > 0 && !aboutStyle().MatchString(what) {
				found = append(found, about)
			}
		}
	}
	return found
}

// match reports whether the piece is of an unwanted kind. A code change is known by its kind
// and area, not by a word in its title: "no meetings" spares "fix the meeting page".
func (all exclusions) match(p *Piece) bool {
	if len(all) == 0 {
		return false
	}
	return !slices.ContainsFunc(p.leads, func(a *act) bool {
		about := []string{a.area, a.change, a.Project, p.directory(), p.genre.aliases()}
		if p.genre != code && p.genre != reported || p.minor {
			about = append(about, a.text)
		}
		if _, bump := a.bump(); bump && p.genre == reported {
			about = append(about, dependencies.aliases())
		}
		kind, title := terms.SetOf(strings.Join(about, " ")), terms.SetOf(strings.Join(append(about, a.text), " "))
		return !slices.ContainsFunc(all, func(unwanted []terms.Term) bool {
			return kind.HasAll(unwanted) || len(unwanted) > 1 && title.HasAll(unwanted)
		})
	})
}

// aliases are the words that people call the genre by.
func (g genre) aliases() string {
	switch g {
	case dependencies:
		return "dependency bump update renovate dependabot"
	case review:
		return "code review PR"
	case chat:
		return "chat message Slack Feishu"
	case code, reported:
		return ""
	}
	return string(g)
}
