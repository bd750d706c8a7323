package drafting

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot/work"
)

var update = flag.Bool("update", false, "rewrite the snapshots of the prompts")

func TestPromptSnapshots(t *testing.T) {
	for lang, good := range map[work.Language]string{work.English: "Added partial refunds", work.Chinese: "支持部分退款"} {
		in := mixedDay()
		in.Language, in.Preferences, in.Kept = lang, []string{"always terse"}, []work.Line{{Section: work.Done, Text: "helped Li"}}
		in.Recent = []work.Line{{Section: work.Done, Text: "Sped up checkout"}}
		in.Evidence[0].Detail, in.Evidence[0].Paths, in.Evidence[0].Size = "Amounts are in cents.", []string{"api/refund.go"}, work.Size{Files: 2, Added: 80, Deleted: 3}
		model := saying(reply(good, says(good, "e1", "e3"), says(good+" (#99)", "e2"), says(good, "e7")),
			`{"reasons": [{"number": 2, "text": "e7 is about invoices."}], "unsupported": [2]}`)
		Drafter{Model: model}.Draft(t.Context(), in)
		var got strings.Builder
		for _, request := range model.asked {
			for _, message := range request.Messages {
				fmt.Fprintf(&got, "--- %s, %s\n%s\n", request.Name, message.Role, message.Text)
			}
		}
		path := "testdata/prompts." + string(lang) + ".txt"
		if *update {
			require.NoError(t, os.WriteFile(path, []byte(got.String()), 0o600))
		}
		want, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, string(want), got.String(), "if the change is meant: go test ./flows/drafting -run Snapshots -update")
	}
}
