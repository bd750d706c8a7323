package drafting

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot/work"
)

func TestCommitsAreTold(t *testing.T) {
	for title, want := range map[string]string{
		"fix(login): redirect loop on Safari":      "login: redirect loop on Safari (fix)",
		"Detect and skip duplicate rows":           "Detect and skip duplicate rows",
		"cart: do not retry declined cards":        "cart: do not retry declined cards",
		"cart, tax: fix two panics":                "cart, tax: fix two panics",
		"chore(ci): run the oldest tests on 1.26":  "ci: run the oldest tests on 1.26",
		"docs: prefer table tests":                 "docs: prefer table tests",
		"web: Add dark mode":                       "web: add dark mode",
		"web: Safari gets dark mode":               "web: Safari gets dark mode",
		"refactor(订单): 状态常量":                       "订单: 状态常量 (refactoring)",
		"【功能修复】查询默认忽略权限":                           "查询默认忽略权限 (fix)",
		"feat(02-01): support gift cards":          "Support gift cards",
		"Release 3.5.5":                            "Prepare release 3.5.5",
		"Deploy script for staging":                "Deploy script for staging",
		"WIP: refund export":                       "Refund export (in progress)",
		`Revert "Add coupons"`:                     "Reverted “Add coupons”",
		"[PAY-7] add\r\nrefunds":                   "Add refunds (PAY-7)",
		"fix：Safari下登录死循环":                         "Safari下登录死循环 (fix)",
		"1.登录页增加验证码 2.修复记住密码失效":                    "登录页增加验证码；修复记住密码失效",
		"Bump github.com/a/yaml from 1.0.1 to 1.1": "Bump github.com/a/yaml from 1.0.1 to 1.1",
	} {
		assert.Equal(t, []string{want}, texts(Plain(dayOf(piece{Title: title})).Lines))
	}
}

func TestGroupsAndFolds(t *testing.T) {
	in := dayOf(titled("auth: fix login redirect", "fix typo", "feat(auth): add passkeys", "Bump yaml from 1.0 to 1.1", "Bump uuid from 2.0 to 2.1")...)
	assert.Equal(t, []string{"auth: fix login redirect; add passkeys", "Updated dependencies: yaml and uuid"}, texts(Plain(in).Lines))
	for _, preference := range []string{"leave out dependency bumps", "以后不要写依赖升级"} {
		in.Preferences = []string{preference}
		assert.Equal(t, []string{"auth: fix login redirect; add passkeys"}, texts(Plain(in).Lines))
	}
	branches := dayOf(piece{Title: "api: run tests in parallel", Branch: "quick"}, piece{Title: "web: run tests in parallel", Branch: "quick"},
		piece{Title: "Apply suggestions from code review", Branch: "tax"}, piece{Title: "lint fix", Branch: "vat"})
	assert.Equal(t, []string{"api: run tests in parallel; web: run tests in parallel", "Review fixes in tax; small fixes in vat"}, texts(Plain(branches).Lines))
}

func TestNoTwoLinesReadTheSame(t *testing.T) {
	const feedback = "Apply suggestions from code review"
	for want, evidence := range map[string][]piece{
		"Review fixes in tax and PR #9; small fixes in vat": {
			{Title: feedback, Branch: "tax"}, {Title: "Update cart/cart_test.go", Branch: "vat"},
			{Title: "Applied Li's suggestions", Ties: []string{"request:shop#9"}},
		},
		"Review fixes in cart and web": {{Title: feedback, Tags: []string{"cart"}}, {Title: feedback, Tags: []string{"web"}}},
		"Took part in discussions":     {{Kind: work.Chat, Title: "ok"}, {Kind: work.Comment}},
		"Updated dependencies (shop)|Updated dependencies (site)": {
			{Title: "go mod tidy", Project: "shop", Audience: work.Audience{"a"}}, {Title: "update dependencies", Project: "shop", Audience: work.Audience{"a"}, Branch: "deps"},
			{Title: "go mod tidy", Project: "site", Audience: work.Audience{"b"}}, {Title: "update dependencies", Project: "site", Audience: work.Audience{"b"}, Branch: "deps"},
		},
	} {
		lines := Plain(dayOf(evidence...)).Lines
		assert.Equal(t, want, strings.Join(texts(lines), "|"))
		assert.Len(t, cited(lines), len(evidence))
	}
}

func TestALongBranchHasATheme(t *testing.T) {
	for branch, want := range map[string]string{
		"li/strict-parser": "strict-parser: check names; check units; check order; check sums",
		"li/update-pr-186": "model: check names; check units; check order; check sums (li/update-pr-186)",
	} {
		evidence := titled("check names", "check units", "check order", "check sums")
		for i := range evidence {
			evidence[i].Branch, evidence[i].Tags = branch, []string{"model"}
		}
		assert.Equal(t, []string{want}, texts(Plain(dayOf(evidence...)).Lines))
	}
}

