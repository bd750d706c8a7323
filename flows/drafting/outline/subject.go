package outline

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"daybook/flows/drafting/terms"
)

// subject is the title of a commit or request, taken apart.
type subject struct {
	text    string // less its prefixes, ticket keys and request number
	area    string // the conventional scope or "area:" prefix
	change  string // the conventional type: fix, feat, docs
	request string // #12, from a squash commit's suffix
	fixup   bool   // it amends the commit that text names
	revert  bool   // it undoes the commit that text names
	wip     bool
	minor   bool // it only tends other work
}

var (
	fixupPrefix  = terms.Pattern(`^(?i)(fixup|squash|amend)! *`)
	revertPrefix = terms.Pattern(`^(?i)(revert|reapply|回滚|撤销)(?: *["“「](.+)["”」]$|[:：] *(.+))`)
	wipMark      = terms.Pattern(`^(?i)(\[(wip|draft)\]|\(wip\)|wip\b|draft:)[:： -]*|[ ,，(（\[-]+(wip|未完成)[)）\]]?$`)
	decoration   = terms.Pattern(`^(:[a-z_]+:|[\p{So}\x{FE0F}\x{200D}]|[-*] | )+|(?i) *\[(skip ci|ci skip)\]`)
	squashSuffix = terms.Pattern(` *[(（]([#!]\d+)[)）]$`)
	conventional = terms.Pattern(`^([A-Za-z]+) *[(（]([^()（）]{0,60})[)）](?:\[\w+\])?!? *[:：] *(.*)`)
	areaPrefix   = terms.Pattern(`^(?:([\w./,*+-]{1,40}(?:, [\w./-]{1,30}){0,3})!?(?:: +|： *)|([\w./-]{1,40}):(\p{Han})|(\p{Han}[\p{Han}\w]{1,7})[:：] *)`)
	numbering    = terms.Pattern(`(?:^|[ ;；，,。]+)\d[.、)）] ?(\p{Han})`)
	bracketed    = terms.Pattern(`^[\[【]([^\[\]【】]{1,30})[\]】][:： ]*`)

	changeTypes = map[string]string{
		"fix": "fix", "bugfix": "fix", "hotfix": "fix", "bug": "fix", "修复": "fix",
		"feat": "feat", "feature": "feat", "新增": "feat", "功能": "feat",
		"chore": "chore", "style": "chore", "enhancement": "chore", "change": "chore", "misc": "chore", "nit": "chore",
		"refactor": "refactor", "重构": "refactor", "perf": "perf", "optimization": "perf", "优化": "perf",
		"doc": "docs", "docs": "docs", "test": "tests", "tests": "tests", "ci": "ci", "build": "build",
	}
)

// parseSubject reads the conventions that people write titles in.
func parseSubject(title string) subject {
	s := subject{text: terms.OneLine(title)}
	const mostPrefixes = 8
	for range mostPrefixes {
		if !s.peel() {
			break
		}
	}
	if s.area == "" && slices.Contains([]string{"docs", "tests", "ci", "build"}, s.change) {
		s.area = s.change
	}
	if at := numbering().FindStringIndex(s.text); at != nil && at[0] == 0 { // "1.增加验证码 2.修复登录"
		s.text = strings.TrimPrefix(numbering().ReplaceAllString(s.text, "；$1"), "；")
	}
	s.text = strings.TrimRight(s.text, ".。;； ")
	s.minor = s.onlyTends()
	return s
}

// peel takes off one prefix or suffix, and reports whether there was one.
func (s *subject) peel() bool {
	before := s.text
	s.text = withoutTickets(decoration().ReplaceAllString(s.text, ""))
	if m := squashSuffix().FindStringSubmatch(s.text); m != nil {
		s.text, s.request = strings.TrimSuffix(s.text, m[0]), cmp.Or(s.request, m[1])
	}
	if prefix := fixupPrefix().FindString(s.text); prefix != "" {
		s.text, s.fixup = s.text[len(prefix):], true
	} else if m := revertPrefix().FindStringSubmatch(s.text); m != nil {
		s.text, s.revert = m[2]+m[3], s.revert == strings.EqualFold(m[1], "reapply")
	} else if wipMark().MatchString(s.text) {
		s.text, s.wip = wipMark().ReplaceAllString(s.text, ""), true
	} else if m := conventional().FindStringSubmatch(s.text); m != nil && s.area == "" {
		s.text = m[3]
		s.label(m[2])
		s.label(m[1])
	} else if m := bracketed().FindStringSubmatch(s.text); m != nil && s.area == "" && m[0] != s.text {
		s.text = s.text[len(m[0]):]
		s.label(m[1])
	} else if label, rest := Label(s.text); label != "" && s.area == "" {
		s.text = rest
		s.label(label)
	}
	return s.text != before
}

func (s *subject) label(label string) {
	label = withoutTickets(label)
	if change := changeTypes[strings.ToLower(label)]; change != "" {
		s.change = change
	} else if s.area == "" && strings.ContainsFunc(label, unicode.IsLetter) { // "(02-01)" names no area
		s.area = label
	} else if s.area != "" {
		s.area = label + "/" + s.area // tsdb(wal):
	}
}

