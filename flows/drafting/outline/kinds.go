package outline

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"daybook/bot/textutil"
)

// The kinds of commit that are part of other work, matched against a whole short title.
var (
	feedback = textutil.Pattern(`\b(address|appl|fix|respon|incorporat|resolv|after|per\b|from\b|for\b)\w*\b.*\b(review(ers?)? (comments?|feedback|findings?|nits?|suggestions?|round)|(pr|mr|cr|pull request) (comments?|feedback|findings?))` +
		`|^(address\w*|appl\w+|incorporat\w+) (\S+ )?(comments?|feedback|suggestions?|nits?|review)( from.*)?$|\b(after|from|per) (code )?review$` +
		`|^(code |self.)?(review|pr|cr)( (comments?|feedback|fix(es)?|changes|nits))?$|^feedback$|(评审|审查|review|cr) ?(意见|建议|反馈|修改|问题)`)
	feedbackWords = []string{"review", "feedback", "comment", "suggestion", "finding", "nit", "pr ", "cr", "评审", "审查"}
	touchUp       = textutil.Pattern(`^(?:((add|fix\w*|correct\w*|remove\w*|make|apply|update|post|merge|minor|small|more|some|a|the|unit|extra|and|code) )*` +
		`(typos?|spelling|lint(er|ing)?|format(ting)?|(go)?fmt|prettier|whitespace|blank lines?|nits?|imports|comments?|style|clean ?up|tests?|ci|build|conflicts?|pr number|changelog|changesets?|snapshots?|lock ?file|readability)( (fix(es)?|errors?|issues?|warnings?|happy|failures?|again))?( in \S+)?$` +
		`|run (make )?\S*(lint|fmt|prettier|format)\w*$|(re-?trigger|trigger ci|rebase)\b|merge (remote-tracking )?(branch|pull request|\S+ into)` +
		`|(修复|修正|修改|解决)?(错别字|拼写(错误)?|笔误|格式|代码格式化?|格式化(代码)?|(合并)?冲突|注释|单测|lint ?(问题|报错)?)$|合并分支)`)
	// tidying matches the start of a title of any length.
	tidying = textutil.Pattern(`^(?:(?:re)?format(?:ting)? (?:and|the|code|files?|with)\b|lint (?:and|the)\b|apply (?:automated|automatic|lint\w*|format\w*)|(?:improve|enhance|fix) (?:code )?(?:formatting|readability)` +
		`|(?:organi[sz]e|sort|reorder|streamline|clean ?up|tidy)(?: and \w+(?: up)?)? imports|(?:remove|delete|drop|clean ?up) (?:\w+ )?(?:(?:unused|unneeded|dead|commented.out|leftover) (?:imports?|code|var\w*)|console.logs?|debug (?:log|print|code|output)|todo comments)` +
		`|(?:bump|update)\w* (?:the )?(?:package )?versions?(?: to v?\d| and lock|$)|bump package$|sync\w* (?:\w+ )?(?:with|from) (?:upstream|main|master|\d+ commits?)\b` +
		`|(?:删除|去掉|去除|移除|清理|取消)(?:一些|部分)?(?:(?:无用|多余|冗余|没用|未使用)的?(?:代码|注释|引用|导入|日志|文件)|调试(?:日志|代码|信息)|注释|空格|空行|打印)$|(?:升级|更新|修改)版本号|(?:修改|调整)样式$|样式(?:修改|调整)$)`)
	saysNothing = textutil.Pattern(`^(\W*|fix(es|ed|up)?( (it|bugs?|again))?|bug ?fix(es)?|updates?|changes?|tmp|temp|save|oops|stuff|misc|more|minor( \w+)?|small \w+|tweaks?|checkpoint|bench|debug|progress|try again|again|asdf|x+|(exp|test|try|attempt|round)? ?\d+` +
		`|(fix(e[sd])?|close[sd]?|resolve[sd]?)( issue| bug)? ?#\d+|fix (the |my )?(bad|wrong|last|previous) commit)$`)
	mendsCommit = textutil.Pattern(`^(修复|修正)?(提交错误|错误提交|[误漏]提交?)(导致)?的?(问题|文件|代码)?$`)
	namesFile   = textutil.Pattern(`^(updated?|调整|修改|更新) ?[\w./-]+\.[a-z]{1,4}$`)
	saysLittle  = []string{"修改", "更新", "提交", "修复", "优化", "调整", "暂存", "临时提交", "提交代码", "更新代码", "修复bug", "小改动", "小修改", "小优化", "小调整", "小功能修改", "代码优化", "优化代码", "代码调整", "修改代码", "修改bug", "bug修复", "问题修复", "保存"}
	chineseVerb = textutil.Pattern(`修复|修正|解决|避免|防止|处理|支持|新增|增加|添加|实现|完成|完善|优化|调整|改|更新|升级|移除|删除|去掉|重构|补|兼容|允许|不再|接入|使用|确保|限制|统一|拆分`)
	bumpOf      = textutil.Pattern(`^(?i)(?:bump\w*|upgrad\w+|updat\w+|升级|更新) ?(?:the |module |dependency |依赖 ?)?([\w@][\w@./-]*)(?: (?:action|digest|monorepo|docker tag|requirement))?( from \S+)? ?(?:to|到|至) ?(v\d|\d+\.\d|[0-9a-f]{7})`)
	version     = textutil.Pattern(`^(?i)(?:(?:cut |prepare )?release:? )?(v?\d+\.\d[\w.-]{0,20})$`)
	bumpOfMany  = textutil.Pattern(`^(?i)(bump|upgrade|update)\w* (\S+ ){0,3}(dependenc(y|ies)|deps)( for \S+)?$|^bump the \S+ group|^go mod tidy$|^(升级|更新)(项目|前端|后端)?依赖(版本|包)?$`)
)

