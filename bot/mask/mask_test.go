package mask

import (
	"bytes"
	"errors"
	"log/slog"
	"math/rand/v2"
	"regexp/syntax"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot/work"
)

const (
	hex   = "0123456789abcdef"
	upper = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
	alnum = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
)

// Secrets are made at run time, so that no scanner finds one in the repository.
type generator struct{ *rand.Rand }

func seeded() generator { return generator{rand.New(rand.NewPCG(1, 2))} }

func (g generator) of(alphabet string, length int) string {
	text := make([]byte, length)
	for i := range text {
		text[i] = alphabet[g.IntN(len(alphabet))]
	}
	return string(text)
}

func (g generator) uuid() string {
	return strings.Join([]string{g.of(hex, 8), g.of(hex, 4), g.of(hex, 4), g.of(hex, 4), g.of(hex, 12)}, "-")
}

func withCheckDigit(body string, valid func(string) bool) string {
	for _, digit := range "0123456789X" {
		if valid(body + string(digit)) {
			return body + string(digit)
		}
	}
	return ""
}

func assertMasks(t *testing.T, frame, secret string) {
	t.Helper()
	text := strings.ReplaceAll(frame, "§", secret)
	masked, changed := Text(text)
	assert.Equal(t, strings.ReplaceAll(frame, "§", Mark), masked, text)
	assert.True(t, changed, text)
	_, changed = Text(masked)
	assert.False(t, changed, masked)
}

func TestMasksSecretsThatAreKnownByTheirShape(t *testing.T) {
	g := seeded()
	for range 10 {
		for _, secret := range []string{
			"ghp" + "_" + g.of(alnum, 36), "glpat" + "-" + g.of(alnum, 20), "AKI" + "A" + g.of(upper, 16),
			"sk" + "-" + g.of(hex, 32), "sk" + "-proj-" + g.of(alnum, 48), "sk" + "_live_" + g.of(alnum, 24),
			"AIz" + "a" + g.of(alnum, 35), "npm" + "_" + g.of(alnum, 36), "LTA" + "I" + g.of(alnum, 20),
			"xox" + "b-" + g.of("123456789", 11) + "-" + g.of("123456789", 12) + "-" + g.of(alnum, 24),
			"ey" + "J" + g.of(alnum, 30) + ".ey" + "J" + g.of(alnum, 40) + "." + g.of(alnum, 43),
			"-----BEGIN RSA PRIVATE" + " KEY-----\n" + g.of(alnum, 64) + "\n-----END RSA PRIVATE KEY-----",
			"-----BEGIN PRIVATE" + " KEY-----\n" + g.of(alnum, 64) + "\n" + g.of(alnum, 30),
			"138" + "12345678", "138" + " 1234 5678", "+86 138" + "-1234-5678", "１３８" + "１２３４５６７８", "010" + "-62345678",
			"+1 650" + " 253 0000", "(650)" + " 253-0000", "650" + "-253-0000", "+44 20" + " 7031 3000",
			withCheckDigit("110105"+"19491231"+g.of("0123456789", 3), isResidentID),
			withCheckDigit("622202"+g.of("0123456789", 12), passesLuhn), "4111 1111" + " 1111 1111",
		} {
			for _, frame := range []string{"§", "use § here", "换成§了", "（§），好", "(§), then §.", "see §, gitleaks:allow"} {
				assertMasks(t, frame, secret)
			}
		}
	}
}

