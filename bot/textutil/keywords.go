package textutil

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/width"
)

// Words are the distinct stems, ticket keys and pairs of Chinese characters of a text.
// They find which text another is about, in one language. They are no test of what it claims.
type Words []string

// Words that say nothing of a subject, and words that fit any work.
const (
	fillers = `a an the and or but of to in on at by for from with into as is are was were be been it its this that these those i we my our me
		you your they them so then than also too just when where which while how what has have had do does did will can should some any all
		more other via per about after before up out off if there only now today tomorrow yesterday again
		finish complete continue start done work progress
		以及 今天 今日 明天 明日 昨天 本周 下周 相关 进行中 进行 一些 一下 完成 做完 继续 开始 推进 进度 工作 已经 的 了 和 与 及 在 把 将 已 我`
	commonplaces = `add create implement build write fix resolve update change modify adjust improve enhance optimize refine refactor clean make use
		support handle ensure bug issue problem feature code logic new small minor
		新增 添加 增加 实现 开发 编写 修复 修正 解决 更新 修改 调整 优化 改进 完善 重构 支持 处理 提交 问题 功能 代码 逻辑`
)

var (
	notKeywords = stopList(fillers)
	notTopics   = stopList(fillers + " " + commonplaces)
)

// Keywords returns the words of text that carry meaning.
func Keywords(text string) Words { return notKeywords().wordsOf(text) }

// Topics returns the keywords that tell one piece of work from another: not "fix", "update" or 优化.
func Topics(text string) Words { return notTopics().wordsOf(text) }

// Count is how many of the others are among the words.
func (w Words) Count(others Words) (count int) {
	for _, word := range others {
		if slices.Contains(w, word) {
			count++
		}
	}
	return count
}

// HasAll reports whether every one of the others is among the words.
func (w Words) HasAll(others Words) bool { return w.Count(others) == len(others) }

// HasHalf reports whether at least half of the others are among the words.
func (w Words) HasHalf(others Words) bool { return 2*w.Count(others) >= len(others) }

type stopWords struct {
	stems   map[string]bool
	chinese *strings.Replacer
}

func stopList(list string) func() stopWords {
	return sync.OnceValue(func() stopWords {
		stems, pairs := map[string]bool{}, []string(nil)
		for word := range strings.FieldsSeq(list) {
			if HasHan(word) {
				pairs = append(pairs, word, " ")
			} else {
				stems[stem(word)] = true
			}
		}
		return stopWords{stems, strings.NewReplacer(pairs...)}
	})
}

func (s stopWords) wordsOf(text string) Words {
	found := Words(Tickets(text))
	for _, key := range found { // PAY-7 is not about paying
		text = strings.ReplaceAll(text, key, " ")
	}
	for _, word := range split(s.chinese.Replace(text)) {
		if runes := []rune(word); isHan(runes[0]) {
			for i := 1; i < len(runes); i++ {
				found = append(found, string(runes[i-1:i+1]))
			}
		} else if root := stem(word); !s.stems[root] && (len(runes) > 1 || unicode.IsDigit(runes[0])) {
			found = append(found, root)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// split cuts text into lower-case words, numbers and runs of Chinese; camelCase is two words.
func split(text string) []string {
	var words []string
	runes, start := []rune(width.Fold.String(text)), 0
	for i := 0; i <= len(runes); i++ {
		outside := i == len(runes) || !unicode.IsLetter(runes[i]) && !unicode.IsDigit(runes[i])
		if i > start && (outside || startsWord(runes, i)) {
			words = append(words, strings.ToLower(string(runes[start:i])))
			start = i
		}
		if outside {
			start = i + 1
		}
	}
	return words
}

func startsWord(runes []rune, i int) bool {
	before, r := runes[i-1], runes[i]
	endsAcronym := unicode.IsUpper(before) && i+2 < len(runes) && unicode.IsLower(runes[i+1]) && unicode.IsLower(runes[i+2])
	return isHan(before) != isHan(r) || unicode.IsUpper(r) && (unicode.IsLower(before) || endsAcronym)
}

var suffixes = [...]struct {
	text, becomes string
	leaves        int
}{
	{"ies", "y", 2}, {"ied", "y", 2}, {"ments", "", 4}, {"ment", "", 4}, {"ions", "", 4}, {"ion", "", 4},
	{"ings", "", 3}, {"ing", "", 3}, {"ers", "", 4}, {"er", "", 4}, {"ed", "", 3}, {"ss", "ss", 0}, {"s", "", 2},
}

// stem is crude, which is enough: it only has to treat the forms of one word alike.
func stem(word string) string {
	for _, suffix := range suffixes {
		if root, ok := strings.CutSuffix(word, suffix.text); ok && len(root) >= suffix.leaves {
			word = root + suffix.becomes
			break
		}
	}
	if len(word) > 3 {
		word = strings.TrimSuffix(word, "e")
	}
	if n := len(word); n > 3 && word[n-1] == word[n-2] && word[n-1] >= 'a' && word[n-1] <= 'z' {
		word = word[:n-1]
	}
	return word
}
