package inspect

import (
	"time"

	"daybook/bot/trace"
	"daybook/bot/work"
	"daybook/store"
)

// ResetTrigger names the trace entry of an operator's reset.
const ResetTrigger = "reset"

// Totals counts what happened. It names no person and holds no text.
type Totals struct {
	Drafts map[work.Mode]int `json:"drafts"`
	// GivenUp counts drafting jobs that ended with no draft, and Resets those that an operator freed.
	GivenUp   int `json:"given_up"`
	Resets    int `json:"resets"`
	Confirmed int `json:"confirmed"` // first editions
	Unedited  int `json:"unedited"`
	// Latency is from a draft's request to its result. Wait is from a job's due time to its first attempt.
	Latency    Histogram      `json:"latency"`
	Wait       Histogram      `json:"wait"`
	Models     map[string]Use `json:"models"`
	Failures   map[string]int `json:"failures"`   // by cause
	Deliveries map[string]int `json:"deliveries"` // by verb
}

// Modes are the ways in which a draft is made.
func Modes() []work.Mode {
	return []work.Mode{work.ModeModel, work.ModeText, work.ModeEarlier, work.ModePlain}
}

// Use is what was asked of a model.
type Use struct {
	Calls     int `json:"calls"`
	TokensIn  int `json:"tokens_in"`
	TokensOut int `json:"tokens_out"`
}

func (u Use) plus(other Use) Use {
	return Use{u.Calls + other.Calls, u.TokensIn + other.TokensIn, u.TokensOut + other.TokensOut}
}

func newTotals() *Totals {
	return &Totals{Drafts: map[work.Mode]int{}, Models: map[string]Use{}, Failures: map[string]int{}, Deliveries: map[string]int{}}
}

// count adds one step's entries.
func (t *Totals) count(entries []trace.Entry) {
	if latency, _, drafted := draftIn(entries); drafted {
		t.Latency.observe(latency)
	}
	for _, e := range entries {
		if cause := causeOf(e); cause != "" {
			t.Failures[cause]++
		}
		switch {
		case e.Stage == trace.Drafted:
			t.Drafts[work.Mode(e.Outcome)]++
		case e.Stage == trace.Archived && e.Count == 1:
			t.Confirmed++
			if e.Outcome == "unedited" {
				t.Unedited++
			}
		case e.Stage == trace.Model && e.Name != "":
			t.Models[e.Name] = t.Models[e.Name].plus(Use{1, e.TokensIn, e.TokensOut})
		case e.Stage == trace.Delivery:
			t.Deliveries[e.Outcome]++
		case e.Stage == trace.Trigger && e.Name == ResetTrigger:
			t.Resets++
		case e.Stage == trace.Job && e.Outcome == string(store.Failed) && (e.Name == "draft" || e.Name == "draft.scheduled"):
			t.GivenUp++
		}
		if isFirstAttempt(e) {
			t.Wait.observe(e.Waited)
		}
	}
}

func isFirstAttempt(e trace.Entry) bool { return e.Stage == trace.Job && e.Attempt == 1 }

// draftIn reads the step that ends a drafting job, which holds both the draft and the job's times.
func draftIn(entries []trace.Entry) (latency time.Duration, evidence int, found bool) {
	for _, e := range entries {
		if e.Stage == trace.Drafted {
			evidence, found = e.Count, true
		} else if e.Stage == trace.Job && found {
			return e.Waited + e.Took, evidence, true
		}
	}
	return 0, 0, false
}

// causeOf classes a failure. A source's name is left out, since it may be a person's calendar.
func causeOf(e trace.Entry) string {
	switch {
	case e.Error == "":
		return ""
	case e.Stage == trace.Model:
		return "model: " + e.Error
	case e.Stage == trace.Job:
		return "job: " + e.Name
	}
	return string(e.Stage)
}

func (t *Totals) add(other Totals) {
	t.GivenUp, t.Resets = t.GivenUp+other.GivenUp, t.Resets+other.Resets
	t.Confirmed, t.Unedited = t.Confirmed+other.Confirmed, t.Unedited+other.Unedited
	t.Latency.add(other.Latency)
	t.Wait.add(other.Wait)
	addCounts(t.Drafts, other.Drafts)
	addCounts(t.Failures, other.Failures)
	addCounts(t.Deliveries, other.Deliveries)
	for name, use := range other.Models {
		t.Models[name] = t.Models[name].plus(use)
	}
}

func addCounts[K comparable](to, from map[K]int) {
	for key, n := range from {
		to[key] += n
	}
}
