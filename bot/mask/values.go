package mask

import (
	"math"
	"strings"
)

// isPlaceholder reports whether a value only stands for a secret: ${TOKEN}, <password>, ****.
func isPlaceholder(value string) bool {
	if strings.HasPrefix(value, Mark) || strings.Trim(value, "*xX.") == "" || value == "pass" || value == "password" {
		return true
	}
	return strings.ContainsAny(value[:1], "$<{%[") && placeholder().MatchString(value)
}

var placeholder = lazyPattern(`^(?:\$[A-Z_][A-Z\d_]*$|\$[a-z_]+$|\$[{(]|<[\w -]+>?$|\{[{\w]|%\w+%?$|\[\w*\]?$)`)

var ordinary = lazyPattern(`^(?:v?\d+(?:\.\d+)+(?:[-+][\w.-]+)?|[A-Z][A-Z\d]+-\d+|#\d+|\d{4}-\d\d-\d\d[\dT:.Z+-]*|[\d.]{1,3}[a-zA-Z%]{1,2}|\d\d?[-~]\d\d?|` +
	`(?i:(?:sha|md|aes|rsa|base|utf|oauth|argon|pbkdf|sm|ed|hs|rs|es|u?int|float|tls|ipv)-?(?:\d{1,3}|\d?(?:024|048|096|5519))(?:id)?(?:-\w+)*)|v\d\d?|\w+://.*)$`)

// isOrdinary reports whether a value is a version, ticket key, date, amount, algorithm or link.
func isOrdinary(value string) bool { return ordinary().MatchString(value) }

func isHex(value string) bool { return strings.Trim(value, "0123456789abcdef") == "" }

// isRandom tells a generated key from a name such as getOAuth2Token or retry-after-v2,
// by how often its letters and digits alternate.
func isRandom(value string) bool {
	switches, humps := 0, 0
	for i := 1; i < len(value); i++ {
		a, b := value[i-1], value[i]
		switch {
		case isAlnum(a) && isAlnum(b) && isDigit(a) != isDigit(b):
			switches++
		case isLower(a) && isUpper(b) && (i+2 >= len(value) || !isLower(value[i+1]) || !isLower(value[i+2])):
			humps++
		}
	}
	return switches+humps >= 4 || switches+humps >= 3 && len(value) <= 20
}

// hasLongWord reports whether text has a word that could be a key: ten characters
// or more, with a digit or a capital after the first. Most text has none.
func hasLongWord(text string) bool {
	length, mixed := 0, false
	for i := range len(text) {
		c := text[i]
		if c <= ' ' || c > '~' {
			length, mixed = 0, false
			continue
		}
		mixed = mixed || isDigit(c) || length > 0 && isUpper(c)
		length++
		if length >= 10 && mixed {
			return true
		}
	}
	return false
}

// entropy is Shannon's, in bits a byte.
func entropy(value string) (bits float64) {
	var counts [256]int
	for i := range len(value) {
		counts[value[i]]++
	}
	for _, count := range counts {
		if count > 0 {
			share := float64(count) / float64(len(value))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}