func TestSummaryNamesTheMainWork(t *testing.T) {
	note := func(text string) piece { return piece{Kind: work.Note, Title: text} }
	review := piece{Kind: work.Review, Title: "Drop coupons", Ref: "#16"}
	for _, c := range []struct {
		en, zh   string
		evidence []piece
	}{
		{"Worked mainly on “add VAT” in cart, plus ci.", "主要工作是“add VAT”（cart），此外还有 ci 方面的工作。", titled(`Revert "web: add coupons"`, "ci: pin the runner", "cart: add VAT")},
		{"Worked mainly on “add VAT”.", "主要工作是“add VAT”。", titled("chore: rotate the logo", "Add a few more tests", "Release 3.5.5", "Add VAT")},
		{"Reviewed “Drop coupons”, plus meetings.", "代码评审：“Drop coupons”，此外还有会议方面的工作。", []piece{{Title: "lint", Branch: "vat"}, review, meeting("Standup", 10, 15)}},
		{"Mostly dependency updates and meetings.", "工作以依赖升级、会议为主。", []piece{{Title: "Bump yaml from 1.0 to 1.1"}, meeting("Standup", 10, 15)}},
		{"Helped Li (not finished); wrote the budget.", "Helped Li (not finished)；wrote the budget。", []piece{note("helped Li (not finished)"), note("Wrote the budget.")}},
	} {
		in := dayOf(c.evidence...)
		assert.Equal(t, c.en, Plain(in).Summary)
		in.Language = work.Chinese
		assert.Equal(t, c.zh, Plain(in).Summary)
	}
}

func mixedDay() Input {
	request := []string{"request:shop#12", "commit:a", "commit:b", "commit:c", "ticket:PAY-7"}
	return dayOf(
		piece{Title: "add refund endpoint", Project: "shop", Branch: "refunds", Ties: []string{"commit:a"}},
		piece{Title: "wip", Project: "shop", Branch: "refunds", Ties: []string{"commit:b"}},
		piece{Kind: work.RequestMerged, Title: "Support partial refunds", Ref: "#12", Project: "shop", Branch: "refunds", Ties: request},
		piece{Title: "Support partial refunds (#12)", Project: "shop", Ties: []string{"commit:c"}},
		piece{Kind: work.Transition, Title: "Partial refunds", Ref: "PAY-7", Status: "Done", Ties: []string{"ticket:PAY-7"}},
		piece{Kind: work.Review, Title: "Drop legacy coupons", Ref: "#16", Project: "shop", Ties: []string{"request:shop#16"}},
		piece{Kind: work.IssueOpened, Title: "Invoices round wrongly", Ref: "#17", Project: "shop", Ties: []string{"ticket:shop#17"}},
		piece{Kind: work.Document, Title: "Ledger design"},
		piece{Kind: work.Chat, Title: "the staging migration timed out", Ties: []string{"thread:1"}},
		piece{Kind: work.Chat, Title: "ok thanks", Ties: []string{"thread:2"}},
		meeting("Standup", 10, 30), meeting("Q2 planning", 10, 60), meeting("Standup", 34, 30), meeting("Vendor call", 35, 30),
		piece{Kind: work.OpenWork, Title: "Export invoices", Ref: "PAY-11"},
	)
}

func TestAMixedDay(t *testing.T) {
	result := Plain(mixedDay())
	require.Equal(t, []string{
		"Support partial refunds (PAY-7 moved to Done, #12 merged)", "Filed “Invoices round wrongly” (#17)", "Worked on “Ledger design”",
		"Reviewed “Drop legacy coupons” (#16)", "Discussed “the staging migration timed out”", "Meetings: Standup and Q2 planning",
		"Export invoices (PAY-11)", "Meeting: Vendor call",
	}, texts(result.Lines))
	assert.Equal(t, []string{"1", "2", "3", "4", "5"}, result.Lines[0].Evidence)
	assert.Equal(t, 60, result.Lines[5].Minutes, "overlapping meetings count once")
	assert.Len(t, work.In(work.Plan, result.Lines), 2)
	assert.Equal(t, "Worked mainly on “support partial refunds”, plus documents and code review.", result.Summary)
}

func TestAudiencesDaysAndPrivateItemsStayApart(t *testing.T) {
	web, private := work.Audience{"web"}, meeting("Therapy", 11, 60)
	private.Private = true
	lines := Plain(dayOf(
		piece{Title: "auth: add passkeys", Branch: "keys", Audience: web},
		piece{Title: "auth: add audit log", Branch: "keys", Audience: work.Audience{"risk"}},
		piece{Title: "auth: add recovery codes", Branch: "keys", Audience: web, Day: "2026-03-08"},
		piece{Kind: work.Chat, Title: "salary bands for the platform group", Audience: web, Private: true}, private,
	)).Lines
	require.Equal(t, []string{"auth: add passkeys", "auth: add audit log", "auth: add recovery codes", "Discussed “salary bands for the platform group”", "Meeting: a private event"}, texts(lines))
	assert.Equal(t, work.Audience{"risk"}, lines[1].Audience)
	assert.EqualValues(t, "2026-03-08", lines[2].Day)
	assert.Empty(t, lines[3].Audience)
}

