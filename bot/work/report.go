package work

import (
	"slices"
	"time"

	"daybook/bot/workday"
	"daybook/store"
)

// KeepReports is how long the archive lasts: for good, unless the operator sets keep_reports.
var KeepReports = store.Retention{Setting: "keep_reports"}

// The archive, under each person's key.
var (
	// Reports holds the latest edition of each confirmed report, by Days.
	Reports = store.Declare[Report]("reports", store.Policy{Owner: store.Person, Keep: KeepReports, Age: store.DateID, Erase: store.Deleted})
	// Revisions holds the editions that were amended or withdrawn, by Days and edition.
	Revisions = store.Declare[Revision]("revisions", store.Policy{Owner: store.Person, Keep: KeepReports, Age: store.DateID, Erase: store.Deleted})
)

// Report is one confirmed revision of a draft.
type Report struct {
	Person    PersonID     `json:"person"`
	Days      workday.Days `json:"days"`
	Revision  int          `json:"revision"`
	Edition   int          `json:"edition"` // 1 for the first confirmed revision, 2 for its amendment
	Confirmed time.Time    `json:"confirmed"`
	Summary   string       `json:"summary,omitempty"`
	Lines     []Line       `json:"lines"`
	Evidence  []Evidence   `json:"evidence,omitempty"` // what the lines cite
	Mode      Mode         `json:"mode"`
	Trace     string       `json:"trace,omitempty"`
}

// For is the part of the report that a team may see. A summary may draw on
// any line, so it stays only if the team sees them all.
func (r Report) For(team string) Report {
	visible := slices.DeleteFunc(slices.Clone(r.Lines), func(l Line) bool { return !l.Audience.Includes(team) })
	if len(visible) < len(r.Lines) {
		r.Summary = ""
	}
	r.Lines, r.Evidence = visible, cited(visible, r.Evidence)
	return r
}

// Audience is every team that may see some line.
func (r Report) Audience() (all Audience) {
	for _, line := range r.Lines {
		all = all.With(line.Audience)
	}
	return all
}

// Uncited leaves out the evidence that the report's lines cite.
func (r Report) Uncited(evidence []Evidence) []Evidence {
	ids := citations(r.Lines)
	return slices.DeleteFunc(slices.Clone(evidence), func(e Evidence) bool { return ids[e.ID] })
}

// In returns the lines of one section.
func In(section Section, lines []Line) []Line {
	return slices.DeleteFunc(slices.Clone(lines), func(l Line) bool { return l.Section != section })
}

func cited(lines []Line, evidence []Evidence) []Evidence {
	ids := citations(lines)
	return slices.DeleteFunc(slices.Clone(evidence), func(e Evidence) bool { return !ids[e.ID] })
}

func citations(lines []Line) map[string]bool {
	ids := map[string]bool{}
	for _, line := range lines {
		for _, id := range line.Evidence {
			ids[id] = true
		}
	}
	return ids
}