// classify decides how much the title says.
func (s *subject) classify() {
	const longest = 60
	lower := strings.ToLower(s.text)
	short := len(lower) <= longest
	if textutil.HasHan(lower) {
		packed := strings.ReplaceAll(lower, " ", "")
		s.vague = slices.Contains(saysLittle, packed) || mendsCommit().MatchString(packed) || short && len(textutil.Topics(lower)) == 0
	} else {
		s.vague = saysNothing().MatchString(lower) && !strings.ContainsFunc(lower, isForeignLetter)
	}
	s.vague = s.vague || short && namesFile().MatchString(lower)
	s.feedback = short && (len(lower) == len("pr") || mentions(lower, feedbackWords...)) && feedback().MatchString(lower)
	s.minor = s.fixup || s.wip || s.vague || s.feedback || short && touchUp().MatchString(lower) || s.change != "feat" && tidying().MatchString(lower)
	s.terse = short && len(textutil.Topics(verb().ReplaceAllString(s.text, ""))) < 2
	s.bumped, s.isBump = s.bump()
}

func isForeignLetter(r rune) bool { return r >= utf8.RuneSelf && unicode.IsLetter(r) }

// silence ranks titles by how little they say.
func (s subject) silence() int {
	switch {
	case s.minor:
		return 2
	case s.terse:
		return 1
	}
	return 0
}

var verb = textutil.Pattern(`(?i)^(?:(?:also|always|only|never|now|\w+ly) )?(?:don['’]?t|do not|no longer|\w{3,}(?:ise|ize|ify)|(?:` +
	`accept|add|address|adjust|align|allow|apply|avoid|block|bump|call|cancel|capture|catch|change|check|clean|clear|close|complete|configure|convert|correct|create|` +
	`default|defer|delete|detect|disable|display|document|drop|emit|enable|enforce|enhance|ensure|escape|exclude|expose|extend|extract|fall|fix|force|forward|generate|guard|handle|harden|hide|honou?r|` +
	`ignore|implement|improve|include|increase|introduce|isolate|keep|let|limit|load|log|make|mark|match|migrate|move|omit|parse|pass|pin|prefer|preserve|prevent|propagate|provide|` +
	`raise|read|redact|reduce|refactor|refine|refresh|reject|remove|rename|render|repair|replace|report|require|reset|resolve|respect|restore|restrict|retry|return|reuse|rework|run|` +
	`schedule|send|set|show|skip|sort|split|stop|strip|support|switch|track|treat|trim|truncate|update|upgrade|use|validate|wait|warn|wrap|write)(?:e?[sd])?)\b`)

func opensWithVerb(text string) bool { return verb().MatchString(text) }

var (
	featureVerb = textutil.Pattern(`^(支持|新增|增加|添加|实现)`)
	fixVerb     = textutil.Pattern(`^(?i:fix(e[sd])?\b|修复|修正|解决)`)
)

func (s subject) tellsFeature() bool { return s.change == "feat" || featureVerb().MatchString(s.text) }

// tellsNews reports whether the title names a feature, a fix or an improvement.
func (s subject) tellsNews() bool {
	return s.silence() == 0 && (s.tellsFeature() || listed("fix perf", s.change) || fixVerb().MatchString(s.text))
}

// needsType reports whether the title misleads without its type: "fix: login crash" did not cause one.
func (s subject) needsType() bool {
	if textutil.HasHan(s.text) {
		return listed("fix perf refactor", s.change) && !chineseVerb().MatchString(s.text)
	}
	return s.change == "fix" && !opensWithVerb(s.text) && !mentions(strings.ToLower(s.text), "fix")
}

// bump reports whether the title is a dependency update, and of what if it says.
func (s subject) bump() (name string, ok bool) {
	if !mentions(strings.ToLower(s.text), "bump", "upgrad", "updat", "tidy", "升级", "更新") {
		return "", !s.revert && isDependencyArea(s.area)
	}
	if m := bumpOf().FindStringSubmatch(s.text); m != nil && !strings.Contains(strings.ToLower(m[1]), "version") {
		return strings.TrimPrefix(m[1], "github.com/"), !s.revert
	}
	return "", !s.revert && (isDependencyArea(s.area) || bumpOfMany().MatchString(s.text))
}

func isDependencyArea(area string) bool { return listed("deps deps-dev dependencies 依赖", area) }

// mentions is a quick test that spares most titles a slow pattern.
func mentions(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func opensWith(text string, starts ...string) bool {
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(text, start) })
}

func listed(list, word string) bool { return slices.Contains(strings.Fields(list), word) }
