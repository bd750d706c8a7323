package drafting

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot/work"
)

func plain(evidence ...piece) []string { return texts(Plain(dayOf(evidence...)).Lines) }

func TestCommitsAreTold(t *testing.T) {
	for title, want := range map[string]string{
		"fix(login): redirect loop on Safari":             "Fix in login: redirect loop on Safari",
		"fix: autofill breaks the field (#434)":           "Fix: autofill breaks the field (#434)",
		"fix: truncate long errors":                       "Truncate long errors",
		"cart: do not retry declined cards":               "cart: do not retry declined cards",
		"feat(search): fuzzy search for products":         "Fuzzy search for products",
		"refacor: split the tax rules":                    "Split the tax rules",
		"core: split the tax rules":                       "core: split the tax rules",
		"web: Add dark mode":                              "web: add dark mode",
		"web: Safari gets dark mode":                      "web: Safari gets dark mode",
		"Add gift cards; tidy the cart page":              "Add gift cards",
		"【功能修复】查询默认忽略权限":                                  "Fix: 查询默认忽略权限",
		"订单支持批量取消 --story=1001234 --user=张三":              "订单支持批量取消",
		"Release 3.5.5":                                   "Prepared release 3.5.5",
		"[issues/43]解决导出乱码":                               "解决导出乱码",
		"WIP: refund export":                              "Refund export (in progress)",
		`Revert "Add coupons"`:                            "Reverted “Add coupons”",
		"[PAY-7] add\r\nrefunds":                          "Add refunds (PAY-7)",
		"Add an installer https://example.com/docs/setup": "Add an installer",
	} {
		assert.Equal(t, []string{want}, plain(piece{Title: title}))
	}
}

func TestALineIsShortAndKeepsItsRequest(t *testing.T) {
	line := plain(piece{Title: "Retry declined cards with a growing delay, " + strings.Repeat("then note it in the ledger ", 9) + "(#7)"})[0]
	assert.LessOrEqual(t, utf8.RuneCountInString(line), 140)
	assert.Regexp(t, `^Retry declined cards.*… \(#7\)$`, line)
}

func TestTheLargestWorkComesFirst(t *testing.T) {
	assert.Equal(t, []string{"Add gift cards", "Round totals half up", "Explain gift card limits", "Remove unused imports", "Updated dependencies: yaml and uuid"}, plain(
		sized("remove unused imports", 300, "a.go"), sized("Explain gift card limits", 100, "docs/gifts.md"), sized("Bump yaml from 1.0 to 1.1", 1, "go.mod"),
		sized("Bump uuid from 2.0 to 2.1", 1, "go.mod"), sized("Round totals half up", 60, "total.go"), sized("Add gift cards", 400, "gift.go"), sized("fix typo", 1, "gift.go"),
	))
}

func TestWorkIsNamedByWhatSaysMost(t *testing.T) {
	refunds := work.Request{Ref: "#12", Title: "Support partial refunds"}
	for want, evidence := range map[string][]piece{
		"Support partial refunds (#12)":                                on("refunds", refunds, sized("add refund endpoint", 90, "a.go"), sized("validate refund amounts", 60, "b.go"), sized("lint", 5, "b.go")),
		"Cache currency rates hourly (#12)":                            on("refunds", refunds, sized("Cache currency rates hourly", 90, "a.go")),
		"Addressed review comments on “Support partial refunds” (#12)": on("refunds", refunds, sized("Apply suggestions from code review", 9, "a.go")),
		"Strict parser: check unit names":                              on("li/strict-parser", work.Request{}, sized("check unit names", 90, "a.go"), sized("check sums", 9, "a.go")),
		"Add trusted origins to SSO (#3)|Fix in stripe: prices in yen are rounded (#3)": on("feat/sso", work.Request{Ref: "#3", Title: "Feat/sso"},
			sized("feat: add trusted origins to SSO", 280, "sso.go"), sized("fix(stripe): prices in yen are rounded", 4, "stripe.go")),
		"Add role presets|Warn about expired licences":        on("", work.Request{Ref: "#9", Title: "Release v1.2.0"}, sized("Add role presets", 90, "a.go"), sized("Warn about expired licences", 9, "b.go")),
		"Worked on gift-cards":                                on("li/gift-cards", work.Request{}, sized("update", 90, "a.go")),
		"Edited release.yml":                                  {sized("chore: add pr", 70, "release.yml"), sized("chore: update", 9, "release.yml"), sized("chore: remove quotes", 2, "release.yml")},
		"Edited README.md":                                    on("li-patch-1", work.Request{}, sized("1", 2, "README.md")),
		"Edited several files, mainly cart/index.ts and b.ts": {sized("update", 90, "web/cart/index.ts", "b.ts", "c.ts", "d.ts")},
		"Send receipts by email":                              {{Title: "update", Detail: "Send receipts by email. They were only printed."}},
		"Addressed review comments on tax-rates, vat and tips": slices.Concat(on("tax-rates", work.Request{}, titled("PR feedback")...),
			on("vat", work.Request{}, titled("PR feedback")...), on("tips", work.Request{}, titled("address review comments")...)),
	} {
		lines := Plain(dayOf(evidence...)).Lines
		assert.Equal(t, want, strings.Join(texts(lines), "|"))
		assert.Len(t, cited(lines), len(evidence), want)
	}
}

