package check

import (
	"slices"
	"strconv"
	"strings"

	"daybook/bot/mask"
	"daybook/bot/textutil"
)

var (
	link        = textutil.Pattern(`(\b[a-z][a-z0-9+]*://|\bwww\.|\bmailto:)[!-~]*[\w/]|<[@!#][^<>]*>|\]\([^)]*\)|[\w.+-]*@[\w\p{Han}]+(?:[./-]\w+)*`)
	requestName = textutil.Pattern(`\b(?:pr|mr|issue|pull request|merge request)s? ?[#!/]?(\d+)|[#!](\d+)`)
	hash        = textutil.Pattern(`\b[0-9a-f]{7,40}\b`)
	thousands   = textutil.Pattern(`(\d),(\d{3})\b`)
	// A number that is part of a name, as in OAuth2 or 3D, is for the verifier.
	quantity = textutil.Pattern(`(?:^|[^\w.])v?(\d+(?:\.\d+)*)( ?%|d\b|fa\b|xx\b)?`)
	numeral  = textutil.Pattern(`\d+(?:\.\d+)*(?: ?%)?`)
)

// spelt are the small numbers as words, from one.
var spelt = []string{"one 一", "two twice second 两 二", "three third 三", "four 四", "five 五", "six 六", "seven 七", "eight 八", "nine 九", "ten 十"}

// strangeFact returns a secret, link, mention, key or number that is not known. A sentence may count what it cites.
func strangeFact(text, known string, cited int) string {
	if strings.Contains(text, mask.Mark) && !strings.Contains(known, mask.Mark) {
		return mask.Mark
	}
	keys := textutil.Tickets(text)
	text, known = textutil.Fold(text), textutil.Fold(known)
	for _, name := range slices.Concat(link().FindAllString(text, -1), keys) {
		if !mentions(known, strings.ToLower(name)) {
			return name
		}
		text = strings.ReplaceAll(text, strings.ToLower(name), " ")
	}
	for _, m := range requestName().FindAllStringSubmatch(text, -1) {
		if !slices.ContainsFunc(requestName().FindAllStringSubmatch(known, -1), func(k []string) bool { return k[1]+k[2] == m[1]+m[2] }) {
			return m[0]
		}
	}
	text = requestName().ReplaceAllString(text, " ")
	for _, id := range hash().FindAllString(text, -1) {
		if strings.ContainsAny(id, "0123456789") && !strings.Contains(known, id) {
			return id
		}
	}
	return strangeNumber(hash().ReplaceAllString(text, " "), known, cited)
}

// mentions reports whether text holds the name whole: PAY-1 is not in PAY-12.
func mentions(text, name string) bool {
	for _, after := range strings.Split(text, name)[1:] {
		if after == "" || !strings.ContainsRune("0123456789abcdefghijklmnopqrstuvwxyz", rune(after[0])) {
			return true
		}
	}
	return false
}

func strangeNumber(text, known string, cited int) string {
	plain := func(text string) string { return thousands().ReplaceAllString(text, "$1$2") }
	have := numeral().FindAllString(plain(known), -1)
	for _, m := range quantity().FindAllStringSubmatch(plain(text), -1) {
		number, suffix := m[1], strings.TrimSpace(m[2])
		given := func(had string) bool {
			digits := strings.TrimRight(had, " %")
			return (digits == number || strings.HasPrefix(digits, number+".")) && (suffix != "%" || digits != had)
		}
		if (suffix == "" || suffix == "%") && !slices.ContainsFunc(have, given) && (suffix == "%" || !isCount(number, known, cited)) {
			return number + suffix
		}
	}
	return ""
}

// isCount reports whether a small number could count the cited pieces, or is spelt out in them.
func isCount(number, known string, cited int) bool {
	n, err := strconv.Atoi(number)
	if err != nil || n < 1 {
		return false
	}
	return n <= cited || n <= len(spelt) && slices.ContainsFunc(strings.Fields(spelt[n-1]), func(word string) bool { return mentions(known, word) })
}