func TestCarriedPlans(t *testing.T) {
	for _, c := range []struct {
		plan string
		by   piece
		want work.Section
	}{
		{"add refund export", piece{Title: "Add refund export"}, work.Done},
		{"完成退款导出", piece{Title: "Add refund export"}, work.Plan},
		{"PAY-7", piece{Kind: work.IssueClosed, Title: "Refunds", Ref: "PAY-7"}, work.Done},
		{"deploy refund export", piece{Title: "Add refund export"}, work.Plan},
		{"add refund export", piece{Title: "WIP: add refund export"}, work.Plan},
		{"add refund export", piece{Kind: work.Review, Title: "Add refund export"}, work.Plan},
		{"attend budget meeting", meeting("Budget", 14, 60), work.Done},
		{"attend budget meeting", meeting("Budget", 17, 120), work.Plan},
		{"attend budget meeting", meeting("Budget", 20, 60), work.Plan},
	} {
		lines := Plain(dayOf(piece{Kind: work.Reported, Section: work.Plan, Title: c.plan}, c.by)).Lines
		carried := lines[len(lines)-1]
		assert.Equal(t, c.plan, carried.Text)
		assert.Equal(t, c.want, carried.Section, "%s by %s", c.plan, c.by.Title)
	}
	blocker := Plain(dayOf(piece{Kind: work.Reported, Section: work.Blockers, Title: "need refund export"}, piece{Title: "Add refund export"}))
	assert.Equal(t, []string{"need refund export"}, texts(work.In(work.Blockers, blocker.Lines)))
}

func TestARollupSaysRepeatsOnce(t *testing.T) {
	line := func(text, tag string, minutes int) piece {
		return piece{Kind: work.Reported, Section: work.Done, Title: text, Tags: []string{tag}, Minutes: minutes}
	}
	in := dayOf(
		line("Meetings: Standup and Q2 planning", "meetings", 90), line("cart: added coupons (opened #3); fixed totals", "cart", 0),
		line("Meeting: Standup", "meetings", 30), line("cart/tax: added VAT", "cart", 0), line("cart: added coupons (#3 merged)", "cart", 0),
		line("Reviewed “Tax, part one” (#4)", "reviews", 0), line("Reviewed “Tax, part one” (#4) and “Gifts” (#5)", "reviews", 0),
		line("helped Li\nwith hiring", "people", 60),
		piece{Kind: work.Reported, Section: work.Blockers, Title: "cart: no test cards"}, piece{Kind: work.Reported, Section: work.Blockers, Title: "cart: no sandbox"},
	)
	in.Rollup = true
	lines := Plain(in).Lines
	require.Equal(t, []string{
		"cart: added coupons (#3 merged); fixed totals; added VAT", "helped Li with hiring", "Reviewed “Tax, part one” (#4) and “Gifts” (#5)",
		"Meetings: Standup and Q2 planning", "cart: no test cards", "cart: no sandbox",
	}, texts(lines))
	assert.Equal(t, 120, lines[3].Minutes)
	assert.Len(t, cited(lines), len(in.Evidence))
}

func TestSummaryDrawsOnItsLinesAlone(t *testing.T) {
	lines := []work.Line{
		{Section: work.Done, Text: "订单：支持批量取消（#3 已合并）", Tags: []string{"订单"}, Origin: work.ByCode},
		{Section: work.Done, Text: "参加会议：站会", Tags: []string{"meetings"}},
		{Section: work.Done, Text: "整理笔记", Tags: []string{"layoffs"}, Origin: work.ByPerson},
		{Section: work.Blockers, Text: "缺少测试账号"},
	}
	assert.Equal(t, "主要工作是“支持批量取消”（订单），此外还有会议方面的工作。有阻塞待解决。", Summary(work.Chinese, lines))
	assert.Empty(t, Summary(work.Chinese, lines[:1]), "it could only repeat the line")
}

func hugeDay(size int) Input {
	var titles []string
	for i := range size {
		titles = append(titles, fmt.Sprintf("area%d: add retry with backoff to the importer of supplier %d", i%50, i))
	}
	return dayOf(titled(titles...)...)
}

func TestAHugeRollupIsShortAndCitesEverything(t *testing.T) {
	in := hugeDay(1000)
	for i := range in.Evidence {
		in.Evidence[i].Kind, in.Rollup = work.Reported, true
	}
	lines := Plain(in).Lines
	assert.Len(t, lines, 12)
	assert.Len(t, cited(lines), 1000)
}

func BenchmarkPlain(b *testing.B) {
	for _, size := range []int{50, 500, 5000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			in := hugeDay(size)
			for b.Loop() {
				Plain(in)
			}
		})
	}
}
