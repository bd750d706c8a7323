package outline

import (
	"cmp"
	"strings"

	"daybook/bot/textutil"
)

// An englishVerb is one that people put before a Chinese title.
type englishVerb struct {
	forms   string
	change  string
	chinese string // the usual translation first, then the openings that make it needless
}

var englishVerbs = []englishVerb{
	{"fix fixed fixes bugfix hotfix", "fix", "修复 修正 解决 避免 防止 支持 优化 调整 兼容"},
	{"add added feat feature", "feat", "新增 增加 添加 支持 实现 补充"},
	{"update updated upd change modify", "", "更新 优化 调整 修改 升级 完善 重构 修复"},
	{"remove removed delete del", "", "删除 移除 去掉 去除 清理"},
	{"optimize improve perf", "", "优化 完善 改进 提升"},
	{"refactor", "refactor", "重构 优化 调整"},
	{"reset revert", "", "回退 回滚 撤销 还原 重置"},
}

var (
	// verbAndTitle matches a word, an issue number if there is one, and a title with Chinese in its first three words.
	verbAndTitle   = textutil.Pattern(`^([A-Za-z]+)(?:[ :：]+(#\d+))?[ :：]*((?:[!-~]+ ){0,2}[!-~]*\p{Han}.*)`)
	readsAsEnglish = textutil.Pattern(`^[a-z]+ [a-z]+ | [a-z]+$`)
)

// translateVerb reads both "fix 修复超时" and "fix 超时" as 修复超时.
func (s *subject) translateVerb() {
	if !textutil.HasHan(s.text) {
		return
	}
	m := verbAndTitle().FindStringSubmatch(s.text)
	if m == nil {
		return
	}
	for _, v := range englishVerbs {
		if title, ok := v.before(m[3]); ok && listed(v.forms, strings.ToLower(m[1])) {
			s.text, s.issue, s.change = title, m[2], cmp.Or(s.change, v.change)
		}
	}
}

// before words the title with one verb. It reports false for English that only quotes some Chinese.
func (v englishVerb) before(title string) (string, bool) {
	verbs := strings.Fields(v.chinese)
	first, _, spaced := strings.Cut(title, " ")
	switch opensWithHan := textutil.HasHan(string([]rune(title)[0])); {
	case opensWith(title, verbs...), strings.Contains(title, verbs[0]), spaced && chineseVerb().FindString(first) == first:
		return title, true
	case readsAsEnglish().MatchString(title):
		return "", false
	case v.change == "fix" && chineseVerb().MatchString(title): // it may tell the remedy and not the fault
		return verbs[0] + "：" + title, true
	case opensWithHan:
		return verbs[0] + title, true
	}
	return verbs[0] + " " + title, true
}
