package check

import (
	"slices"
	"strings"

	"daybook/flows/drafting/terms"
)

var aroundTitle = terms.Pattern(`(?m)^\S{1,40}[:：] ?|[(（][^()（）]*[)）]$`)

var clauseEnd = terms.Pattern(`[;,；，。、\n]|\. | (and|then|plus|while|which) |并且?|以及|同时`)

// clausesOf lists the terms of each statement in a piece's titles, less their areas and remarks.
func clausesOf(titles string) (clauses [][]terms.Term) {
	for _, clause := range clauseEnd().Split(aroundTitle().ReplaceAllString(titles, ""), -1) {
		if said := terms.Specific(clause); len(said) > 0 {
			clauses = append(clauses, said)
		}
	}
	return clauses
}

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
	return untranslated(text, s) > 0
}

// Share is how much of the text's subject the source holds, from 0 to 1.
func (s Source) Share(text string) float64 {
	said := terms.Specific(text)
	return float64(s.all.Count(said)) / float64(max(len(said), 1))
}

// untranslated is the most words of one of the source's clauses that text may have put in its own language
// beyond recognition. That clause shares a term with text, or has none that the glossary would recognise.
func untranslated(text string, source Source) (most int) {
	said, other := terms.SetOf(text), terms.Han
	if terms.HasHan(text) {
		other = terms.Word
	}
	for _, clause := range source.clauses {
		if said.Count(clause) > 0 || !slices.ContainsFunc(clause, isSubject) {
			lost := slices.DeleteFunc(slices.Clone(clause), func(term terms.Term) bool { return term.Kind != other || said[term] })
			most = max(most, len(lost))
		}
	}
	return most
}

func isSubject(term terms.Term) bool { return term.Kind == terms.Subject }

// invention returns a clause that strays from the source. A paraphrase brings a few words of its own;
// an invention brings more than it keeps, or a subject in a clause that keeps nothing.
func invention(text string, source Source, foreign terms.Set) string {
	// Weights in quarters of a word. A subject is known with its synonyms, so a new one is a new topic.
	const word, mostUntranslated = 4, 4
	weight := map[terms.Kind]int{terms.Han: word / 2, terms.Word: word, terms.Code: word, terms.Subject: word * 3 / 2}
	if replaces(text, source) {
		weight[terms.Subject] *= 2
	}
	clauses := slices.DeleteFunc(clauseEnd().Split(text, -1), func(clause string) bool { return len(terms.Specific(clause)) == 0 })
	for _, clause := range clauses {
		kept, added := 0, 0
		for _, term := range terms.Specific(clause) {
			switch {
			case source.own[term]:
				kept += word
			case source.all[term]:
			case foreign[term]:
				return strings.TrimSpace(clause)
			default:
				added += weight[term.Kind]
			}
		}
		allowed := max(kept, weight[terms.Han])
		if kept > 0 || len(clauses) <= len(source.clauses) { // a clause too many is no translation
			allowed += min(untranslated(clause, source), mostUntranslated) * word
		}
		if added > allowed {
			return strings.TrimSpace(clause)
		}
	}
	return ""
}

// replaces reports whether text drops a subject of a short source, so that a new one would stand in its place.
func replaces(text string, source Source) bool {
	const short = 4
	said, title := terms.SetOf(text), slices.Concat(source.clauses...)
	return len(title) <= short && slices.ContainsFunc(title, func(term terms.Term) bool { return isSubject(term) && !said[term] })
}
