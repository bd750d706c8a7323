package outline

import (
	"slices"
	"strings"

	"daybook/bot/textutil"
)

var (
	leaveOut = textutil.Pattern(`(?:^|[,;.，；。] ?|please |always |and )(?:leave out|omit|skip|exclude|hide|ignore|drop|no|(?:don['’]?t|do not|never) (?:mention|include|list|report|show|add))\b (.+)` +
		`|^(?:please |always )?(?:leave|keep) (.+) out\b` +
		`|(?:不要|不用|不必|无需|别|不)再?(?:写|提到|提及|提|列出|列|包含|显示|记录)(.+)|(?:去掉|忽略|省略|排除|隐藏|跳过)(.+)|(.+?)(?:不要|不用|不必|无需|别)再?(?:写|提|列)(?:[进入到出了].*)?[。.!]?$`)
	hedged     = textutil.Pattern(`\b(except|unless|but|if|when|on (mon|tues|wednes|thurs|fri)days?)\b|除非|除了|如果|但`)
	andOr      = textutil.Pattern(`,|\band\b|\bor\b|[、和或及]`)
	whereFrom  = textutil.Pattern(`\b(from|in) (my|the) (daily )?(reports?|drafts?).*|\b(stuff|things|changes|commits|work|updates|fixes|anything|everything|any ?more)\b|(日报|周报|报告)[里中]?|以后|今后|请|内容|之类|进?去$|的?(提交|改动)`)
	aboutStyle = textutil.Pattern(`\b(links?|urls?|emojis?|numbers?|hash(es)?|ids?|details?|summary|tags?|times?|durations?|names?|versions?|prefix(es)?)\b|链接|表情|编号|细节|总结|摘要|标签|时间|时长|名字|版本号`)
)

// exclusions are the kinds of work that a person asked to leave out, each as the words that it must have.
type exclusions []textutil.Words

// exclusionsOf reads only plain requests. A hedged one, or one about wording, is for the model.
func exclusionsOf(preferences []string) exclusions {
	var found exclusions
	for _, preference := range preferences {
		preference = textutil.Fold(textutil.OneLine(preference))
		m := leaveOut().FindStringSubmatch(preference)
		if m == nil || hedged().MatchString(preference) {
			continue
		}
		for _, what := range andOr().Split(whereFrom().ReplaceAllString(strings.Join(m[1:], ""), " "), -1) {
			if about := textutil.Keywords(what); len(about) > 0 && !aboutStyle().MatchString(what) {
				found = append(found, about)
			}
		}
	}
	return found
}

// match reports whether the thread is of an unwanted kind. A code change is known by its kind
// and area, not by a word in its title: "no meetings" spares "fix the meeting page".
func (all exclusions) match(t Thread) bool {
	if len(all) == 0 {
		return false
	}
	leads := filter(t, func(a *Act) bool { return a.genre() == t.genre() && !a.minor })
	if len(leads) == 0 {
		leads = t
	}
	return !slices.ContainsFunc(leads, func(a *Act) bool {
		about := []string{a.area, a.change, a.Project, a.place(), aliases[string(a.genre())], aliases[a.change]}
		if a.genre() != code || a.minor {
			about = append(about, a.text)
		}
		kind, title := textutil.Keywords(strings.Join(about, " ")), textutil.Keywords(strings.Join(append(about, a.text), " "))
		return !slices.ContainsFunc(all, func(unwanted textutil.Words) bool {
			return kind.HasAll(unwanted) || len(unwanted) > 1 && title.HasAll(unwanted)
		})
	})
}

// aliases are what people call each genre and type of commit.
var aliases = map[string]string{
	"dependencies": "dependency deps bump update upgrade renovate dependabot 依赖升级 升级依赖 依赖更新 更新依赖",
	"reviews":      "code review PR 代码评审 代码审查",
	"comments":     "comment discussion 评论 讨论",
	"chat":         "chat message discussion Slack Feishu 群聊 聊天 消息 沟通 讨论",
	"meetings":     "meeting 会议 开会",
	"documents":    "document docs 文档",
	"tickets":      "ticket issue task 工单 任务",
	"docs":         "documentation 文档",
	"tests":        "单元测试 单测",
	"refactor":     "重构",
}
