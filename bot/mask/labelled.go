package mask

import (
	"strings"
	"unicode/utf8"
)

// A password is chosen by a person and may look like anything. A key is generated, and looks random.
var (
	passwordLabels = [...]string{"password", "passwd", "passphrase", "passcode", "pwd", " pw", "_pass", "密码", "密碼", "口令"}
	keyLabels      = [...]string{"secret", "token", "apikey", "api_key", "api-key", "api key", "accesskey", "access_key", "access key",
		"secret_key", "secretkey", "secret key", "private_key", "encrypt_key", "app_key", "appkey", "密钥", "秘钥", "私钥", "令牌"}
)

// Longer connectors come first, so that "is now" is not read as "is".
var connectors = [...]string{":=", "=>", "=", ":", "is now ", "is ", "was ", "changed to ", "set to ", "reset to ", "to ",
	"已经", "已", "就", "还", "现在", "是", "为", "為", "修改", "更改", "改", "重置", "设置", "设", "更新", "换", "成", "了"}

// labelled finds values that the words before them call secret: password=…, 密码是….
func labelled(text, lower string) (spans []span) {
	search := func(label string, password bool) {
		for from := 0; ; {
			i := strings.Index(lower[from:], label)
			if i < 0 {
				return
			}
			start := from + i
			from = start + len(label)
			value := valueAfter(text, lower, from)
			value.chinese = label[0] >= utf8.RuneSelf
			value.setting = label[0] != ' ' && start > 0 && (isAlnum(text[start-1]) || text[start-1] == '_' || text[start-1] == '-') || label[0] == '_'
			if password && value.isPassword() || !password && value.isKey() {
				if value.end >= from+maxValue {
					value.end = wordEnd(text, value.end, "")
				}
				spans = append(spans, value.span)
				from = value.end
			}
		}
	}
	for _, label := range passwordLabels {
		search(label, true)
	}
	for _, label := range keyLabels {
		search(label, false)
	}
	return spans
}

// labelledValue is what follows a label, and how the two are joined.
type labelledValue struct {
	span
	text      string
	connector string // "=", ":", "is ", "是"…; empty if only space
	quoted    bool
	last      bool // nothing follows it in its clause
	chinese   bool
	setting   bool // the label ends a longer name: DB_PASSWORD
}

// maxValue is as far as a value is read to judge it, which keeps the search linear.
const maxValue = 512

func wordEnd(text string, at int, stops string) int {
	for at < len(text) && text[at] > ' ' && text[at] < utf8.RuneSelf && strings.IndexByte(stops, text[at]) < 0 {
		at++
	}
	return at
}

