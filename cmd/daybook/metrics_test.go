package main

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot"
	"daybook/bot/trace"
	"daybook/cmd/daybook/app"
	"daybook/cmd/daybook/config"
	"daybook/e2e/fakeslack"
	"daybook/store"
)

// format1Totals is a day's row as store format 1 has it.
const format1Totals = `{"drafts":{"model":3},"given_up":1,"resets":0,"confirmed":2,"unedited":1,
	"latency":{"counts":[0,0,0,0,0,0,0,0,3],"seconds":4.5},"wait":{"counts":null,"seconds":0},
	"models":{"a \"b\"":{"calls":4,"tokens_in":100,"tokens_out":20}},"failures":{"source":1},"deliveries":{"send":5}}`

func TestMetricsAddNewTracesToStoredTotals(t *testing.T) {
	o := newOffice(t, fakeslack.Options{})
	writeFile(t, "daybook.yaml", o.config+"metrics: 127.0.0.1:0")
	db, err := app.OpenStore(t.Context(), &config.Config{Store: "data"})
	require.NoError(t, err)
	require.NoError(t, db.Update(t.Context(), "totals", func(tx store.Tx) error {
		tx.Put("totals", "2026-03-02", []byte(format1Totals))
		bot.Traces.Put(tx, store.Stamp(time.Now().Add(-time.Hour)), bot.Traced{ID: "t", Entries: []trace.Entry{
			{Stage: trace.Drafted, Outcome: "plain"}, {Stage: trace.Job, Attempt: 1, Took: time.Hour}, {Stage: trace.Archived, Count: 1},
		}})
		return nil
	}))
	require.NoError(t, db.Close())

	p := daybook(t, "serve")
	address := "http://" + p.prints(`metrics=(\S+)\n`) + "/metrics"
	var metrics string
	eventually(t, func() bool {
		response, err := http.Get(address)
		if err != nil {
			return false
		}
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body)
		metrics = string(body)
		return strings.Contains(metrics, "daybook_reports_total 3\n")
	}, &metrics)
	for _, line := range []string{
		`# TYPE daybook_stuck_drafts gauge`, `daybook_jobs{state="needs-person"} 0`, `# TYPE daybook_drafts_total counter`,
		`daybook_drafts_total{mode="model"} 3`, `daybook_drafts_total{mode="plain"} 1`, `daybook_drafts_given_up_total 1`,
		`daybook_reports_unedited_total 1`, `daybook_failures_total{cause="source"} 1`, `daybook_deliveries_total{verb="send"} 5`,
		`daybook_model_calls_total{model="a \"b\""} 4`, `daybook_model_input_tokens_total{model="a \"b\""} 100`,
		`daybook_model_output_tokens_total{model="a \"b\""} 20`,
		`daybook_draft_seconds_bucket{le="1"} 0`, `daybook_draft_seconds_bucket{le="2"} 3`, `daybook_draft_seconds_bucket{le="600"} 3`,
		`daybook_draft_seconds_bucket{le="+Inf"} 4`, `daybook_draft_seconds_sum 3604.5`, `daybook_queue_wait_seconds_bucket{le="0.005"} 1`,
		`# TYPE go_goroutines gauge`,
	} {
		assert.Contains(t, metrics, line+"\n")
	}
}
