package drafting

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot/work"
)

// reported is a confirmed line of the week's nth day.
func reported(day int, project, text string, ties ...string) piece {
	return piece{Kind: work.Reported, Section: work.Done, At: morning.AddDate(0, 0, day-6), Project: project, Title: text, Ties: ties}
}

func as(section work.Section, tag string, minutes int, e piece) piece {
	e.Section, e.Minutes = section, minutes
	if tag != "" {
		e.Tags = []string{tag}
	}
	return e
}

func weekOf(evidence ...piece) Input {
	in := dayOf(evidence...)
	in.Rollup = true
	return in
}

func TestARollupTellsEachItemOnceAtItsLatestState(t *testing.T) {
	in := weekOf(
		reported(1, "site", "Fixed a cookie leak"), reported(1, "shop", "Add coupons (opened #3)", "request:shop#3"), reported(1, "", "退款导出 30%"),
		as(work.Done, "meetings", 15, reported(1, "", "Meeting: Standup")), as(work.Done, "meetings", 20, reported(2, "", "Meeting: Standup")),
		reported(2, "shop", "Add VAT"), reported(3, "shop", "Add coupons (#3 merged)", "request:shop#3"), reported(3, "", "退款导出已完成"),
		as(work.Done, "upkeep", 0, reported(4, "shop", "Addressed review comments (#3)", "request:shop#3")),
		as("hours", "", 0, reported(1, "", "8")), as("hours", "", 0, reported(2, "", "8")), as("hours", "", 0, reported(3, "", "7.5")),
		as(work.Plan, "", 0, reported(4, "", "add gift cards")), as(work.Plan, "", 0, reported(4, "", "Import invoices")),
		as(work.Blockers, "", 0, reported(2, "", "No test cards")),
		piece{Title: "Add gift cards", Project: "shop", At: morning.AddDate(0, 0, -1)}, // on a day that was never reported
	)
	lines := Plain(in).Lines
	var got []string
	for _, line := range lines {
		got = append(got, fmt.Sprintf("%s|%s|%s|%d", line.Section, line.Project, line.Text, line.Minutes))
	}
	require.Equal(t, []string{
		"done|shop|Add coupons (#3 merged)|0", "done|shop|Add VAT|0", "done|shop|Add gift cards|0", "done|site|Fixed a cookie leak|0", "done||退款导出已完成|0",
		"done||Meeting: Standup|35", "hours||Total: 23.5|0", "blockers||No test cards|0", "plan||Import invoices|0",
	}, got)
	assert.Equal(t, []string{"2", "7", "9"}, lines[0].Evidence, "every day's links are kept")
}

func TestARollupHidesNoWorkAndCountsReviews(t *testing.T) {
	var evidence []piece
	for i := range 40 {
		evidence = append(evidence, reported(i%5, "shop", fmt.Sprint("Import supplier ", i)),
			as(work.Done, "reviews", 0, reported(i%5, "shop", fmt.Sprint("Reviewed change ", i%8), fmt.Sprint("request:shop#", i%8))))
	}
	lines := Plain(weekOf(evidence...)).Lines
	require.Len(t, lines, 41)
	assert.Equal(t, "Reviewed 8 pull requests", lines[40].Text)
	assert.Len(t, cited(lines), len(evidence))
}

func TestAModelsRollupIsGroupedByProjectAndLosesNothing(t *testing.T) {
	in := weekOf(reported(1, "shop", "Add coupons"), reported(2, "shop", "Add VAT"), reported(2, "site", "Fix the footer"), reported(3, "shop", "Close a cookie leak"))
	result, _ := draft(t, in, encoded(answer{Done: []proposal{says("Added coupons", "e1"), says("Fixed the footer", "e4"), says("Added VAT", "e2")}}), allSupported)
	assert.Equal(t, []string{"Added coupons", "Added VAT", "Close a cookie leak", "Fixed the footer"}, texts(result.Lines))
}