func TestPrefixesLeaveNoDebris(t *testing.T) {
	for title, want := range map[string]string{
		"chore:":                        "Edited cart/index.ts",
		"fix：":                          "Edited cart/index.ts",
		"🚚: [cart] show delivery dates": "cart: show delivery dates",
		"!88 feat: show delivery dates": "Show delivery dates (!88)",
		"#88 feat: show delivery dates": "Show delivery dates (#88)",
		"feat:show delivery dates":      "Show delivery dates",
		"pref：调整运费缓存":                   "调整运费缓存",
		"impr：调整运费缓存":                   "调整运费缓存",
		"cart：调整运费缓存":                   "cart: 调整运费缓存",
	} {
		assert.Equal(t, []string{want}, plain(sized(title, 40, "cart/index.ts")), title)
	}
}

func TestAnEnglishVerbBeforeAChineseTitle(t *testing.T) {
	for title, want := range map[string]string{
		"fix 修复 运费重复计算":          "修复 运费重复计算",
		"update 优化 购物车加载速度":      "优化 购物车加载速度",
		"add 新增 礼品卡页面":           "新增 礼品卡页面",
		"fix 运费重复计算":             "修复运费重复计算",
		"fix 删除订单时报错":            "修复：删除订单时报错",
		"add 删除订单按钮":             "新增删除订单按钮",
		"fix #31 支持货到付款":         "支持货到付款 (#31)",
		"Add 简体中文 translation":   "Add 简体中文 translation",
		"Fix sorting of 张 and 章": "Fix sorting of 张 and 章",
		"redis 连接池支持预热":          "redis 连接池支持预热",
	} {
		assert.Equal(t, []string{want}, plain(piece{Title: title}), title)
	}
}

func TestSeparateFeaturesAndFixesKeepTheirLines(t *testing.T) {
	shared := on("next-gen", work.Request{}, sized("perf: 支持导出账单到邮箱", 200, "bill.go"), sized("perf: 支持导出库存到网盘", 9, "stock.go"),
		sized("perf: 优化登录失败提示", 4, "login.go"), sized("修复运费重复计算", 3, "freight.go"), sized("增加礼品卡余额页", 2, "gift.go"))
	assert.Len(t, plain(shared...), 5)
	release := on("", work.Request{Ref: "!9", Title: "发布 3.1.0 秋季版"}, sized("结算页改为两栏", 90, "a.go"), sized("默认关闭短信通知", 2, "b.go"))
	assert.Equal(t, []string{"结算页改为两栏", "默认关闭短信通知"}, plain(release...))
}

func TestABusyDayCountsItsSlightChangesAndNoFixes(t *testing.T) {
	var day []piece
	for name := range strings.FieldsSeq("coupon invoice refund basket wallet ledger parcel voucher receipt catalog banner survey") {
		day = append(day, sized("feat: "+name+" export", 80, name+".go"))
	}
	day = append(day, sized("Fix rounding of yen", 1, "yen.go"), sized("Rename the price helper", 6, "price.go"), sized("Reword a startup warning", 2, "main.go"))
	assert.Equal(t, []string{"Fix rounding of yen", "Made 2 smaller changes"}, plain(day...)[12:])
	assert.Equal(t, []string{"Fix rounding of yen", "Made 2 smaller changes"}, plain(day[6:]...)[6:])
}

