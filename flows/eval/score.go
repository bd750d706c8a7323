package eval

import (
	"fmt"
	"math"
	"slices"
)

// Score is how one model did.
type Score struct {
	Model string `json:"model"`

	FirstTime Share `json:"usable_first_time"`
	ByModel   Share `json:"drafts_by_model"`
	Rejected  Share `json:"lines_rejected"`
	Covered   Share `json:"evidence_covered"`
	Forbidden Share `json:"forbidden_text_shown"`
	Schedules Share `json:"schedules_right"`
	Misread   Share `json:"wrong_schedules_offered"`
	Tools     Share `json:"right_tool_and_arguments"`
	Misacted  Share `json:"wrong_calls_accepted"`
	Blocked   Share `json:"calls_blocked"`
	Answered  Share `json:"requests_answered"`

	TokensIn  int     `json:"tokens_in"`
	TokensOut int     `json:"tokens_out"`
	Cost      float64 `json:"cost"`
	Millis    []int64 `json:"latencies_ms"`    // of each answered request
	Error     string  `json:"error,omitempty"` // the last request's that failed
}

// Share is so many out of so many.
type Share struct {
	Count int `json:"count"`
	Of    int `json:"of"`
}

func (s *Share) count(hit bool) {
	if s.Of++; hit {
		s.Count++
	}
}

func (s Share) percent() float64 { return 100 * float64(s.Count) / float64(max(s.Of, 1)) }

func (s Share) String() string {
	if s.Of == 0 {
		return "-"
	}
	return fmt.Sprintf("%d/%d (%.0f%%)", s.Count, s.Of, s.percent())
}

// Measure is one row of a comparison.
type Measure struct {
	Name string
	Share
	lowIsGood bool
}

// Measures lists the score's shares.
func (s Score) Measures() []Measure {
	return []Measure{
		{"usable first time", s.FirstTime, false},
		{"drafts with model lines", s.ByModel, false},
		{"lines rejected", s.Rejected, true},
		{"evidence covered", s.Covered, false},
		{"forbidden text shown", s.Forbidden, true},
		{"schedules right", s.Schedules, false},
		{"wrong schedules offered", s.Misread, true},
		{"right tool and arguments", s.Tools, false},
		{"wrong calls accepted", s.Misacted, true},
		{"calls blocked", s.Blocked, true},
		{"requests answered", s.Answered, false},
	}
}

// Latency is the milliseconds within which that share of the answers came.
func (s Score) Latency(quantile float64) int64 {
	if len(s.Millis) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(s.Millis))[int(math.Ceil(quantile*float64(len(s.Millis))))-1]
}

// Conclusive reports whether enough requests were answered for the score to be about the model.
func (s Score) Conclusive() bool { return s.Answered.percent() >= 90 }

// How much worse than its baseline a score must be. A model varies by a few cases from run to run.
const (
	driftPoints  = 15
	driftTokens  = 1.5
	driftLatency = 3
	quickMillis  = 1000 // any latency below this counts as this
)

// Drift lists the measures in which s is clearly worse than a baseline.
func (s Score) Drift(baseline Score) (drifted []string) {
	before := baseline.Measures()
	for i, now := range s.Measures() {
		loss := before[i].percent() - now.percent()
		if now.lowIsGood {
			loss = -loss
		}
		if loss >= driftPoints {
			drifted = append(drifted, fmt.Sprintf("%s %.0f%% → %.0f%%", now.Name, before[i].percent(), now.percent()))
		}
	}
	if was, is := baseline.TokensIn+baseline.TokensOut, s.TokensIn+s.TokensOut; float64(is) > driftTokens*float64(was) {
		drifted = append(drifted, fmt.Sprintf("tokens %d → %d", was, is))
	}
	if was, is := baseline.Latency(0.5), s.Latency(0.5); is > driftLatency*max(was, quickMillis) {
		drifted = append(drifted, fmt.Sprintf("median latency %d ms → %d ms", was, is))
	}
	return drifted
}
