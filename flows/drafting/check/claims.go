package check

import (
	"regexp"
	"slices"

	"daybook/flows/drafting/terms"
)

// outcomes are things that a sentence may say only if its evidence says the same.
var outcomes = []func() *regexp.Regexp{
	outcome(`merged|landed`, `merge`, `合并|合入`),
	outcome(`released|shipped|launched|deployed|published|rolled out|(went|is|now) live|(to|in|into) prod(uction)?`, `release|ship|launch|deploy|publish|cut`, `发布|上线|部署|发版|交付`),
	outcome(`approved|signed off`, `approve`, `批准|通过评审|通过审核|评审通过|审核通过|验收`),
	terms.Pattern(`\b(blocked (on|by)|is blocked|waiting (on|for))\b|受阻|被.{0,12}阻塞|有阻塞|卡在`),
	terms.Pattern(`\b(tomorrow|next week|plans? to|planning to|i will|i'll)\b|明天|明日|下周|下一步|后续将|接下来`),
}

// outcome matches a word where it asserts that something happened: "released", not "release notes".
func outcome(past, order, chinese string) func() *regexp.Regexp {
	return terms.Pattern(`(?m)\b(` + past + `)\b|(^|: )(` + order + `) (v?\d|to |the )|(已经?|并|成功|完成|正式|且)(` + chinese + `)|(` + chinese + `)(了|到|至|完成|成功|$|[,;。)])|(^|[,;:])(` + chinese + `)([^说流脚文计方配冲]|$)`)
}

// strangeClaim returns an outcome that the source lacks, or a verb that it contradicts.
func strangeClaim(text string, source Source) string {
	folded, said := terms.Fold(text), terms.SetOf(text)
	for _, pattern := range outcomes {
		if claim := pattern().FindString(folded); claim != "" && !pattern().MatchString(source.text) {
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

func lostRole(text string, sources []Source) string {
	folded, said := terms.Fold(text), terms.SetOf(text)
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
