package check

import (
	"regexp"
	"slices"
	"strings"

	"daybook/flows/drafting/terms"
)

// An outcome is something that a sentence may say only if its evidence shows it.
type outcome struct {
	said, shown func() *regexp.Regexp
	// happened is the part of said that no agenda or request for it would use.
	happened func() *regexp.Regexp
}

var outcomes = []outcome{
	event(`merged|landed|merge (is|was) (complete|done)|into (main|master|trunk)`, `merge`, `合并|合入|合进`),
	event(`released|shipped|launched|deployed|published|rolled out|(went|is|now) live|(completed|finished) the (release|rollout|launch|deployment) of`,
		`release|ship|launch|deploy|publish|cut`, `发布|上线|部署|发版|交付|投产`, `\b(to|in|into) prod(uction)?\b`),
	event(`approved|signed off`, `approve`, `批准|通过评审|通过审核|评审通过|审核通过|验收`),
	state(`\b(blocked (on|by)|is blocked|waiting (on|for))\b|受阻|被.{0,12}阻塞|有阻塞|卡在`),
	state(`\b(tomorrow|next week|plans? to|planning to|i will|i'll)\b|明天|明日|下周|下一步|后续将|接下来`),
	{
		said:  terms.Pattern(`\b((did|could|have|has) ?(not|n't)|failed to|unable to|not yet)\b|未能|没能|尚未|还没`),
		shown: terms.Pattern(`\b(not|no|never|cannot|fail\w*|unable|un\w+(ed|ive)|missing|broken)\b|n't|[不未没无]|失败`),
	},
	{
		said:  terms.Pattern(`\b(closed|(moved to|marked( as)?) done)\b|已关闭|关闭了? ?[a-z]+-\d`),
		shown: terms.Pattern(`\b(clos(e[sd]?|ing)|done|resolved|completed?|released)\b|关闭|完成|已解决`),
	},
	{said: terms.Pattern(`\b(and|then|fully) (tested|verified)\b|并(测试|验证)`), shown: terms.Pattern(`test|verif|validat|测|验`)},
}

// event matches a word where it asserts that something happened: "released", not "release notes".
func event(past, order, chinese string, others ...string) outcome {
	happened := `\b(` + past + `)\b|(已经?|并|成功|完成|正式|且)(` + chinese + `)|(` + chinese + `)(了|啦|完成|成功)|完成.{1,20}的(` + chinese + `)(工作|$|[,;。(])`
	loosely := `(^|: )(` + order + `) (v?\d|to |the )|(` + chinese + `)(到|至|主干|$|[,;。)])|(^|[,;:])(` + chinese + `)([^说流脚文计方配冲]|$)`
	o := state(`(?m)` + strings.Join(append(others, happened, loosely), "|"))
	o.happened = terms.Pattern(happened)
	return o
}

func state(pattern string) outcome {
	said := terms.Pattern(pattern)
	return outcome{said: said, shown: said}
}

// notAnEvent matches an outcome's word where it is denied, awaited or an adjective: "not deployed yet", "for merged cells".
var notAnEvent = terms.Pattern(`(\bnot|n't|\bnever|\buntil|\bonce|\b(to|will) be|\b(for|of|in|on|with|the))( yet| been| be)* ` +
	`(merged|released|shipped|launched|deployed|published|approved)\b|(未|没有?|待)(合并|合入|发布|上线|部署|发版|批准)`)

// unsupported returns the words in which text claims the outcome without evidence.
// A meeting on "Release 2.0" released nothing.
func (o outcome) unsupported(text string, source Source) string {
	if claim := o.said().FindString(text); claim == "" || !o.shown().MatchString(source.text) {
		return claim
	}
	if o.happened != nil && !source.made && !o.happened().MatchString(source.text) {
		return o.happened().FindString(text)
	}
	return ""
}

