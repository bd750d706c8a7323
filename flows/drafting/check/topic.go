package check

import (
	"slices"
	"strings"

	"daybook/flows/drafting/terms"
)

var aroundTitle = terms.Pattern(`(?m)^\S{1,40}: ?|\([^()]*\)$`)

var clauseEnd = terms.Pattern(`[;,；，。、\n]|\. | (and|then|plus|while|which) |并且?|以及|同时`)

// About reports whether text speaks of the source at all.
func (s Source) About(text string) bool {
	said := terms.Specific(text)
	if s.own.Count(said) > 0 {
		return true
	}
	if len(s.said) == 0 || len(said) == 0 { // "made code changes", "reviewed code"
		return s.all.Count(terms.Of(text)) > 0 && (len(s.said) == 0 || !s.made)
	}
	// Nothing can be compared where the glossary knows no word of a title in the other language.
	return untranslated(text, s) > 0 && !slices.ContainsFunc(terms.Specific(s.title()), func(term terms.Term) bool { return term.Kind == terms.Subject })
}

// Share is how much of the text's subject the source holds, from 0 to 1.
func (s Source) Share(text string) float64 {
	said := terms.Specific(text)
	return float64(s.all.Count(said)) / float64(max(len(said), 1))
}

// untranslated counts the source's words that text may have put in its own language beyond recognition.
func untranslated(text string, source Source) (count int) {
	said, other := terms.SetOf(text), terms.Han
	if terms.HasHan(text) {
		other = terms.Word
	}
	for _, term := range source.said {
		if term.Kind == other && !said[term] {
			count++
		}
	}
	return count
}

// invention returns a clause that strays from the source. A paraphrase brings a few words of its own;
// an invention brings more than it keeps, or a subject in a clause that keeps nothing.
func invention(text string, source Source, foreign terms.Set) string {
	// Weights in quarters of a word. A subject is known with its synonyms, so a new one is a new topic.
	weight := map[terms.Kind]int{terms.Han: 2, terms.Word: 4, terms.Code: 4, terms.Subject: 6}
	const word = 4
	spare, replacing := min(untranslated(text, source), 4)*word, replaces(text, source)
	said := clauses(text)
	longer := len(said) > len(clauses(source.title())) // so one clause is no translation
	for _, clause := range said {
		kept, added := 0, 0
		for _, term := range terms.Specific(clause) {
			switch {
			case source.own[term]:
				kept += word
			case source.all[term]:
			case foreign[term]:
				return strings.TrimSpace(clause)
			case term.Kind == terms.Subject && replacing:
				added += 2 * weight[term.Kind]
			default:
				added += weight[term.Kind]
			}
		}
		if spare -= max(added-max(kept, weight[terms.Han]), 0); spare < 0 || longer && kept == 0 && added > word {
			return strings.TrimSpace(clause)
		}
	}
	return ""
}

// clauses are the parts of text that have a subject.
func clauses(text string) []string {
	return slices.DeleteFunc(clauseEnd().Split(text, -1), func(clause string) bool { return len(terms.Specific(clause)) == 0 })
}

// replaces reports whether text drops a subject of a short source, so that a new one would stand in its place.
func replaces(text string, source Source) bool {
	const short = 4
	said, title := terms.SetOf(text), terms.Specific(source.title())
	return len(title) <= short && slices.ContainsFunc(title, func(term terms.Term) bool { return term.Kind == terms.Subject && !said[term] })
}

// title is what the source says, less its area and remarks.
func (s Source) title() string { return aroundTitle().ReplaceAllString(s.told, "") }
