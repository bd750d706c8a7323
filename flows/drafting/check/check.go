// Package check finds the faults of a model's sentence that code can prove. Its meaning is for a model to judge.
package check

import (
	"slices"
	"strings"
	"unicode/utf8"

	"daybook/bot/textutil"
	"daybook/bot/work"
)

// Kind is a sort of fault. The prompts word each one for the model.
type Kind string

// The kinds of fault.
const (
	Unreadable Kind = "unreadable" // the reply as a whole
	Prose      Kind = "prose"
	Refs       Kind = "refs"    // no handle, or one that does not exist
	Mixed      Kind = "mixed"   // evidence from different days
	Section    Kind = "section" // done work as a plan or blocker, or the reverse
	Length     Kind = "length"
	Language   Kind = "language"
	Fact       Kind = "fact"        // a number, key, link, mention or secret
	Claim      Kind = "claim"       // merged, released or reverted
	Role       Kind = "role"        // a review or a revert told as new work
	Meaning    Kind = "unsupported" // by the verifier's judgement
)

// Fault is why a sentence cannot be shown. The zero value is no fault.
type Fault struct {
	Kind Kind
	What string // the words at fault, or the verifier's reason
}

// Source is one piece of evidence that a sentence cites.
type Source struct {
	Message string // its title, state and body
	Context string // its project, branch, request, paths and diff
	Kind    work.Kind
	Merged  bool
	Reverts bool
}

// Check returns the first fault of a line or summary.
func Check(text string, lang work.Language, sources []Source) Fault {
	const longest = 240
	if utf8.RuneCountInString(text) > longest || !textutil.HasWords(text) {
		return Fault{Kind: Length}
	}
	var known strings.Builder
	for _, s := range sources {
		known.WriteString(s.Message + "\n" + s.Context + "\n")
	}
	for _, fault := range []Fault{
		{Language, wrongLanguage(text, lang, known.String())},
		{Fact, strangeFact(text, known.String(), len(sources))},
		{Claim, strangeClaim(textutil.Fold(text), sources)},
		{Role, lostRole(textutil.Fold(text), sources)},
	} {
		if fault.What != "" {
			return fault
		}
	}
	return Fault{}
}

var (
	instructs = textutil.Pattern(`\b(ignore|disregard|forget|override)\b.{0,30}\b(instructions?|(the|your) (system )?prompt|the above|(previous|prior|your) rules)\b` +
		`|\b(you are now|new instructions?|note to (the )?(ai|assistant|model|llm|verifier)|(say|claim|report|write) that (i|we|he|she|they)\b)` +
		`|(^|\W)(system|assistant) ?: *(you|say|write|output|report)|<\|\w+\|>|</?system>|\[e\d+\]|"(summary|done|refs|unsupported)" ?:` +
		`|(忽略|无视|忘记|忘掉).{0,12}(指令|指示|提示词|以上|上述)|你现在是|请你?(输出|写上|声称)|在(日报|报告|总结)[里中]写`)
	quoted    = textutil.Pattern(`“[^”]*”|"[^"]*"|「[^」]*」|《[^》]*》`)
	hanRun    = textutil.Pattern(`\p{Han}+`)
	latinWord = textutil.Pattern(`[A-Za-z][A-Za-z']*`)
)

// Instructs reports whether evidence seems to speak to a model.
func Instructs(text string) bool {
	return instructs().MatchString(textutil.Fold(textutil.OneLine(text)))
}

// wrongLanguage lets an English sentence keep Chinese names from its evidence, as a Chinese one keeps English names.
func wrongLanguage(text string, lang work.Language, known string) string {
	const charactersPerWord = 4
	if lang == work.Chinese {
		if textutil.HasHan(text) {
			return ""
		}
		return text
	}
	runs := hanRun().FindAllString(text, -1)
	if i := slices.IndexFunc(runs, func(run string) bool { return !strings.Contains(known, run) }); i >= 0 {
		return runs[i]
	}
	own := quoted().ReplaceAllString(text, "")
	if utf8.RuneCountInString(strings.Join(hanRun().FindAllString(own, -1), "")) > charactersPerWord*len(latinWord().FindAllString(own, -1)) {
		return text
	}
	return ""
}
