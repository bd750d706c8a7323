package assistant

import (
	"slices"
	"strconv"
	"strings"

	"daybook/bot/textutil"
	"daybook/bot/work"
)

const (
	cardinals = "one two three four five six seven eight nine ten"
	ordinals  = "first second third fourth fifth sixth seventh eighth ninth tenth"

	cardinal   = `(?:\d+|one|two|three|four|five|six|seven|eight|nine|ten)\b`
	ordinal    = `(?:\d+(?:st|nd|rd|th)|first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|last)\b`
	hanNumber  = `(?:\d+|[一二两三四五六七八九十]+)`
	joint      = ` ?(?:,|, and|and|&|-|–|to|through|with|into) ?(?:the |line |#)?`
	entry      = `(?:lines?|items?|bullets?|points?|entry|entries|ones?|plans?|blockers?)\b`
	hanEntry   = ` ?[条條行项点个]`
	hanJoint   = ` ?[、,､和与跟及到至~-] ?第? ?`
	lineVerb   = `(?:drop|remove|delete|del|rm|cut|shorten|merge|combine|move|reword|rewrite|change|keep|only)`
	afterDigit = `(?:$|[,.;:!]| (?:and|to|into|under|please)\b)`
)

var (
	// lineNumbers finds "lines 2 and 4", "drop 3", "the second line", "the last two", 第三条 and 最后一条.
	lineNumbers = cueOf(
		`\b(?:lines?|items?|bullets?|points?|number|no\.) ?#?`+cardinal+`(?:`+joint+cardinal+`)*`,
		`\b`+lineVerb+` #?\d{1,2}\b(?:`+joint+`\d{1,2}\b)*`+afterDigit,
		`\b(?:first|last) (?:\d|two|three|four|five)\b`,
		`\b`+ordinal+`(?:`+joint+ordinal+`)*(?: `+entry+`|$)`,
		`第 ?`+hanNumber+`(?:`+hanJoint+hanNumber+`)*`+hanEntry,
		`(?:前|最后|后|倒数第)`+hanNumber+`?`+hanEntry,
		`(?:删掉?|删除|去掉|合并) ?\d{1,2}(?:`+hanJoint+`\d{1,2})*$`)
	numberOrRange = cueOf(ordinal, cardinal, hanNumber, `-|–|~|\bto\b|through|到|至`)
	fromStart     = cueOf(`^first (\d|two|three|four|five)|^前`)
	fromEnd       = cueOf(`^last (\d|two|three|four|five)|^最?后|^倒数`)
	everyLine     = cueOf(`\b(all|every|everything|each|whole|only|except|rest|others?|duplicates?|draft|report)\b`, `全部|所有|每一?[条行]|都|整[个体]|只|除了|其[他余]|重复|日报|草稿`,
		`^(please )?(make it |be )?(a bit |much )?(short(en|er)|briefer|terser|more concise)( it)?( please)?\W*$`, `^[写再]?(得|的)?(简短|精简|简洁|短)一?[点些下]\PL*$`)
	sectionNames = map[work.Section]*cue{
		work.Done:     cueOf(`\b(done|finished|completed?)\b|完成|做完|已做`),
		work.Plan:     cueOf(`\b(plan\w*|tomorrow|next|to-?do|yet)\b|计划|明[天日]|待办|还没`),
		work.Blockers: cueOf(`\b(block\w*|stuck|risks?)\b|阻塞|阻碍|卡[点住]|风险`),
	}
)

// pointsAt reports whether the message is about a line. One that gives numbers is about
// those lines, and about others only where a separate clause describes them.
func (s Situation) pointsAt(number int, line work.Line) bool {
	if slices.Contains(numbersIn(s.Message, len(s.Draft.Shown)), number) {
		return !s.countsWithinAnother(line)
	}
	inSection := work.In(line.Section, s.Draft.Lines)
	place := 1 + slices.IndexFunc(inSection, func(l work.Line) bool { return l.ID == line.ID })
	if s.namesSection(line.Section) && slices.Contains(numbersIn(s.Message, len(inSection)), place) {
		return true
	}
	if everyLine.in(s.Message) && (!lineNumbers.in(s.Message) || allBut.in(s.Message)) {
		return true
	}
	about := textutil.Keywords(s.sourcesOf([]work.Line{line}) + " " + s.kindsOf(line))
	if lineNumbers.in(s.Message) {
		return slices.ContainsFunc(clauseEnd.pattern().Split(plain(s.Message), -1), func(clause string) bool {
			return !lineNumbers.in(clause) && (removal.in(clause) || wording.in(clause)) && about.Count(textutil.Topics(clause)) > 0
		})
	}
	return about.Count(textutil.Topics(s.Message)) > 0 || s.namesSection(line.Section) || len(s.Draft.Lines) == 1 ||
		slices.Contains(s.Memory.last().Touched, line.ID)
}

