package phrase

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"
)

//go:embed lexicon.txt
var lexiconText string

// longestSpelling bounds the search for a word, in bytes.
const longestSpelling = 24

// The English numbers, from 1 to 20 and then by tens.
const (
	cardinals = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty"
	ordinals  = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth"
)

// lexicon gives each spelling's tokens.
var lexicon = sync.OnceValue(func() map[string][]token {
	entries := englishNumbers()
	for line := range strings.Lines(lexiconText) {
		meaning, spellings, ok := strings.Cut(strings.TrimSpace(line), "= ")
		if !ok || line[0] == '#' {
			continue
		}
		var tokens []token
		for field := range strings.FieldsSeq(meaning) {
			kind, value, _ := strings.Cut(field, ":")
			n, _ := strconv.Atoi(value)
			tokens = append(tokens, token{kind: kind, n: n})
		}
		for spelling := range strings.SplitSeq(spellings, "|") {
			if singular, ok := strings.CutSuffix(spelling, "(s)"); ok {
				entries[singular], spelling = tokens, singular+"s"
			}
			entries[spelling] = tokens
		}
	}
	return entries
})

func englishNumbers() map[string][]token {
	entries := map[string][]token{}
	tens := strings.Fields(cardinals)[19:24]
	for kind, names := range map[string]string{"num": cardinals, "ord": ordinals} {
		for i, name := range strings.Fields(names) {
			n := max(i+1, (i-17)*10)
			entries[name] = []token{{kind: kind, n: n}}
			if n > 9 {
				continue
			}
			entries["oh "+name] = []token{{kind: kind, n: n, digits: 2}}
			for j, ten := range tens {
				compound := []token{{kind: kind, n: (j+2)*10 + n}}
				entries[ten+" "+name], entries[ten+"-"+name] = compound, compound
			}
		}
	}
	return entries
}