// strangeClaim returns an outcome that the source lacks, or a verb that it contradicts.
func strangeClaim(text string, source Source) string {
	folded, said := terms.Fold(text), terms.SetOf(text)
	if mention := notAnEvent(); mention.MatchString(source.text) {
		const withoutOutcome = "${1}${4}${6}"
		source.text, folded = mention.ReplaceAllString(source.text, withoutOutcome), mention.ReplaceAllString(folded, withoutOutcome)
	}
	for _, o := range outcomes {
		if claim := o.unsupported(folded, source); claim != "" {
			return claim
		}
	}
	has := func(set terms.Set, word string) bool { return set.HasAll(terms.Of(word)) }
	for _, pair := range [][2]string{{"add", "remove"}, {"enable", "disable"}, {"increase", "reduce"}} {
		for i, verb := range pair {
			if opposite := pair[1-i]; has(said, verb) && !has(source.all, verb) && has(source.all, opposite) && !has(said, opposite) {
				return verb
			}
		}
	}
	for _, verb := range []string{"fix", "add", "remove", "refactor", "close"} {
		if !source.made && has(said, verb) && !has(source.all, verb) {
			return verb
		}
	}
	return ""
}

// borrowedClaim returns a claim that only another source supports than those its clause is about.
func borrowedClaim(text string, sources []Source) string {
	for _, clause := range clauseEnd().Split(text, -1) {
		said := terms.Specific(clause)
		about := slices.DeleteFunc(slices.Clone(sources), func(s Source) bool { return s.own.Count(said) == 0 })
		if claim := strangeClaim(clause, merge(about)); len(about) > 0 && claim != "" {
			return claim
		}
	}
	return ""
}

// roles are what a sentence must keep of its evidence, or it would take credit for more.
var roles = []struct {
	name       string
	told, kept func() *regexp.Regexp
}{
	{"reviewed", terms.Pattern(`^(reviewed|代码评审|评审)`), terms.Pattern(`review|评审|审查|审核|审阅|走查`)},
	{"discussed", terms.Pattern(`^(commented|discussed|参与讨论|沟通讨论|群内沟通)`), terms.Pattern(`comment|discuss|repl[yi]|answer|talk|chat|讨论|评论|回复|沟通|交流|答复`)},
	{"filed", terms.Pattern(`^(filed|提出)`), terms.Pattern(`filed|opened|raised|reported|logged|created|提出|提交|创建|新建|反馈|记录`)},
	{"reverted", terms.Pattern(`\breverted\b|回滚`), terms.Pattern(`revert|roll(ed)? ?(\w+ )?back|backed out|undid|回滚|撤销|回退|还原`)},
	{"in progress", terms.Pattern(`\((in progress|进行中)\)`), terms.Pattern(`progress|wip|start|began|work(ed|ing) on|continu|进行中|开始|推进|继续|开发中`)},
}

// A meeting's bare name claims nothing, so only a line with a deed in it must say that it was one.
var (
	meeting  = terms.Pattern(`^(meetings?:|参加会议)`)
	deed     = terms.Pattern(`^(\w+ed|built|wrote|made)\b|完成|实现|搞定`)
	attended = terms.Pattern(`meet|attend|join|participate|discuss|talk|sync|call|stand-?up|review|plann|interview|retro|demo|1:1|workshop|session|host|present|` +
		`会|参加|参与|讨论|沟通|评审|面试|复盘|演示|培训|同步|交流`)
)

func lostRole(text string, sources []Source) string {
	folded, said := terms.Fold(text), terms.SetOf(text)
	otherWork := slices.ContainsFunc(sources, func(s Source) bool { return !meeting().MatchString(s.told) })
	if !otherWork && deed().MatchString(folded) && !attended().MatchString(folded) {
		return "discussed"
	}
	for i, source := range sources {
		for _, role := range roles {
			if !role.told().MatchString(source.told) || role.kept().MatchString(folded) {
				continue
			}
			others := merge(slices.Delete(slices.Clone(sources), i, i+1))
			if len(sources) == 1 || slices.ContainsFunc(source.said, func(term terms.Term) bool { return said[term] && !others.all[term] }) {
				return role.name
			}
		}
	}
	return ""
}
