package inspect

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"daybook/bot/trace"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/store"
)

// Stats is the figures of the last days, and the trend of every week on record.
type Stats struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
	Figures
	Latency    Spread         `json:"latency"`
	BySize     []SizeBand     `json:"latency_by_size"`
	Wait       Spread         `json:"queue_wait"`
	Models     []ModelCost    `json:"models"`
	Failures   []Failure      `json:"failures"`
	Deliveries map[string]int `json:"deliveries"`
	Quotas     []Quota        `json:"quotas"`
	Weeks      []Week         `json:"weeks"`
}

// Figures are computed from totals. A share is null if there is nothing to divide by.
type Figures struct {
	Drafts    int               `json:"drafts"`
	Modes     map[work.Mode]int `json:"modes"`
	Confirmed int               `json:"confirmed"`
	Unedited  *float64          `json:"unedited_share"`
	// NeededPerson is the share of drafting runs that were given up or reset.
	NeededPerson    *float64 `json:"needed_person_share"`
	Failed          int      `json:"failed"`
	Tokens          int      `json:"tokens"`
	Cost            float64  `json:"cost"`
	TokensPerReport *float64 `json:"tokens_per_report"`
	CostPerReport   *float64 `json:"cost_per_report"`
}

// SizeBand is the latency of drafts with some amount of evidence. The last band has no Most.
type SizeBand struct {
	Least int `json:"least"`
	Most  int `json:"most,omitempty"`
	Spread
}

// ModelCost is one model's use, at today's prices.
type ModelCost struct {
	Name string `json:"name"`
	Use
	Cost float64 `json:"cost"`
}

// Failure counts one cause, and shows its latest case.
type Failure struct {
	Cause string `json:"cause"`
	Count int    `json:"count"`
	Error string `json:"error"`
	Trace string `json:"trace"`
	at    time.Time
}

// Quota is a platform's calls this month.
type Quota struct {
	Platform string `json:"platform"`
	Used     int    `json:"used"`
	Limit    int    `json:"limit"`
}

// Week is a point of the trend. Its latencies are the bounds of buckets, in seconds.
type Week struct {
	Monday workday.Date `json:"monday"`
	Figures
	P50 float64 `json:"p50_within"`
	P90 float64 `json:"p90_within"`
}

// Prices gives the cost of tokens, by model.
type Prices map[string]func(tokensIn, tokensOut int) float64

func (p Prices) cost(model string, use Use) float64 {
	if price := p[model]; price != nil {
		return price(use.TokensIn, use.TokensOut)
	}
	return 0
}

// Measure reads the traces of a span, whose zone decides the weeks.
func Measure(r store.Reader, span workday.Span, prices Prices) Stats {
	recent := sample{totals: newTotals(), failures: map[string]Failure{}}
	days := history(r, span.From, recent.add)
	stats := Stats{
		From: span.From, To: span.To, Figures: recent.totals.figures(prices), Deliveries: recent.totals.Deliveries,
		Latency: spreadOf(slices.Concat(recent.bySize[:]...)), Wait: spreadOf(recent.waits), Weeks: days.weeks(prices),
		Models: []ModelCost{}, Failures: slices.AppendSeq([]Failure{}, maps.Values(recent.failures)), Quotas: []Quota{},
	}
	for i, least := range sizeBands() {
		stats.BySize = append(stats.BySize, SizeBand{Least: least, Spread: spreadOf(recent.bySize[i])})
		if i > 0 {
			stats.BySize[i-1].Most = least - 1
		}
	}
	for _, name := range slices.Sorted(maps.Keys(recent.totals.Models)) {
		use := recent.totals.Models[name]
		stats.Models = append(stats.Models, ModelCost{name, use, prices.cost(name, use)})
	}
	slices.SortFunc(stats.Failures, func(a, b Failure) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Cause, b.Cause)) })
	for i, failure := range stats.Failures {
		stats.Failures[i].Error, _, _ = strings.Cut(masked(failure.Error), "\n")
	}
	return stats
}

// sizeBands are the least pieces of evidence in each band.
func sizeBands() [5]int { return [...]int{0, 6, 21, 51, 201} }

// sample keeps what totals are too coarse for.
type sample struct {
	totals   *Totals
	bySize   [5][]time.Duration
	waits    []time.Duration
	failures map[string]Failure
}

func (s *sample) add(row step) {
	s.totals.count(row.Entries)
	if latency, evidence, drafted := draftIn(row.Entries); drafted {
		bands := sizeBands()
		above, _ := slices.BinarySearch(bands[:], evidence+1)
		s.bySize[above-1] = append(s.bySize[above-1], latency)
	}
	for _, e := range row.Entries {
		if isFirstAttempt(e) {
			s.waits = append(s.waits, e.Waited)
		}
		cause := causeOf(e)
		if cause == "" {
			continue
		}
		if e.Stage == trace.Source || e.Stage == trace.Tool {
			cause += ": " + e.Name
		}
		failure := s.failures[cause]
		if !row.at.Before(failure.at) {
			failure = Failure{cause, failure.Count, e.Error, row.ID, row.at}
		}
		failure.Count++
		s.failures[cause] = failure
	}
}

func (t *Totals) figures(prices Prices) Figures {
	f := Figures{Modes: t.Drafts, Confirmed: t.Confirmed}
	for _, n := range t.Drafts {
		f.Drafts += n
	}
	for _, n := range t.Failures {
		f.Failed += n
	}
	for _, name := range slices.Sorted(maps.Keys(t.Models)) {
		use := t.Models[name]
		f.Tokens, f.Cost = f.Tokens+use.TokensIn+use.TokensOut, f.Cost+prices.cost(name, use)
	}
	f.Unedited = per(float64(t.Unedited), t.Confirmed)
	f.NeededPerson = per(float64(t.GivenUp+t.Resets), f.Drafts+t.GivenUp+t.Resets)
	f.TokensPerReport, f.CostPerReport = per(float64(f.Tokens), t.Confirmed), per(f.Cost, t.Confirmed)
	return f
}

func per(amount float64, count int) *float64 {
	if count == 0 {
		return nil
	}
	return new(amount / float64(count))
}

// weeks runs from the first week on record to the last, with none left out.
func (days byDay) weeks(prices Prices) []Week {
	weeks, mondays := []Week{}, byDay{}
	for day, totals := range days {
		mondays.on(day.Week().First).add(*totals)
	}
	known := slices.Sorted(maps.Keys(mondays))
	if len(known) == 0 {
		return weeks
	}
	for monday := known[0]; monday <= known[len(known)-1]; monday = monday.Add(7) {
		t := mondays.on(monday)
		weeks = append(weeks, Week{monday, t.figures(prices), t.Latency.quantile(.5), t.Latency.quantile(.9)})
	}
	return weeks
}