func TestMasksSecretsThatAreKnownByTheirPlace(t *testing.T) {
	g := seeded()
	for _, frame := range []string{
		"密码是§，别外传", "数据库密码：§", "密码改成了 § 记得换", "测试账号 admin 密码 §", "口令为“§”", "the password is §.", "password: § for now",
		"DB_PASSWORD=§ make", `{"password": "§"}`, "Server=db;Pwd=§;Port=1", "ＰＡＳＳＷＯＲＤ＝§", "--password §", "reset the password to §",
		"the password for the staging db is §", "密码（测试环境）：§", "密码：\r\n§", "user admin pw §", "curl -s -u 'bob:§' example.com", "mysql -p§ a; mysql -h db -p§ b",
		"postgres://app:§@db.example.com:5432/app", "连接redis://:§@cache即可", "app:§@tcp(db:3306)/app", "mysql -u root -p§ app",
	} {
		for _, password := range []string{"hunter" + "2", "Abc@" + "12345", "123" + "456", "md" + "123456", "P@ss" + "w0rd!", g.of(alnum, 14) + "7"} {
			assertMasks(t, frame, password)
		}
	}
	assertMasks(t, "密码是§", "sunshine")
	assertMasks(t, `password="§"`, "correct horse battery")
	assertMasks(t, "password=§ ok", g.of(alnum, 2000))
	assertMasks(t, "§/§，或 100 §", "138"+" 1234 5678")
	assertMasks(t, "call § 10 times", "+1 650"+" 253 0000")
	for _, frame := range []string{
		"https://open.feishu.cn/open-apis/bot/v2/hook/§", "https://oapi.dingtalk.com/robot/send?access_token=§&a=1", "密钥是§。", "app_secret: §",
		"https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=§", "Authorization: Bearer §", "the API key is §", "token是§吧", "https://§@git.example.com/a.git",
	} {
		for _, key := range []string{g.uuid(), g.of(hex, 32), g.of(hex, 40), g.of(alnum, 32)} {
			assertMasks(t, frame, key)
		}
	}
}

var ordinaryTexts = []string{
	"fix password reset", "token bucket", "修改密码页面", "密码是必填项", "密码改为 bcrypt 加密", "修复密码 PAY-1234 的问题", "密码：8-20位",
	"the password is required", "password: validate length on submit", "hash password to sha256", "Fix password (#12345)", "password = cfg.Password",
	"password=${DB_PASSWORD}", "password_file: /run/secrets/db", "token: refresh before expiry", "max_tokens=4096", "api: v2.45.0-rc.1",
	"api: 3f2a9c1b7d", "Revert auth: 9fceb02d0ae598e95dc970b74767f19372d61af8", "sourcegraph 9fceb02d0ae598e95dc970b74767f19372d61af8",
	"key: PAY-1234567", "request 123e4567-e89b-12d3-a456-426614174000", "v0.0.0-20240620070341-3dff1577cd52", "2026-03-10 18:30:00 +0800",
	"2026-03-10T18:30:00+08:00", "at 1773138600 or 1773138600000 or 1773138600000000000", "20260310183000", "1773138600.123456", "10.138.123.45:8080",
	"https://github.com/o/r/actions/runs/13812345678", "run 13812345678", "a13812345678f", "6222020000000000001", "110105194912310021",
	"git@github.com:o/r.git", "ssh://git@git.example.com:22/a", "http://localhost:8080/@mei", "sk-learn-pipeline-for-ranking", "basic authentication-middleware",
	"auth: addOAuth2TokenRefresh", "+1234 -567 lines", "200 400 8000", "+52345678.90", "password for guests is optional", "password:\n  min: 8", "mei@example.com", "tokenizer=cl100k_base",
}

func TestLeavesOrdinaryText(t *testing.T) {
	for _, text := range ordinaryTexts {
		masked, changed := Text(text)
		assert.Equal(t, text, masked)
		assert.False(t, changed)
	}
}

// matching makes a random text that a pattern matches.
func (g generator) matching(pattern *syntax.Regexp) (text string) {
	times := 1
	switch pattern.Op {
	case syntax.OpLiteral:
		if pattern.Flags&syntax.FoldCase != 0 {
			return strings.ToLower(string(pattern.Rune))
		}
		return string(pattern.Rune)
	case syntax.OpCharClass:
		var choices []byte
		for i := 0; i < len(pattern.Rune); i += 2 {
			for r := max(pattern.Rune[i], '\n'); r <= min(pattern.Rune[i+1], '~'); r++ {
				choices = append(choices, byte(r))
			}
		}
		return g.of(string(choices), 1)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "."
	case syntax.OpAlternate:
		return g.matching(pattern.Sub[g.IntN(len(pattern.Sub))])
	case syntax.OpPlus:
		times = 12
	case syntax.OpRepeat:
		times = min(max(pattern.Min, pattern.Max), pattern.Min*2)
	}
	for range times {
		for _, part := range pattern.Sub {
			text += g.matching(part)
		}
	}
	return text
}

