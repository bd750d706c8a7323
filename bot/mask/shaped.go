package mask

import (
	"regexp"
	"strings"
	"sync"
)

// shape is a secret that gitleaks has no rule for. Its pattern's first group is the secret.
type shape struct {
	keywords []string
	pattern  func() *regexp.Regexp
	random   bool // words also fit the pattern
}

func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var shapes = [...]shape{
	{[]string{"private key"}, lazyPattern(`(-----BEGIN[A-Z0-9 ]* PRIVATE KEY(?: BLOCK)?-----(?:(?:[^-]|-[^-])*-----END[A-Z0-9 ]*-----|(?:\s*[\w+/=]{16,}|\s*[\w-]+: [\w,-]+)+(?:\n[\w+/=]+)?))`), false},
	{[]string{"sk-", "sk_", "xai-"}, lazyPattern(`\b((?:g?sk[-_]|xai-)[\w-]{20,})`), true},
	{[]string{"bearer ", "basic "}, lazyPattern(`(?i)\b(?:bearer|basic) +([\w.~+/-]{16,}=*)`), true},
	{[]string{"authorization"}, lazyPattern(`(?i)authorization["']?\s*[:=]\s*["'\[]?(?:bearer|basic|token) +([\w.~+/-]{8,}=*)`), true},
	{[]string{"@tcp(", "@unix("}, lazyPattern(`\w:(\S+)@(?:tcp|unix)\(`), false},
	{[]string{"mysql"}, lazyPattern(`\bmysql\w* (?:[^\s]+ +){0,10}?-p([^\s\x{80}-\x{10FFFF}]{4,})`), false},
	{[]string{"sshpass", "redis-cli"}, lazyPattern(`\b(?:sshpass -p ?|redis-cli (?:[^\s]+ +){0,10}?-a )([^\s\x{80}-\x{10FFFF}]{4,})`), false},
	{[]string{"curl"}, lazyPattern(`\s(?:-u ?|--user[ =])["']?[\w.@$-]*:([^\s"'\x{80}-\x{10FFFF}]{4,})`), false},
	{[]string{"/hook/"}, lazyPattern(`/bot/v\d/hook/([\w-]{16,})`), false},
	{[]string{"hooks.slack.com"}, lazyPattern(`hooks\.slack\.com/\w+/([\w/]{16,})`), false},
	{[]string{"/api/webhooks/"}, lazyPattern(`/api/webhooks/\d+/([\w-]{16,})`), false},
	{[]string{"/private-"}, lazyPattern(`/private-([0-9a-f]{16,})/`), false},
	{[]string{"key=", "sig=", "sign=", "signature=", "ticket="}, lazyPattern(`(?i)[?&](?:key|sig|sign|(?:x-\w+-)?signature|ticket)=([\w%+/=-]{16,})`), true},
	{[]string{"t-g", "u-"}, lazyPattern(`\b(t-g\w{30,}|u-[\w.]{40,})`), true},
	{[]string{"xox", "xapp-"}, lazyPattern(`\b((?:xox[abeprs]|xapp)-\d[\w-]{16,})`), false},
	{[]string{"ghp_", "gho_", "ghs_", "ghu_", "glpat-"}, lazyPattern(`\b(gh[posu]_\w{20,}|glpat-[\w-]{20,}(?:\.\w+)*)`), true},
}

func shaped(text, lower string) []span {
	spans := urlPasswords(text)
	for _, shape := range shapes {
		if !containsAny(lower, shape.keywords...) || shape.random && !hasLongWord(text) {
			continue
		}
		for _, at := range shape.pattern().FindAllStringSubmatchIndex(text, -1) {
			if secret := text[at[2]:at[3]]; !isPlaceholder(secret) && (!shape.random || isRandom(secret)) {
				spans = append(spans, span{at[2], at[3]})
			}
		}
	}
	return spans
}

var userInfo = lazyPattern(`://(?:[\w.%+@-]*:([^\s/]+|[^\s/\d][^\s@]*)|([\w-]{20,}))@[\w\[]`)

// urlPasswords finds scheme://user:PASSWORD@host and scheme://TOKEN@host.
func urlPasswords(text string) (spans []span) {
	if !strings.Contains(text, "://") || !strings.Contains(text, "@") {
		return nil
	}
	for _, at := range userInfo().FindAllStringSubmatchIndex(text, -1) {
		secret := span{max(at[2], at[4]), max(at[3], at[5])}
		if !isPlaceholder(text[secret.start:secret.end]) {
			spans = append(spans, secret)
		}
	}
	return spans
}
