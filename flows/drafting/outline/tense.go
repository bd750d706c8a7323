package outline

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"daybook/bot/work"
	"daybook/flows/drafting/terms"
	"daybook/flows/words"
)

// Commits give orders and reports tell what happened, so a known leading verb is put in the past.
// Words that would claim an outcome (deploy, publish, release) are left as they are.
const (
	regularVerbs = ` accept add address adjust adopt align allocate allow annotate append apply assert attach avoid bump calculate call
		centralize change check clarify clean clear close collect combine compare complete compute configure consolidate continue convert correct
		cover create decouple deduplicate define delete deprecate detect disable display document downgrade enable enforce
		enhance ensure escape exclude expand explain export expose extend extract fail fetch finish fix flush force-update generate group
		guard handle harden honor honour ignore implement import improve include increase initialize inline install integrate introduce
		invalidate limit load lower mark mention merge migrate modernize modify move normalize optimize parse pass persist polish
		poll populate prepare preserve prevent print promote propagate propose protect provide prune raise reduce refactor refine refresh
		register reject relax remove rename render reorder reorganize repair replace require resolve respect restore restrict
		restructure retain retry return reuse revert revise rework sanitize save separate simplify sort stabilize standardize start
		streamline support surface switch sync tidy tighten translate treat tune tweak unify update upgrade use validate
		verify warn wire
		activate adapt automate bypass capture deactivate declare decode decrease dedupe delay delegate demonstrate derive describe
		discard disallow discover disconnect distinguish drain eliminate encode encrypt enrich evaluate exercise finalize gate hoist identify initialise
		inject instrument isolate kill localize minimize mitigate normalise notify offer optimise organize parallelize parameterize plumb
		preallocate recognise recognize reconcile recover redact redesign reformat regenerate reinforce reintroduce reload remember
		reproduce reserve restart resume revamp rotate scale seed segregate serialize serve share shorten silence specify suppress terminate throttle
		truncate unblock unexport unlock unregister widen `
	// These open a noun phrase as often ("cache miss on login"), so the next words must show an object.
	nounsToo       = ` benchmark cache count default filter force fork link list log match port push record redirect replay report request review store test track `
	irregularVerbs = ` bring:brought catch:caught cut:cut give:gave hide:hid keep:kept let:let make:made put:put read:read rebuild:rebuilt
		reset:reset rewrite:rewrote run:ran send:sent set:set show:showed speed:sped split:split take:took write:wrote defer:deferred drop:dropped
		embed:embedded emit:emitted format:formatted omit:omitted pin:pinned prefer:preferred prep:prepped skip:skipped stop:stopped
		strip:stripped swap:swapped trim:trimmed wrap:wrapped break:broke build:built cancel:cancelled cap:capped debug:debugged find:found
		forbid:forbade get:got log:logged map:mapped override:overrode redo:redid shrink:shrank teach:taught tag:tagged tell:told undo:undid unwrap:unwrapped `
	// After "and", only a verb that is hardly ever a noun is certain to be one.
	onlyVerbs = ` add allow avoid bump clarify deprecate disable enable expose fix implement improve increase introduce make prevent reduce refactor remove rename simplify skip `
)

var (
	nounFollows   = terms.Pattern(`^(for|of|is|are|was|to|should|fails?|now|no longer)\b`)
	secondVerb    = terms.Pattern(`( and|[,;]) ([a-z]+) `)
	objectFollows = terms.Pattern(`^(the|an?|all|each|every|only|that|when|\w*[A-Z_]\w*|\S+ ((\S+ )?(as|to|by|via)|the))\b`)
	forbidding    = terms.Pattern(`^(?i:do not|don['’]?t|no longer) ([a-z]+)( .+)`)
	namesProblem  = terms.Pattern(`(?i)\b(errors?|bugs?|crash|race|leak|typos?|panic|issues?|failures?|wrong|missing|broken|flaky|regression|overflow|deadlock|incorrect|warnings?|loop|hang|timeouts?|mismatch|blank|stale|duplicated?)\b`)
	sentence      = terms.Pattern(`(?i)^(don'?t|do|never|no|only|always|\w+ly|\w+ed)\b|\b(is|are|now|should|no longer|the|an?)\b`)
	chineseVerb   = terms.Pattern(`修复|修正|解决|避免|防止|处理|支持|新增|增加|添加|实现|完成|优化|调整|改|更新|升级|移除|删除|去掉|重构|补|兼容|允许|不再|接入|使用|确保|限制|统一|拆分`)
)

