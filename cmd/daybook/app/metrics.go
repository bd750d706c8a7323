package app

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"daybook/bot/work"
	"daybook/flows/admin"
	"daybook/flows/inspect"
	"daybook/flows/words"
	"daybook/store"
)

const tallyEvery = time.Minute

// keepTallying keeps the counters up to date, so that a scrape need not read any trace.
func (a *App) keepTallying(ctx context.Context) {
	for {
		err := inspect.Tally(ctx, a.Bot, a.Config.Org.Defaults.Effective().Zone)
		if err != nil && ctx.Err() == nil {
			a.Bot.Log.WarnContext(ctx, "the metrics' counters were not updated", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(tallyEvery):
		}
	}
}

func (a *App) metrics(w http.ResponseWriter, r *http.Request) {
	scraped := snapshot{quotas: Quotas(r.Context(), a.Config, a.Bot)}
	err := a.Bot.Store.View(r.Context(), func(rows store.Reader) error {
		scraped.status, scraped.totals = admin.StatusOf(a.Flows, rows, words.In(work.English)), inspect.AllTime(rows)
		return nil
	})
	if err != nil {
		http.Error(w, "the store cannot be read", http.StatusServiceUnavailable)
		return
	}
	own := prometheus.NewRegistry()
	own.MustRegister(scraped)
	promhttp.HandlerFor(prometheus.Gatherers{own, prometheus.DefaultGatherer}, promhttp.HandlerOpts{}).ServeHTTP(w, r)
}

// snapshot collects the metrics that come from the store. They survive a restart, and are the same on every replica.
type snapshot struct {
	status inspect.Status
	totals inspect.Totals
	quotas []inspect.Quota
}

// Describe sends nothing, which leaves the collector unchecked.
func (snapshot) Describe(chan<- *prometheus.Desc) {}

func (s snapshot) Collect(out chan<- prometheus.Metric) {
	out <- sample("people", "People known.", s.status.People, nil)
	out <- sample("stuck_drafts", "Drafts that have been on their way for too long.", len(s.status.Stuck), nil)
	for _, state := range inspect.JobStates() {
		out <- sample("jobs", "Jobs that are not done.", s.status.Jobs[state], prometheus.Labels{"state": string(state)})
	}
	incidents := map[string]int{}
	for _, incident := range s.status.Incidents {
		incidents[incident.Kind]++
	}
	for kind, n := range incidents {
		out <- sample("incidents", "Open incidents.", n, prometheus.Labels{"kind": kind})
	}
	for _, quota := range s.quotas {
		platform := prometheus.Labels{"platform": quota.Platform}
		out <- sample("quota_used_calls", "Billable calls this month.", quota.Used, platform)
		out <- sample("quota_limit_calls", "Billable calls allowed in a month.", quota.Limit, platform)
	}

	for _, mode := range inspect.Modes() {
		out <- sample("drafts_total", "Drafts made.", s.totals.Drafts[mode], prometheus.Labels{"mode": string(mode)})
	}
	out <- sample("drafts_given_up_total", "Drafting jobs that ended with no draft.", s.totals.GivenUp, nil)
	out <- sample("reports_total", "Reports confirmed.", s.totals.Confirmed, nil)
	out <- sample("reports_unedited_total", "Reports confirmed as drafted.", s.totals.Unedited, nil)
	for cause, n := range s.totals.Failures {
		out <- sample("failures_total", "Failed attempts.", n, prometheus.Labels{"cause": cause})
	}
	for verb, n := range s.totals.Deliveries {
		out <- sample("deliveries_total", "Messages sent, changed and deleted.", n, prometheus.Labels{"verb": verb})
	}
	for name, use := range s.totals.Models {
		model := prometheus.Labels{"model": name}
		out <- sample("model_calls_total", "Calls to models.", use.Calls, model)
		out <- sample("model_input_tokens_total", "Tokens sent to models.", use.TokensIn, model)
		out <- sample("model_output_tokens_total", "Tokens that models wrote.", use.TokensOut, model)
	}
	out <- histogram("draft_seconds", "From a draft's request to its result.", s.totals.Latency)
	out <- histogram("queue_wait_seconds", "From a job's due time to its first attempt.", s.totals.Wait)
}

// sample is a counter if its name ends in _total, and otherwise a gauge.
func sample(name, help string, value int, labels prometheus.Labels) prometheus.Metric {
	kind := prometheus.GaugeValue
	if strings.HasSuffix(name, "_total") {
		kind = prometheus.CounterValue
	}
	return prometheus.MustNewConstMetric(prometheus.NewDesc("daybook_"+name, help, nil, labels), kind, float64(value))
}

func histogram(name, help string, h inspect.Histogram) prometheus.Metric {
	buckets, count := h.Cumulative()
	return prometheus.MustNewConstHistogram(prometheus.NewDesc("daybook_"+name, help, nil, nil), count, h.Seconds, buckets)
}
