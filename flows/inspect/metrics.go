package inspect

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"daybook/bot/work"
)

// Metrics writes Prometheus's text format. The counters come from the store, so
// they survive a restart and are the same on every replica.
func Metrics(status Status, totals Totals, quotas []Quota) string {
	var m exposition
	jobs, incidents := map[JobState]int{}, map[string]int{}
	for _, state := range JobStates() {
		jobs[state] = status.Jobs[state]
	}
	for _, incident := range status.Incidents {
		incidents[incident.Kind]++
	}
	used, limits := map[string]int{}, map[string]int{}
	for _, quota := range quotas {
		used[quota.Platform], limits[quota.Platform] = quota.Used, quota.Limit
	}
	drafts := map[work.Mode]int{work.ModeModel: 0, work.ModeText: 0, work.ModeEarlier: 0, work.ModePlain: 0}
	addCounts(drafts, totals.Drafts)
	calls, in, out := map[string]int{}, map[string]int{}, map[string]int{}
	for name, use := range totals.Models {
		calls[name], in[name], out[name] = use.Calls, use.TokensIn, use.TokensOut
	}

	m.single("people", "People known.", status.People)
	m.single("stuck_drafts", "Drafts that have been on their way for too long.", len(status.Stuck))
	labelled(&m, "jobs", "Jobs that are not done.", "state", jobs)
	labelled(&m, "incidents", "Open incidents.", "kind", incidents)
	labelled(&m, "quota_used_calls", "Billable calls this month.", "platform", used)
	labelled(&m, "quota_limit_calls", "Billable calls allowed in a month.", "platform", limits)
	labelled(&m, "drafts_total", "Drafts made.", "mode", drafts)
	m.single("drafts_given_up_total", "Drafting jobs that ended with no draft.", totals.GivenUp)
	m.single("reports_total", "Reports confirmed.", totals.Confirmed)
	m.single("reports_unedited_total", "Reports confirmed as drafted.", totals.Unedited)
	labelled(&m, "failures_total", "Failed attempts.", "cause", totals.Failures)
	labelled(&m, "deliveries_total", "Messages sent, changed and deleted.", "verb", totals.Deliveries)
	labelled(&m, "model_calls_total", "Calls to models.", "model", calls)
	labelled(&m, "model_input_tokens_total", "Tokens sent to models.", "model", in)
	labelled(&m, "model_output_tokens_total", "Tokens that models wrote.", "model", out)
	m.histogram("draft_seconds", "From a draft's request to its result.", totals.Latency)
	m.histogram("queue_wait_seconds", "From a job's due time to its first attempt.", totals.Wait)
	return m.String()
}

type exposition struct{ strings.Builder }

func (m *exposition) declare(name, help, kind string) {
	if strings.HasSuffix(name, "_total") {
		kind = "counter"
	}
	fmt.Fprintf(m, "# HELP daybook_%s %s\n# TYPE daybook_%[1]s %[3]s\n", name, help, kind)
}

func (m *exposition) single(name, help string, value int) {
	m.declare(name, help, "gauge")
	fmt.Fprintf(m, "daybook_%s %d\n", name, value)
}

func labelled[K ~string](m *exposition, name, help, label string, values map[K]int) {
	m.declare(name, help, "gauge")
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	for _, key := range slices.Sorted(maps.Keys(values)) {
		fmt.Fprintf(m, "daybook_%s{%s=\"%s\"} %d\n", name, label, escape.Replace(string(key)), values[key])
	}
}

func (m *exposition) histogram(name, help string, h Histogram) {
	m.declare(name, help, "histogram")
	count := 0
	for i, bound := range bounds() {
		if i < len(h.Counts) {
			count += h.Counts[i]
		}
		fmt.Fprintf(m, "daybook_%s_bucket{le=\"%s\"} %d\n", name, strconv.FormatFloat(bound, 'g', -1, 64), count)
	}
	fmt.Fprintf(m, "daybook_%s_sum %g\ndaybook_%[1]s_count %[3]d\n", name, h.Seconds, count)
}
