package flows

import (
	"context"
	"time"

	"daybook/bot"
	"daybook/bot/workday"
	"daybook/store"
)

// Audit holds who did what, under the key of the step that did it, in order of time.
var Audit = store.Declare[AuditEntry]("audit", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})

// AuditEntry is one line of the audit log. It never holds a report's text.
type AuditEntry struct {
	At time.Time `json:"at"`
	// Who is a person's id, or operator:ACCOUNT for a command on the host.
	Who    string `json:"who"`
	Action string `json:"action"`
	// Subject names what it was done to: a person, a team, a day, a job or a file.
	Subject string `json:"subject"`
	Trace   string `json:"trace,omitempty"`
}

// audit records an entry, if the step commits. It fills in At and Trace, and an
// empty Who with the step's key.
func audit(s *bot.Step, entry AuditEntry) {
	entry.At, entry.Trace = s.Now, s.TraceID
	if entry.Who == "" {
		entry.Who = string(s.Key())
	}
	Audit.Put(s, s.NextID(string(Audit), s.Now), entry)
}

// audit records what a person did to their own report.
func (t *turn) audit(action string, days workday.Days) {
	audit(t.step, AuditEntry{Action: action, Subject: days.String()})
}

// Record audits what an operator's command did.
func Record(ctx context.Context, b *bot.Bot, entry AuditEntry) error {
	return b.Update(ctx, adminsKey, func(s *bot.Step) { audit(s, entry) })
}
