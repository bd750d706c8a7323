package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/e2e/fakemodel"
	"daybook/flows/eval"
)

func TestEvalComparesModelsAndNamesOneThatFails(t *testing.T) {
	newUser(t)
	evaluate := func(args ...string) (status int, out, errs string) {
		var stdout, stderr strings.Builder
		status = run(t.Context(), append([]string{"eval", "--every", "11"}, args...), strings.NewReader(""), &stdout, &stderr)
		return status, stdout.String(), stderr.String()
	}
	status, _, errs := evaluate()
	assert.Equal(t, statusRefused, status)
	assert.Contains(t, errs, "no model is configured")

	faithful, chatty := fakemodel.New(t), fakemodel.New(t)
	chatty.AnswerWith(fakemodel.Always(fakemodel.Say("Hello!")))
	require.NoError(t, os.WriteFile("daybook.yaml", fmt.Appendf(nil,
		"models: [{url: %q, name: faithful, price_in: 2}, {url: %q, name: chatty}]", faithful.URL, chatty.URL), 0o600))
	status, out, _ := evaluate("--json")
	require.Equal(t, statusDone, status)
	var result struct{ Models []eval.Score }
	require.NoError(t, json.Unmarshal([]byte(out), &result))
	require.Len(t, result.Models, 2)
	assert.Equal(t, []eval.Share{{Count: 3, Of: 3}, {Of: 3}}, []eval.Share{result.Models[0].FirstTime, result.Models[1].FirstTime})
	assert.InDelta(t, float64(result.Models[0].TokensIn)*2/1e6, result.Models[0].Cost, 1e-9)

	chatty.AnswerWith(fakemodel.Always(fakemodel.Down()))
	status, out, errs = evaluate()
	assert.Equal(t, statusFailed, status)
	assert.Regexp(t, `faithful +chatty\nusable first time +3/3 \(100%\) +0/3`, out)
	assert.Contains(t, errs, "chatty answered 0/5")
}