func pastOf(verb string) (string, bool) {
	for entry := range strings.FieldsSeq(irregularVerbs) {
		if present, past, _ := strings.Cut(entry, ":"); present == verb {
			return past, true
		}
	}
	switch {
	case !listed(regularVerbs, verb) && !listed(nounsToo, verb):
		return verb, false
	case strings.HasSuffix(verb, "e"):
		return verb + "d", true
	case strings.HasSuffix(verb, "y") && !strings.HasSuffix(verb, "ay"):
		return verb[:len(verb)-1] + "ied", true
	}
	return verb + "ed", true
}

func listed(list, word string) bool {
	for entry := range strings.FieldsSeq(list) {
		if entry == word {
			return true
		}
	}
	return false
}

// told words the subject as something that was done, in the language it was written in.
func (s subject) told() string {
	if terms.HasHan(s.text) {
		if chineseVerb().MatchString(s.text) {
			return s.text
		}
		return s.withVerb(work.Chinese)
	}
	if m := forbidding().FindStringSubmatch(s.text); m != nil && !secondVerb().MatchString(m[2]) {
		if past, _ := pastOf(m[1]); strings.HasSuffix(past, "ed") && past != m[1] && past != "sped" {
			return "stopped " + strings.Replace(strings.TrimSuffix(past, "ed")+"ing", "iing", "ying", 1) + m[2]
		}
	}
	first, rest, _ := strings.Cut(s.text, " ")
	verb := strings.ToLower(first)
	past, ok := pastOf(verb)
	if !ok && strings.HasSuffix(verb, "s") && listed(onlyVerbs, strings.TrimSuffix(strings.TrimSuffix(verb, "s"), "e")) {
		past, ok = pastOf(strings.TrimSuffix(strings.TrimSuffix(verb, "s"), "e")) // "adds", "fixes"
	}
	ok = ok && (!listed(nounsToo, verb) || objectFollows().MatchString(rest))
	pair := strings.SplitN(rest, " ", 3) // "detect and skip duplicates"
	switch {
	case ok && len(pair) == 3 && pair[0] == "and":
		if second, known := pastOf(pair[1]); known {
			return past + " and " + second + " " + pair[2]
		}
	case verb == "support" && rest != "":
		return "added support for " + strings.TrimPrefix(rest, "for ")
	case ok && rest != "" && !nounFollows().MatchString(rest):
		return past + " " + secondInPast(rest)
	case s.change == "fix" && !ok && namesProblem().MatchString(s.text) && !sentence().MatchString(s.text) && !strings.HasPrefix(verb, "fix"):
		return s.withVerb(work.English)
	}
	return midSentence(s.text)
}

// midSentence takes the capital off an opening verb. Any other word may be a name.
func midSentence(text string) string {
	first, _, _ := strings.Cut(text, " ")
	verb := strings.ToLower(first)
	_, known := pastOf(verb)
	if capitalised(verb) == first && (known || strings.HasSuffix(verb, "ed") || strings.HasSuffix(verb, "ing") || strings.Contains(irregularVerbs, ":"+verb+" ")) {
		return verb + text[len(first):]
	}
	return text
}

// withVerb supplies the verb that the conventional type stands for: "fix: login crash".
func (s subject) withVerb(lang work.Language) string {
	if s.change != "fix" && s.change != "feat" && s.change != "perf" && s.change != "refactor" {
		return s.text
	}
	return spaced(words.In(lang).Say("drafting.change."+s.change, words.Fill{Text: s.text}))
}

func secondInPast(rest string) string {
	at := secondVerb().FindStringSubmatchIndex(rest)
	if at == nil || !listed(onlyVerbs, rest[at[4]:at[5]]) || strings.Contains(" "+rest[:at[0]], " to ") || listed(regularVerbs, rest[:at[0]]) {
		return rest
	}
	past, _ := pastOf(rest[at[4]:at[5]])
	return rest[:at[4]] + past + rest[at[5]:]
}

// capitalised starts a sentence, unless its first word is an identifier such as gRPC or user_id.
func capitalised(text string) string {
	first, _, _ := strings.Cut(text, " ")
	if first == "" || strings.ContainsFunc(strings.TrimRight(first, ",;"), func(r rune) bool { return !unicode.IsLower(r) && r != '-' && r != '\'' }) {
		return text
	}
	r, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(r)) + text[size:]
}

func isForeignLetter(r rune) bool { return r >= utf8.RuneSelf && unicode.IsLetter(r) }
