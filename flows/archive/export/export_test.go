package export_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/archive/export"
	"daybook/flows/words"
)

func written(t *testing.T, format export.Format, reports ...export.Report) string {
	var file bytes.Buffer
	document := export.Document{Localizer: words.In(work.Chinese), Title: "日报 <b>", Times: true, Reports: slices.Values(reports)}
	require.NoError(t, document.Write(&file, format))
	return file.String()
}

func awkward() export.Report {
	return export.Report{
		Person: "mei@example.com", Name: "陈梅", Days: workday.Only("2026-03-10"), Summary: "1. **bold**\n# heading",
		In: time.Date(2026, 3, 10, 9, 5, 0, 0, time.FixedZone("", 8*3600)),
		Sections: []export.Section{
			{Name: work.Done, Title: "完成", Lines: []export.Line{
				{Line: work.Line{Text: "=1+1", Minutes: 90, Tags: []string{"支付"}, Evidence: []string{"git:3f2"}}, Links: []chat.Link{{Label: "3f2", URL: `https://example.com/c?a=(1)&b="`}}},
				{Line: work.Line{Text: "<script>alert(1)</script> [a](b) _x000A_"}, Links: []chat.Link{{Label: "x", URL: "javascript:alert(1)"}}},
			}},
			{Name: "risks", Title: "风险", Lines: []export.Line{{Line: work.Line{Text: "- 修复, \"退款\""}}}},
		},
	}
}

func TestJSONHasListsEvenWhenEmpty(t *testing.T) {
	assert.Equal(t, "[]\n", written(t, export.JSON))
	bare := export.Report{Person: "li@example.com", Name: "Li", Days: workday.Only("2026-03-11")}
	assert.JSONEq(t, `[{"person": "mei@example.com", "name": "陈梅", "day": "2026-03-10", "check_in": "2026-03-10T09:05:00+08:00", "summary": "1. **bold**\n# heading",
		"done": [
			{"text": "=1+1", "evidence": ["git:3f2"], "tags": ["支付"], "minutes": 90, "links": [{"label": "3f2", "url": "https://example.com/c?a=(1)&b=\""}]},
			{"text": "<script>alert(1)</script> [a](b) _x000A_", "evidence": [], "tags": [], "minutes": 0, "links": [{"label": "x", "url": "javascript:alert(1)"}]}],
		"plan": [], "blockers": [], "sections": {"risks": [{"text": "- 修复, \"退款\"", "evidence": [], "tags": [], "minutes": 0, "links": []}]}},
		{"person": "li@example.com", "name": "Li", "day": "2026-03-11", "summary": "", "done": [], "plan": [], "blockers": []}]`,
		written(t, export.JSON, awkward(), bare))
}

func TestCSVOpensInExcelAndRunsNothing(t *testing.T) {
	text, marked := strings.CutPrefix(written(t, export.CSV, awkward()), "\uFEFF")
	assert.True(t, marked)
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	require.NoError(t, err)
	require.Len(t, rows, 5)
	assert.Equal(t, []string{"mei@example.com", "陈梅", "2026-03-10", "完成", "'=1+1", "90", "支付", `3f2 https://example.com/c?a=(1)&b="`, "09:05", ""}, rows[2])
	assert.Equal(t, `'- 修复, "退款"`, rows[4][4])
}

func TestXLSXHoldsTextAsWritten(t *testing.T) {
	book, err := excelize.OpenReader(strings.NewReader(written(t, export.XLSX, awkward())))
	require.NoError(t, err)
	rows, err := book.GetRows("Sheet1")
	require.NoError(t, err)
	require.Len(t, rows, 5)
	assert.Equal(t, "内容", rows[0][4])
	assert.Equal(t, []string{"陈梅", "2026-03-10", "完成", "=1+1", "90"}, rows[2][1:6])
	assert.Equal(t, "<script>alert(1)</script> [a](b) _x000A_", rows[3][4])
	formula, err := book.GetCellFormula("Sheet1", "E3")
	require.NoError(t, err)
	assert.Empty(t, formula)
}

func TestPagesKeepTextAsText(t *testing.T) {
	page := written(t, export.HTML, awkward())
	assert.Contains(t, page, "<li>&lt;script&gt;alert(1)&lt;/script&gt; [a](b) _x000A_ · x</li>")
	assert.Contains(t, page, `href="https://example.com/c?a=(1)&amp;b=&#34;"`)
	assert.NotContains(t, page, "<b>")
	page = written(t, export.Markdown, awkward())
	for _, line := range []string{
		`1\. \*\*bold\*\* \# heading`,
		`- \=1+1 · 1小时30分钟 · \#支付 · [3f2](https://example.com/c?a=%281%29&b=")`,
		`- \<script\>alert(1)\</script\> \[a\](b) \_x000A\_ · x`,
		`- \- 修复, "退款"`,
	} {
		assert.Contains(t, strings.Split(page, "\n"), line)
	}
}

func TestATerminalObeysNothingInAnExport(t *testing.T) {
	const text = "a\x1b[2J\u009b31m\a\b\x7f\rz"
	line := export.Line{Line: work.Line{Text: text, Tags: []string{text}}, Links: []chat.Link{{Label: text, URL: "https://example.com/?\u009b"}}}
	report := export.Report{Person: text, Name: text, Days: workday.Only("2026-03-10"), Summary: text, Sections: []export.Section{{Name: work.Done, Title: text, Lines: []export.Line{line}}}}
	for _, format := range []export.Format{export.Markdown, export.CSV, export.HTML, export.JSON} {
		file := strings.NewReplacer("\r\n", "", "\n", "").Replace(written(t, format, report))
		assert.False(t, strings.ContainsFunc(file, unicode.IsControl), "%s: %q", format, file)
		assert.Regexp(t, `a(␛|\\u001b)`, file)
	}
	var back []struct{ Summary string }
	require.NoError(t, json.Unmarshal([]byte(written(t, export.JSON, report)), &back))
	assert.Equal(t, text, back[0].Summary)
}
