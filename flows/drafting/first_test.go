package drafting

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/adapters/llm"
	"daybook/bot/work"
	"daybook/e2e/fakemodel"
)

func TestTheFaithfulFakePassesFirstTime(t *testing.T) {
	server := fakemodel.New(t)
	client, err := llm.New(llm.Config{URL: server.URL, Name: fakemodel.Name, Key: fakemodel.Key})
	require.NoError(t, err)
	for _, lang := range []work.Language{work.English, work.Chinese} {
		evidence := append(commits("auth: fix login redirect", "修复支付回调重复通知"), work.Evidence{ID: "open", Kind: work.OpenWork, Title: "Add refund export"})
		result := Drafter{Model: client, Reviewer: client}.Draft(t.Context(), Input{Language: lang, Evidence: evidence})
		assert.Equal(t, work.ModeModel, result.Mode)
		assert.True(t, result.Trace.FirstTime)
		assert.Equal(t, 2, result.Trace.Calls)
		assert.Len(t, work.In(work.Plan, result.Lines), 1)
	}
}
