package mask

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
	"github.com/zricethezav/gitleaks/v8/config"
)

// gitleaks' detector compiles every rule when it starts. Here its rules are read when a text
// first has a long word, and each is compiled when one of its keywords first appears.

type leakRule struct {
	ID          string
	Regex       string
	Path        string
	SecretGroup int
	Entropy     float64
	Keywords    []string
	Allowlists  []allowlist

	pattern func() *regexp.Regexp
}

type allowlist struct {
	RegexTarget string
	Regexes     []string

	patterns []func() *regexp.Regexp
}

type keyword struct {
	text string
	rule *leakRule
}

// leakKeywords lists the rules' keywords by their first byte.
var leakKeywords = sync.OnceValue(func() *[256][]keyword {
	var file struct{ Rules []*leakRule }
	if err := toml.Unmarshal([]byte(config.DefaultConfig), &file); err != nil {
		panic("gitleaks' built-in rules: " + err.Error())
	}
	// The prefix only widens what gitleaks prints, and is slow. In prose, punctuation also ends a key.
	forProse := strings.NewReplacer(`[\w.-]{0,50}?`, ``, `(?:[\x60'"\s;]|\\[nr]|$)`, `(?:[\x60'"\s;,.:!?&|<>()\[\]{}*]|\\[nr]|$)`)
	var index [256][]keyword
	for _, rule := range file.Rules {
		// Rules with a path are for files, and shapes has wider forms of the other two.
		if rule.Path != "" || rule.ID == "private-key" || rule.ID == "curl-auth-user" {
			continue
		}
		rule.pattern = lazyPattern(forProse.Replace(rule.Regex))
		for i, list := range rule.Allowlists {
			for _, pattern := range list.Regexes {
				rule.Allowlists[i].patterns = append(rule.Allowlists[i].patterns, lazyPattern(pattern))
			}
		}
		for _, word := range rule.Keywords {
			word = strings.ToLower(word)
			index[word[0]] = append(index[word[0]], keyword{word, rule})
		}
	}
	return &index
})

func leaks(text, lower string) (spans []span) {
	if !hasLongWord(text) {
		return nil
	}
	var rules []*leakRule
	keywords := leakKeywords()
	for i := range len(lower) - 1 {
		for _, word := range keywords[lower[i]] {
			if word.text[1] == lower[i+1] && strings.HasPrefix(lower[i:], word.text) && !slices.Contains(rules, word.rule) {
				rules = append(rules, word.rule)
			}
		}
	}
	if len(rules) == 0 {
		return nil
	}
	text = blankWide(text)
	for _, rule := range rules {
		spans = append(spans, rule.find(text)...)
	}
	return spans
}

// blankWide turns each byte outside ASCII into a space, so that a key ends where Chinese begins.
func blankWide(text string) string {
	blanked := []byte(text)
	for i, c := range blanked {
		if c >= utf8.RuneSelf {
			blanked[i] = ' '
		}
	}
	return string(blanked)
}

func (r *leakRule) find(text string) (spans []span) {
	for _, at := range r.pattern().FindAllStringSubmatchIndex(text, -1) {
		group := r.SecretGroup
		for g := 1; group == 0 && 2*g < len(at); g++ {
			if at[2*g] < at[2*g+1] {
				group = g
			}
		}
		match, start := text[at[0]:at[1]], at[2*group]
		secret := strings.TrimRight(text[start:at[2*group+1]], ".")
		if !r.allows(secret, match) {
			spans = append(spans, span{start, start + len(secret)})
		}
	}
	return spans
}

func (r *leakRule) allows(secret, match string) bool {
	commit := len(secret) == 40 && isHex(secret)
	switch {
	case isPlaceholder(secret) || strings.Contains(secret, Mark) || entropy(secret) <= r.Entropy:
		return true
	case commit && strings.HasPrefix(match, secret):
		return true
	case r.ID == "generic-api-key" && (commit || !isRandom(secret) || isOrdinary(secret) || isHex(secret) && len(secret) < 16):
		return true // this also does the work of gitleaks' stop words, without letting through a key that holds one
	}
	for _, list := range r.Allowlists {
		target := secret
		if list.RegexTarget != "" {
			target = match
		}
		if slices.ContainsFunc(list.patterns, func(pattern func() *regexp.Regexp) bool { return pattern().MatchString(target) }) {
			return true
		}
	}
	return false
}