func TestTitlesThatSayNothing(t *testing.T) {
	assert.Contains(t, plain(sized("Add gift cards", 90, "gift.go"), sized("fix login", 1, "auth.go")), "Fix login", "a short title still says something")
	for _, title := range []string{"Fix #77", "更新 update", "修复误提交的文件", "WIP", "Sync with upstream"} {
		assert.Equal(t, []string{"Add gift cards"}, plain(sized("Add gift cards", 90, "gift.go"), sized(title, 1, "clock.go")), title)
		assert.Len(t, plain(sized(title, 1, "clock.go")), 1, "%s is all the day's work", title)
		assert.Len(t, plain(sized("Add gift cards", 90, "gift.go"), sized(title, 300, "clock.go")), 2, "%s is large", title)
	}
	assert.Equal(t, []string{"Keep carts after a logout (#77)"}, plain(piece{Title: "Fix #77", Detail: "Keep carts after a logout."}))
	assert.Equal(t, []string{"Fix: GHSA-aaaa-bbbb-cccc"}, plain(piece{Title: "Merge pull request from GHSA-aaaa-bbbb-cccc"}))
	assert.Equal(t, []string{"Worked on “Sell gift cards” (#5)"},
		plain(on("gifts", work.Request{Ref: "#5", Title: "Sell gift cards"}, piece{Title: "Empty commit to open the request"})...))
}

func TestOneRequestOrFixIsToldOnce(t *testing.T) {
	gifts := work.Request{Ref: "#5", Title: "Sell gift cards online"}
	assert.Equal(t, []string{"Sell gift cards online (#5)"}, plain(on("", gifts,
		sized("Add gift cards", 200, "gift.go", "form.vue"), sized("Put back what my editor rewrapped", 90, "form.vue"))...))
	assert.Len(t, plain(on("gifts", gifts, sized("Add gift cards", 200, "gift.go"), sized("fixed a stray bracket", 1, "list.vue"))...), 1)
	assert.Equal(t, []string{"Small fixes to “Sell gift cards online” (#5)"}, plain(on("", gifts, sized("Reworded the helper's description", 1, "gift.go"))...))
	assert.Equal(t, []string{"Skip invoice mail when a customer has no address"}, plain(append(
		on("no-address", work.Request{}, sized("fix: skip invoice mail when a customer has no address", 2, "mail.go")),
		sized("fix: invoice mail crashes without customer address", 2, "mail.go"))...))
}

func TestWorkUndoneTheSameDayCancelsOut(t *testing.T) {
	removal := piece{Title: "Remove the editor settings", Paths: []string{"editor.json"}, Size: work.Size{Files: 1, Deleted: 37}}
	assert.Equal(t, []string{"Add VAT"}, plain(sized("Add editor settings", 37, "editor.json"), removal,
		piece{Title: "Cache prices"}, piece{Title: "Add VAT"}, piece{Title: `Revert "Cache prices"`}))
	assert.Equal(t, []string{"Tried and reverted “Cache prices”"}, plain(titled("Cache prices", `Revert "Cache prices"`)...))
	assert.Equal(t, []string{"Cache prices"}, plain(titled("Cache prices", `Revert "Cache prices"`, `Reapply "Cache prices"`)...))
}

func TestPlainRequestsToLeaveOutAreApplied(t *testing.T) {
	in := dayOf(append(titled("fix the meeting page", "Bump yaml from 1.0 to 1.1"), meeting("Standup", 10, 15))...)
	for _, in.Preferences = range [][]string{{"leave out dependency bumps and meetings"}, {"以后不要写依赖升级", "不要写会议"}} {
		assert.Equal(t, []string{"Fix the meeting page"}, texts(Plain(in).Lines))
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
		"Reviewed “Drop legacy coupons” (#16)", "Discussed “the staging migration timed out”", "Meeting: Standup", "Meeting: Q2 planning",
		"Export invoices (PAY-11)", "Meeting: Vendor call",
	}, texts(result.Lines))
	assert.Equal(t, []string{"1", "2", "3", "4", "5"}, result.Lines[0].Evidence)
	assert.Equal(t, 60, result.Lines[5].Minutes+result.Lines[6].Minutes, "overlapping meetings count once")
	assert.Len(t, work.In(work.Plan, result.Lines), 2)
	assert.Empty(t, result.Summary)
}

