package report

import (
	"daybook/bot/trace"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
	"daybook/store"
)

// currentDays names the draft that "cancel" and conversation mean.
var currentDays = store.Declare[workday.Days]("current", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})

// DraftOf returns the person's draft of some days. Its state is work.None if there is none.
func DraftOf(v *engine.View, days workday.Days) work.Draft { return work.LoadDraft(v, v.Key, days) }

// CurrentDraft is the draft that the person was last shown, or else today's, if it is open.
func CurrentDraft(v *engine.View) (work.Draft, bool) {
	if days, found := currentDays.Get(v, v.Key, ""); found {
		if d := DraftOf(v, days); d.State.Open() {
			return d, true
		}
	}
	d := DraftOf(v, workday.Only(v.Today()))
	return d, d.State.Open()
}

func saveDraft(t *engine.Tx, d work.Draft) {
	work.SaveDraft(t.Step, d)
	t.Step.Trace(trace.Entry{Stage: trace.State, Name: d.Days.String(), Outcome: string(d.State), Count: d.Revision})
}

// dropSummary takes off a model's summary, which may speak of a line that is gone. One that the person wrote is theirs.
func dropSummary(d *work.Draft) {
	if !d.OwnSummary {
		d.Summary = ""
	}
}
