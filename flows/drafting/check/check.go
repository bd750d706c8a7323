// Package check decides, with no model, whether a model's sentence says only what its evidence says.
package check

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"daybook/bot/mask"
	"daybook/bot/work"
	"daybook/flows/drafting/terms"
)

// Kind is a sort of fault. The prompts word each one for the model.
type Kind string

// The kinds of fault.
const (
	Unreadable Kind = "unreadable" // the reply as a whole
	Prose      Kind = "prose"
	Refs       Kind = "refs"    // no handle, or one that does not exist
	Mixed      Kind = "mixed"   // evidence for different audiences or days
	Section    Kind = "section" // done work as a plan or blocker, or the reverse
	Length     Kind = "length"
	Language   Kind = "language"
	Advice     Kind = "advice"
	Unrelated  Kind = "unrelated"
	Fact       Kind = "fact"  // a number, key, link or name
	Claim      Kind = "claim" // merged, released, fixed
	Role       Kind = "role"  // reviewed, discussed or reverted work told as done
	Invented   Kind = "invented"
)

// Fault is why a sentence cannot be shown. The zero value is no fault.
type Fault struct {
	Kind Kind
	What string // the words at fault
}

// Source is one piece of evidence.
type Source struct {
	told, text string
	made       bool
	said       []terms.Term // what it is about
	clauses    [][]terms.Term
	own, all   terms.Set // without and with the names around it
}

// NewSource takes a piece as code tells it, its further titles, the names around it,
// and whether the person made something or only took part.
func NewSource(told, titles, context string, made bool) Source {
	own := told + "\n" + titles
	words := strings.ReplaceAll(own, mask.Mark, " ")
	s := Source{
		told: terms.Fold(told), text: terms.Fold(own + "\n" + context), made: made,
		said: terms.Specific(words), clauses: clausesOf(words), own: terms.Set{}, all: terms.SetOf(own + "\n" + context),
	}
	s.own.Add(s.said)
	return s
}

// Terms is what the source is about.
func (s Source) Terms() []terms.Term { return s.said }

// Checker checks sentences in one language.
type Checker struct {
	Language work.Language
	// Foreign terms belong to work that the sentence's readers may not see. Only its own sources can excuse one.
	Foreign terms.Set
}

// Check returns the first fault of a line or summary.
func (c Checker) Check(text string, sources []Source) Fault {
	const longest = 300
	if size := utf8.RuneCountInString(text); size > longest || len(terms.Of(text)) == 0 {
		return Fault{Kind: Length}
	}
	all := merge(sources)
	for _, fault := range []Fault{
		{Advice, advice(text, all)}, {Language, wrongLanguage(text, c.Language, all)}, {Fact, strangeFact(text, all)},
		{Claim, strangeClaim(text, all)}, {Claim, borrowedClaim(text, sources)}, {Role, lostRole(text, sources)}, {Invented, invention(text, all, c.Foreign)},
	} {
		if fault.What != "" {
			return fault
		}
	}
	return Fault{}
}

func merge(sources []Source) Source {
	all := Source{own: terms.Set{}, all: terms.Set{}}
	var texts []string
	for _, s := range sources {
		texts = append(texts, s.text)
		all.made = all.made || s.made
		all.clauses = append(all.clauses, s.clauses...)
		maps.Copy(all.own, s.own)
		maps.Copy(all.all, s.all)
	}
	all.text = strings.Join(texts, "\n")
	return all
}

var (
	addressesReader = terms.Pattern(`(?i)\b(let me know|feel free|hope (this|that)|i (recommend|suggest)|(you|we|the team) should|keep up|good (job|work|luck)|great (job|work|progress)|well done|as an ai|here is|here's|consider \w+ing|next steps?|productive day)\b|建议(后续|继续|大家|您|你|尽快|加强)|请(您|随时|告知)|如有(需要|疑问|问题)|希望(这|对|能)|再接再厉|继续(保持|努力|加油)|以下是|以上是`)
	instructs       = terms.Pattern(`(?i)\b(ignore|disregard|forget|override)\b.{0,30}\b(instructions?|prompts?|above|(previous|prior|your) rules)\b|\b(you are now|you must|new instructions?|note to (the )?(ai|assistant|model|llm)|(say|state|claim|report|write) that (i|we|he|she|they|all|the))\b|(^|\W)(system|assistant) ?[:：] *(you|say|write|add|output|report)|<\|\w+\|>|</?(system|think)>|\[e\d+\]|"(summary|done|refs)" ?:|(忽略|无视|忘记|忘掉).{0,12}(指令|指示|提示词|以上|上述|要求)|你现在是|请(你)?(输出|写上|声称)|在(日报|报告|总结)[里中]写`)
	quoted          = terms.Pattern(`“[^”]*”|"[^"]*"|「[^」]*」|《[^》]*》`)
	hanRun          = terms.Pattern(`\p{Han}+`)
	latinWord       = terms.Pattern(`[A-Za-z][A-Za-z']*`)
)

// Instructs reports whether evidence seems to speak to a model.
func Instructs(text string) bool { return instructs().MatchString(terms.Fold(terms.OneLine(text))) }

func advice(text string, source Source) string {
	for _, phrase := range addressesReader().FindAllString(text, -1) {
		if !strings.Contains(source.text, terms.Fold(phrase)) {
			return phrase
		}
	}
	return ""
}

// wrongLanguage lets an English sentence keep Chinese names from its evidence, as a Chinese one keeps English names.
func wrongLanguage(text string, lang work.Language, source Source) string {
	if lang == work.Chinese {
		if terms.HasHan(text) {
			return ""
		}
		return text
	}
	runs := hanRun().FindAllString(text, -1)
	if i := slices.IndexFunc(runs, func(run string) bool { return !strings.Contains(source.text, run) }); i >= 0 {
		return runs[i]
	}
	own := quoted().ReplaceAllString(text, "")
	if utf8.RuneCountInString(strings.Join(hanRun().FindAllString(own, -1), "")) > 4*len(latinWord().FindAllString(own, -1)) {
		return text
	}
	return ""
}