func TestAudiencesDaysAndPrivateItemsStayApart(t *testing.T) {
	web, private := work.Audience{"web"}, meeting("Therapy", 11, 60)
	private.Private = true
	lines := Plain(dayOf(
		piece{Title: "Add passkeys", Branch: "keys", Audience: web, Project: "acme/shop"},
		piece{Title: "Add an audit log", Branch: "keys", Audience: work.Audience{"risk"}, Project: "acme/vault"},
		piece{Title: "Add recovery codes", Branch: "keys", Audience: web, Project: "acme/shop", Day: "2026-03-08"},
		piece{Kind: work.Chat, Title: "salary bands for the platform group", Audience: web, Private: true}, private,
	)).Lines
	require.Equal(t, []string{"Add passkeys", "Add an audit log", "Add recovery codes", "Discussed “salary bands for the platform group”", "Meeting: a private event"}, texts(lines))
	assert.Equal(t, []any{work.Audience{"risk"}, "vault"}, []any{lines[1].Audience, lines[1].Project})
	assert.EqualValues(t, "2026-03-08", lines[2].Day)
	assert.Empty(t, lines[3].Audience)
}

func TestAFinishedPlanItemAppearsOnce(t *testing.T) {
	for _, c := range []struct {
		plan     string
		by       piece
		finished bool
	}{
		{"implement the refund export", piece{Title: "Add refund export"}, true},
		{"完成退款导出", piece{Title: "新增退款导出"}, true},
		{"修复登录跳转", piece{Title: "解决登录跳转的问题"}, true},
		{"refund export", piece{Kind: work.Note, Title: "finished the refund export"}, true},
		{"PAY-7", piece{Kind: work.IssueClosed, Title: "Refunds", Ref: "PAY-7"}, true},
		{"attend budget meeting", meeting("Budget", 14, 60), true},
		{"attend budget meeting", meeting("Budget", 17, 120), false},
		{"refund export", piece{Kind: work.Note, Title: "refund export is 80% done"}, false},
		{"fix refund export", piece{Title: "Add refund export"}, false},
		{"deploy refund export", piece{Title: "Add refund export"}, false},
		{"add refund export", piece{Title: "WIP: add refund export"}, false},
		{"add refund export", piece{Kind: work.Review, Title: "Add refund export"}, false},
	} {
		lines := Plain(dayOf(piece{Kind: work.Reported, Section: work.Plan, Title: c.plan}, c.by)).Lines
		assert.Len(t, work.In(work.Done, lines), 1, "%s by %s", c.plan, c.by.Title)
		assert.Equal(t, c.finished, len(work.In(work.Plan, lines)) == 0, "%s by %s", c.plan, c.by.Title)
		assert.Len(t, cited(lines), 2)
	}
	blocker := Plain(dayOf(piece{Kind: work.Reported, Section: work.Blockers, Title: "need refund export"}, piece{Title: "Add refund export"}))
	assert.Equal(t, []string{"need refund export"}, texts(work.In(work.Blockers, blocker.Lines)))
}

func TestTitlesInAnotherLanguageAreOwnedUpTo(t *testing.T) {
	assert.True(t, Plain(dayOf(titled("新增退款导出", "fix typo")...)).Untranslated)
	assert.False(t, Plain(twoCommits()).Untranslated)
}

func TestAHugeDayIsShortAndCitesEverything(t *testing.T) {
	lines := Plain(hugeDay(1000)).Lines
	assert.Len(t, lines, 12)
	assert.Len(t, cited(lines), 1000)
}

func hugeDay(size int) Input {
	var titles []string
	for i := range size {
		titles = append(titles, fmt.Sprintf("area%d: add retry with backoff to the importer of supplier %d", i%50, i))
	}
	return dayOf(titled(titles...)...)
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

func TestOneLineInManyFilesIsNotTheMainWork(t *testing.T) {
	key := sized("Add a label for the export button", 20, "locale/de.json")
	key.Size.Files = 20
	assert.Equal(t, "Schedule exports by cron", plain(key, sized("Schedule exports by cron", 60, "cron.go"))[0])
}
