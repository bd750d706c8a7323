// Package terms reduces Chinese and English text to what it is about,
// so that two wordings of the same work can be compared without a model.
package terms

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// Kind is how much is known about a term.
type Kind uint8

// The kinds of term.
const (
	Word    Kind = iota // a stem that the glossary lacks
	Code                // a number or ticket key, the same in any language
	Han                 // two neighbouring characters that the glossary lacks
	Subject             // a glossary entry, the same in both languages
	General             // a glossary entry that fits any work: fix, 优化, issue
	filler
)

// Term is a unit of meaning. Inflections, synonyms and translations give the same one.
type Term struct {
	Key  string
	Kind Kind
}

// Set is the terms of a text.
type Set map[Term]bool

// Of returns the distinct terms of text, in order.
func Of(text string) []Term {
	var found []Term
	seen, known := Set{}, glossary()
	add := func(term Term) {
		if term.Kind != filler && !seen[term] {
			seen[term] = true
			found = append(found, term)
		}
	}
	for _, key := range Tickets(text) { // PAY-7 is not about payments
		add(Term{key, Code})
		text = strings.ReplaceAll(text, key, " ")
	}
	words := split(text)
	for i := 0; i < len(words); i++ {
		if HasHan(words[i]) {
			segment([]rune(words[i]), known, add)
			continue
		}
		root := stem(words[i])
		if i+1 < len(words) { // "signed in" is "signin"
			if term, ok := known[stem(root+words[i+1])]; ok && len(words[i+1]) > 1 {
				add(term)
				i++
				continue
			}
		}
		if term, ok := known[root]; ok {
			add(term)
		} else if strings.ContainsFunc(root, unicode.IsDigit) {
			add(Term{root, Code})
		} else if len(root) > 1 {
			add(Term{root, Word})
		}
	}
	return found
}

// Specific returns the terms of text that tell one piece of work from another.
func Specific(text string) []Term {
	return slices.DeleteFunc(Of(text), func(term Term) bool { return term.Kind == General })
}

// SetOf returns the terms of text as a set.
func SetOf(text string) Set {
	set := Set{}
	set.Add(Of(text))
	return set
}

// Add puts the terms in the set.
func (s Set) Add(terms []Term) {
	for _, term := range terms {
		s[term] = true
	}
}

// Count is how many of the terms are in the set.
func (s Set) Count(terms []Term) (count int) {
	for _, term := range terms {
		if s[term] {
			count++
		}
	}
	return count
}

// HasAll reports whether every one of the terms is in the set.
func (s Set) HasAll(terms []Term) bool { return s.Count(terms) == len(terms) }

// HasHan reports whether text holds a Chinese character.
func HasHan(text string) bool { return strings.ContainsFunc(text, isHan) }

// Fold makes text comparable whatever its letter case and width.
func Fold(text string) string { return strings.ToLower(width.Fold.String(text)) }

func isHan(r rune) bool { return r > unicode.MaxLatin1 && unicode.Is(unicode.Han, r) }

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

// segment takes the longest glossary words from a run of Chinese, and pairs up the characters between them.
func segment(run []rune, known map[string]Term, add func(Term)) {
	const longestWord = 5
	for i, unknown := 0, 0; i < len(run); {
		size := min(longestWord, len(run)-i)
		for ; size > 0; size-- {
			if term, ok := known[string(run[i:i+size])]; ok {
				add(term)
				break
			}
		}
		if size > 0 {
			i, unknown = i+size, 0
			continue
		}
		if unknown++; unknown > 1 {
			add(Term{string(run[i-1 : i+1]), Han})
		}
		i++
	}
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