// Label splits "tsdb: fixed a leak" into its area and the rest. Text with no area is all rest.
func Label(text string) (label, rest string) {
	m := areaPrefix().FindStringSubmatch(text)
	if m == nil || m[0] == text {
		return "", text
	}
	return m[1] + m[2] + m[4], m[3] + text[len(m[0]):]
}

// withoutTickets takes ticket keys off both ends of text; a line names them in its remarks.
func withoutTickets(text string) string {
	for _, key := range terms.Tickets(text) {
		for _, form := range []string{"[" + key + "]", "(" + key + ")", "【" + key + "】", "（" + key + "）"} {
			text = strings.TrimSpace(strings.TrimSuffix(text, form))
			text = strings.TrimLeft(strings.TrimPrefix(text, form), " :：")
		}
		if rest, ok := strings.CutPrefix(text, key); ok && strings.IndexAny(rest, "0123456789") != 0 {
			text = strings.TrimLeft(rest, " :：-,，")
		}
	}
	return text
}

// The kinds of commit that are part of other work, matched against a whole short title.
var (
	feedback = terms.Pattern(`(?i)\b(address|appl|fix|respon|incorporat|resolv|after|per\b|from\b|for\b)\w*\b.*\b(review(ers?)? (comments?|feedback|findings?|nits?|suggestions?|round)|(pr|mr|cr|pull request) (comments?|feedback|findings?))` +
		`|^(address\w*|appl\w+|incorporat\w+) (\w+ )?(comments?|feedback|suggestions?|nits?|review)( from.*)?$|\b(after|from|per) (code )?review$` +
		`|^(code )?(review|pr|cr)( (comments?|feedback|fix(es)?|changes|nits))?$|^feedback$|(评审|审查|review|cr) ?(意见|建议|反馈|修改|问题)`)
	touchUp = terms.Pattern(`(?i)^((fix\w*|correct\w*|remove\w*|make|apply|minor|small|more|some|a|the|extra|and|code) )*` +
		`(typos?|spelling|lint(er|ing)?|format(ting)?|(go)?fmt|prettier|whitespace|blank lines?|nits?|imports|comments?|style|clean ?up|tests?|ci|build|conflicts?)( (fix(es)?|errors?|issues?|warnings?|happy|failures?|again))?( in \S+)?$` +
		`|^run (make )?\S*(lint|fmt|prettier|format)\w*$|^update \S+\.\w{1,4}$|^(re-?trigger|trigger ci|rebase)\b|^merge (remote-tracking )?(branch|pull request|\S+ into)` +
		`|^(修复|修正|修改|解决)?(错别字|拼写(错误)?|笔误|格式|代码格式化?|格式化(代码)?|(合并)?冲突|注释|单测|lint ?(问题|报错)?)$|^合并分支`)
	saysNothing = terms.Pattern(`(?i)^(\W*|fix(es|ed|up)?( (it|bugs?|again))?|bug ?fix(es)?|updates?|changes?|tmp|temp|save|oops|stuff|misc|more|minor( \w+)?|small \w+|tweaks?|checkpoint|bench|debug|progress|try again|again|asdf|x+|\d+)$`)
	saysLittle  = []string{"修改", "更新", "提交", "修复", "优化", "调整", "暂存", "临时提交", "提交代码", "更新代码", "修复bug", "小改动", "保存"}
	bumpOf      = terms.Pattern(`^(?i)(?:bump\w*|upgrad\w+|updat\w+|升级|更新) ?(?:the |module |dependency |依赖 ?)?([\w@][\w@./-]*)(?: (?:action|digest|monorepo|docker tag|requirement))?( from \S+)? ?(?:to|到|至) ?(v\d|\d+\.\d|[0-9a-f]{7})`)
	version     = terms.Pattern(`^(?i)(?:cut |prepare )?release:? (v?\d+\.\d[\w. -]{0,20})$`)
	bumpOfMany  = terms.Pattern(`^(?i)(bump|upgrade|update)\w* (\S+ ){0,3}(dependenc(y|ies)|deps)( for \S+)?$|^bump the \S+ group|^go mod tidy$|^(升级|更新)(项目|前端|后端)?依赖(版本|包)?$`)
)

// vague reports whether the title tells a reader nothing.
func (s subject) vague() bool {
	if terms.HasHan(s.text) {
		return slices.Contains(saysLittle, strings.ToLower(strings.ReplaceAll(s.text, " ", "")))
	}
	return saysNothing().MatchString(s.text) && !strings.ContainsFunc(s.text, isForeignLetter)
}

func (s subject) onlyTends() bool {
	const longest = 60
	return s.fixup || s.wip || s.vague() || len(s.text) <= longest && (touchUp().MatchString(s.text) || feedback().MatchString(s.text))
}

// chore is 1 for work that supports other work, and otherwise 0.
func (s subject) chore() int {
	if listed("docs tests ci build chore", s.change) {
		return 1
	}
	return 0
}

// bump reports whether the title is a dependency update, and of what if it says.
func (s subject) bump() (name string, ok bool) {
	if m := bumpOf().FindStringSubmatch(s.text); m != nil && !strings.Contains(strings.ToLower(m[1]), "version") {
		return strings.TrimPrefix(m[1], "github.com/"), !s.revert
	}
	return "", !s.revert && (strings.HasPrefix(s.area, "deps") || bumpOfMany().MatchString(s.text))
}
