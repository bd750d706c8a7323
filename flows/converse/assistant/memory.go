package assistant

import (
	"maps"
	"slices"
)

const keptTurns = 4

// Memory is the conversation so far: the last few turns whole, and the older ones as a tally.
type Memory struct {
	Recent []Turn         `json:"recent,omitempty"`
	Older  map[string]int `json:"older,omitempty"` // calls, by tool
}

// Turn is a message that was acted on.
type Turn struct {
	Said    string `json:"said"`
	Calls   []Call `json:"calls"`
	Touched []int  `json:"touched,omitempty"` // line ids, for "shorter still"
	Next    *Query `json:"next,omitempty"`    // for "more"
}

// With is the memory after one more turn.
func (m Memory) With(turn Turn) Memory {
	next := Memory{Recent: append(slices.Clone(m.Recent), turn), Older: map[string]int{}}
	maps.Copy(next.Older, m.Older)
	for ; len(next.Recent) > keptTurns; next.Recent = next.Recent[1:] {
		for _, call := range next.Recent[0].Calls {
			next.Older[call.Tool]++
		}
	}
	return next
}

func (m Memory) last() Turn {
	if len(m.Recent) == 0 {
		return Turn{}
	}
	return m.Recent[len(m.Recent)-1]
}