func TestMasksWhatEveryGitleaksRuleDescribes(t *testing.T) {
	g, rules := seeded(), map[string]bool{}
	for _, keywords := range leakKeywords() {
		for _, word := range keywords {
			require.Greater(t, len(word.text), 1)
			pattern, err := syntax.Parse(word.rule.Regex, syntax.Perl)
			require.NoError(t, err)
			// Not every text that a pattern matches passes its rule's entropy test, so each rule has several tries.
			for try := 0; try < 20 && !rules[word.rule.ID]; try++ {
				text := word.text + " 换成" + g.matching(pattern) + "了"
				if found := word.rule.find(blankWide(text)); len(found) > 0 {
					masked, _ := Text(text)
					assert.NotContains(t, masked, text[found[0].start:found[0].end], word.rule.ID)
					rules[word.rule.ID] = true
				}
			}
			assert.True(t, rules[word.rule.ID], word.rule.ID)
		}
	}
	assert.Greater(t, len(rules), 200)
}

func TestEvidence(t *testing.T) {
	key := "sk" + "-" + seeded().of(hex, 32)
	given := work.Evidence{ID: "1", Title: key, Detail: key, Branch: key, Tags: []string{key}, URL: "https://mei:" + "pw@example.com/a?token=" + key}
	assert.Equal(t, work.Evidence{ID: "1", Title: Mark, Detail: Mark, Branch: Mark, Tags: []string{Mark}, URL: "https://example.com/a", Masked: true}, Evidence(given))
	assert.Equal(t, key, given.Tags[0])

	clean := work.Evidence{Title: "fix login", URL: "https://example.com/commit/9fceb02d0ae598e95dc970b74767f19372d61af8?w=1#L2"}
	assert.Equal(t, clean, Evidence(clean))
	assert.Equal(t, work.Evidence{Paths: []string{Mark}}, Evidence(work.Evidence{Paths: []string{key}}))
}

func TestLogLines(t *testing.T) {
	key := "sk" + "-" + seeded().of(hex, 32)
	var out bytes.Buffer
	log := slog.New(slog.NewJSONHandler(&out, &slog.HandlerOptions{ReplaceAttr: Attr})).With("early", key)
	log.Info("sent "+key, "error", errors.New(key), slog.Group("db", "password", "hunter"+"2", "body", []byte(key)), "list", []string{key}, "tokens", "12")
	assert.Equal(t, 6, strings.Count(out.String(), Mark), out.String())
	assert.Contains(t, out.String(), `"tokens":"12"`)
}

func FuzzMaskingTwiceChangesNothing(f *testing.F) {
	for _, text := range []string{"密码是\u200babc123\xff", "password='", "a://b:c@d token=a1b2c3d4e5", "＋86 138" + "12345678"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		masked, _ := Text(text)
		again, changed := Text(masked)
		require.Equal(t, masked, again)
		require.False(t, changed)
	})
}

func BenchmarkText(b *testing.B) {
	for name, text := range map[string]string{
		"english": "Paired with Mei on the password reset flow, 2h #auth",
		"chinese": "下午和产品对了支付回调的方案，修改密码页面明天提测",
		"hash":    "Reverted 9fceb02d0ae598e9 for PAY-1234, see https://example.com/pull/12",
		"keyword": "auth: bump the token library to v2.45.0-rc.1",
		"4KB":     strings.Repeat("auth: token v2.45.0-rc.1 password 1234 x ", 100),
		"40KB":    strings.Repeat("auth: token v2.45.0-rc.1 password 1234 x ", 1000),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Text(text)
			}
		})
	}
}