func valueAfter(text, lower string, at int) (value labelledValue) {
	text, lower = text[:min(len(text), at+maxValue)], lower[:min(len(text), at+maxValue)]
	if at < len(text) && (text[at] == '_' || isLetter(text[at]) && !isChineseBefore(text, at)) {
		return value // passwordless, token_count
	}
	skip := func(set string) { at = len(text) - len(strings.TrimLeft(text[at:], set)) }
	if rest := strings.TrimLeft(text[at:], `\"'*`+"`"); strings.HasPrefix(strings.TrimLeft(rest, " "), ":") || strings.HasPrefix(rest, "=") {
		at = len(text) - len(rest)
	}
	at += len(labelQualifier(lower[at:]))
	for linked := true; linked; {
		skip(" \t")
		linked = false
		for _, connector := range connectors {
			if strings.HasPrefix(lower[at:], connector) {
				at, linked, value.connector = at+len(connector), true, connector
				break
			}
		}
	}
	if value.connector == ":" && strings.IndexAny(text[at:], "\r\n") == 0 {
		skip(" \t\r\n")
		value.connector = "" // the next line may be about anything
	}
	for _, pair := range [...][2]string{{`\"`, `\"`}, {`"`, `"`}, {"'", "'"}, {"`", "`"}, {"“", "”"}, {"「", "」"}} {
		if inner, opened := strings.CutPrefix(text[at:], pair[0]); opened {
			at += len(pair[0])
			if inner, _, closed := strings.Cut(inner, pair[1]); closed && !strings.Contains(inner, "\n") {
				value.span, value.text, value.quoted, value.last = span{at, at + len(inner)}, inner, true, true
				return value
			}
			break
		}
	}
	stops := `"'` + "`"
	if value.connector == "=" {
		stops += "&;"
	}
	value.text = strings.TrimRight(text[at:wordEnd(text, at, stops)], `.,;:)}\`)
	value.span = span{at, at + len(value.text)}
	rest := strings.TrimLeft(text[value.end:], " \t")
	value.last = rest == "" || strings.ContainsAny(rest[:1], "\r\n.,;)}&") || strings.HasPrefix(rest, "。")
	return value
}

// labelQualifier is the " for the staging db" of "password for the staging db is …".
func labelQualifier(lower string) string {
	const longest = 48
	if !strings.HasPrefix(lower, " for ") && !strings.HasPrefix(lower, " of ") && !strings.HasPrefix(strings.TrimPrefix(lower, " "), "(") {
		return ""
	}
	clause, _, _ := strings.Cut(lower[:min(len(lower), longest)], "\n")
	for i := range len(clause) {
		if rest := clause[i:]; rest[0] == ':' || strings.HasPrefix(rest, " is ") || strings.HasPrefix(rest, "是") {
			return clause[:i]
		}
	}
	return ""
}

func isChineseBefore(text string, at int) bool { return text[at-1] >= utf8.RuneSelf }

func (v labelledValue) isPassword() bool {
	if len(v.text) < 4 || isPlaceholder(v.text) || isPlainWord(v.text) || isOrdinary(v.text) && v.connector != "=" || isCode(v.text) && !v.quoted {
		return false
	}
	unusual := strings.ContainsAny(v.text, "0123456789!@#$%^&*+") && !strings.Contains(v.text, " ")
	switch v.connector {
	case "=", ":=", "=>":
		return true
	case ":":
		return unusual || v.quoted || v.last && (v.chinese || v.setting || len(v.text) >= 6)
	case "", "to ", "了":
		return unusual && len(v.text) >= 6 && !strings.ContainsAny(v.text[:1], "(/-#.,")
	}
	return unusual || v.quoted || v.chinese && v.last
}

func (v labelledValue) isKey() bool {
	if len(v.text) < 8 || isPlaceholder(v.text) || isOrdinary(v.text) || isCode(v.text) || strings.Contains(v.text, " ") {
		return false
	}
	if v.connector == "" || v.connector == "to " { // "fix token 3f2a9c1b" names a commit
		return len(v.text) >= 16 && isRandom(v.text) && (!isHex(v.text) || len(v.text) != 40)
	}
	assigned := v.connector == "=" || v.quoted || v.chinese || v.setting
	return isRandom(v.text) || assigned && strings.ContainsAny(v.text, "0123456789")
}

var code = lazyPattern(`^(?:[\w.]+\(|[a-zA-Z]\w*(?:\.[a-zA-Z_]+)+(?:\[|$)|\.{0,2}/[\w.-]+/)`)

// isCode reports whether a value is a call, a field or a path: os.Getenv(…), cfg.Password, /run/secrets/db.
func isCode(value string) bool { return strings.ContainsAny(value, "(./") && code().MatchString(value) }

// isPlainWord reports whether a value says something about a password instead of being one.
func isPlainWord(value string) bool {
	const words = " true false null none empty required optional string hidden redacted secret password invalid incorrect wrong missing" +
		" expired changed updated rotated reset fixed unset enabled disabled bcrypt scrypt hash hashed plaintext encrypted "
	return len(value) < 12 && strings.Contains(words, " "+lowerASCII(value)+" ")
}