var (
	clauseEnd     = cueOf(`[,;.。､、]|\b(and|then)\b`)
	allBut        = cueOf(`\b(only|except|but|rest|others?)\b|只|除了|其[他余]`)
	withinSection = cueOf(ordinal+` (plan|blocker)`, `(计划|阻塞)[里中的]*(第|最后)`)
)

// countsWithinAnother catches "the first plan item" being taken for line 1.
func (s Situation) countsWithinAnother(line work.Line) bool {
	counted := withinSection.pattern().FindString(plain(s.Message))
	name := sectionNames[line.Section]
	return counted != "" && (name == nil || !name.in(counted))
}

func (s Situation) namesSection(section work.Section) bool {
	if name := sectionNames[section]; name != nil && name.in(s.Message) {
		return true
	}
	return slices.ContainsFunc(s.Draft.Layout, func(h work.Heading) bool {
		return h.Section == section && h.Title != "" && strings.Contains(plain(s.Message), plain(h.Title))
	})
}

var kindsInChinese = map[work.Kind]string{work.Meeting: "会议 开会", work.Review: "评审", work.Document: "文档", work.Chat: "讨论 沟通", work.Comment: "讨论 评论"}

// kindsOf lets "the meetings" point at a line that names only the meeting.
func (s Situation) kindsOf(line work.Line) (kinds string) {
	for _, e := range s.Draft.Evidence {
		if slices.Contains(line.Evidence, e.ID) {
			kinds += " " + string(e.Kind) + " " + kindsInChinese[e.Kind]
		}
	}
	return kinds + " " + strings.Join(line.Tags, " ")
}

// numbersIn lists the line numbers that text gives, in a list of that many lines.
func numbersIn(text string, count int) (numbers []int) {
	for _, phrase := range lineNumbers.pattern().FindAllString(plain(text), -1) {
		tokens := numberOrRange.pattern().FindAllString(phrase, -1)
		n := 1
		if len(tokens) > 0 {
			n = valueOf(tokens[len(tokens)-1], count)
		}
		switch {
		case strings.HasPrefix(phrase, "倒数"):
			numbers = append(numbers, count+1-n)
		case fromEnd.in(phrase):
			numbers = append(numbers, between(count+1-n, count, count)...)
		case fromStart.in(phrase):
			numbers = append(numbers, between(1, n, count)...)
		default:
			for i, token := range tokens {
				if n := valueOf(token, count); n > 0 && (token != "one" || i == 0 || !strings.HasSuffix(phrase, " one")) {
					numbers = append(numbers, n)
				} else if n == 0 && i > 0 && i+1 < len(tokens) {
					numbers = append(numbers, between(valueOf(tokens[i-1], count), valueOf(tokens[i+1], count), count)...)
				}
			}
		}
	}
	return numbers
}

func between(first, last, count int) (numbers []int) {
	for n := max(first, 1); n <= min(last, count); n++ {
		numbers = append(numbers, n)
	}
	return numbers
}

// valueOf reads 3, 3rd, three, third, 三 or 二十三, and gives 0 for anything else.
func valueOf(token string, last int) int {
	if token == "last" {
		return last
	}
	if n, err := strconv.Atoi(strings.TrimRight(token, "stndrh")); err == nil {
		return n
	}
	if i := max(slices.Index(strings.Fields(cardinals), token), slices.Index(strings.Fields(ordinals), token)); i >= 0 {
		return i + 1
	}
	digit := func(s string) int {
		return 1 + slices.Index(strings.Split("一二三四五六七八九", ""), strings.ReplaceAll(s, "两", "二"))
	}
	if tens, units, found := strings.Cut(token, "十"); found {
		return max(digit(tens), 1)*10 + digit(units)
	}
	return digit(token)
}
