package mask

import (
	"strings"
	"time"
)

// Phone numbers are told by their form: libphonenumber's tables would add 4 ms to every start of the program.
var (
	// A number is digits in groups. What it is part of is judged in standsAlone.
	number = lazyPattern(`^(?:\+[1-9]\d{0,2}[ .-]?(?:\(\d{1,4}\)[ .-]?)?\d{1,12}(?:[ .-]\d{2,8}){0,4}|\(\d{3,4}\) ?\d{3,4}[ -]?\d{4}|` +
		`\d{17}[xX]|\d{6} \d{8} \d{3}[\dxX]|\d{4}(?:[ -]\d{4}){3}(?:[ -]\d{3}\b)?|\d{4}[ -]\d{6}[ -]\d{5}|` +
		`(?:(?:1|86)[ -])?(?:\d{3}[ .-]\d{3,4}[ .-]\d{4}|\d{10,})|0\d{2,3}[ -]\d{7,8})`)
	international = lazyPattern(`^(?:1[2-9]\d{9}|86\d{10,11}|(?:[2-79]\d|8[0-57-9])\d{7,11})$`)
	national      = lazyPattern(`^(?:0(?:10|2\d|[3-9]\d\d)[2-9]\d{6,7}|1?[2-9]\d\d[2-9]\d{6})$`) // Chinese landlines, North America
	chineseCell   = lazyPattern(`^(?:(?:00)?86)?1[3-9]\d{9}$`)
	bankCard      = lazyPattern(`^(?:62\d{14,17}|(?:4\d|5[1-5]|35|60|9[5-9])\d{14}|(?:4\d|60|9[5-9])\d{17}|3[47]\d{13})$`)
)

// numbers finds phone numbers, Chinese resident ID numbers and bank card numbers.
func numbers(text, lower string) (spans []span) {
	if !hasLongNumber(text) {
		return nil
	}
	const longest, context = 48, 24
	for start, taken := 0, 0; start < len(text); start++ {
		if c := text[start]; start < taken || !isDigit(c) && c != '+' && c != '(' || start > 0 && isDigit(text[start-1]) {
			continue
		}
		before := lower[max(taken, start-context):start]
		// An international number has no fixed length, so what follows it may have been matched too.
		for end := start + len(number().FindString(text[start:min(len(text), start+longest)])); end > start; {
			if standsAlone(before, text[end:]) && isPersonal(text[start:end], before) {
				spans, taken = append(spans, span{start, end}), end
				break
			}
			end = start + strings.LastIndexByte(text[start:end], ' ')
		}
	}
	return spans
}

// hasLongNumber reports whether nine digits follow each other with only a number's punctuation between.
func hasLongNumber(text string) bool {
	digits := 0
	for i := range len(text) {
		switch c := text[i]; {
		case isDigit(c):
			digits++
			if digits > 8 {
				return true
			}
		case c != ' ' && c != '-' && c != '.' && c != '(' && c != ')':
			digits = 0
		}
	}
	return false
}

// standsAlone is false for digits inside a hash, version, path, ticket key or decimal.
func standsAlone(before, after string) bool {
	if after != "" && (isAlnum(after[0]) || len(after) > 1 && strings.IndexByte(".-_", after[0]) >= 0 && isDigit(after[1])) {
		return false
	}
	if before == "" || namesPhone(before[max(0, len(before)-8):]) && !isDigit(before[len(before)-1]) {
		return true
	}
	last := before[len(before)-1]
	joined := len(before) > 1 && isAlnum(before[len(before)-2]) && strings.IndexByte("./-_", last) >= 0
	return !isAlnum(last) && last != '#' && !joined
}

func namesPhone(before string) bool {
	return containsAny(before, "phone", "tel:", "tel.", "tel ", "mobile", "call ", "cell", "电话", "手机", "联系", "座机")
}

func isPersonal(written, before string) bool {
	digits := strings.Map(func(r rune) rune {
		if strings.ContainsRune("+ .-()", r) {
			return -1
		}
		return r
	}, written)
	switch {
	case written[0] == '+':
		return international().MatchString(digits) && strings.Count(written, ".") != 1
	case isResidentID(digits) || bankCard().MatchString(digits) && passesLuhn(digits):
		return true
	case chineseCell().MatchString(digits):
		return !followsCounterWord(before)
	case digits == written && !namesPhone(before): // a timestamp or an id
		return false
	}
	// Three numbers in a row are often only that.
	return national().MatchString(digits) && (strings.ContainsAny(written, "-.(") || digits[0] == '0' || namesPhone(before))
}

// followsCounterWord reports whether the word before a number says that it is no phone's.
func followsCounterWord(before string) bool {
	words := strings.FieldsFunc(before, func(r rune) bool { return strings.ContainsRune(" :=_\"", r) })
	return len(words) > 0 && strings.Contains(" run job build pipeline commit bytes size offset ", " "+words[len(words)-1]+" ")
}

// isResidentID checks the province, the date of birth and the ISO 7064 check digit.
func isResidentID(id string) bool {
	if len(id) != 18 || id[0] == '0' || id[0] == '9' {
		return false
	}
	if born, err := time.Parse("20060102", id[6:14]); err != nil || born.Year() < 1900 || born.Year() > 2099 {
		return false
	}
	sum := 0
	for i := range 17 {
		sum = (sum + int(id[i]-'0')) * 2 % 11
	}
	return strings.EqualFold(id[17:], "10X98765432"[sum:sum+1])
}

func passesLuhn(digits string) bool {
	sum := 0
	for i := range len(digits) {
		digit := int(digits[len(digits)-1-i] - '0')
		if i%2 == 1 {
			digit = digit*2/10 + digit*2%10
		}
		sum += digit
	}
	return sum%10 == 0
}
