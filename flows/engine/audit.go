package engine

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"daybook/bot"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/store"
)

// AuditLog holds who did what, under the key of the step that did it, in order of time.
var AuditLog = store.Declare[AuditEntry]("audit", store.Policy{
	Owner: store.Any, Keep: work.KeepReports, Age: store.StampID, Erase: store.Redacted,
	Redact: redactAudit,
})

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

// AddAudit records an entry, if the step commits. It fills in At and Trace, and an
// empty Who with the step's key.
func AddAudit(s *bot.Step, entry AuditEntry) {
	entry.At, entry.Trace = s.Now, s.TraceID
	if entry.Who == "" {
		entry.Who = string(s.Key())
	}
	AuditLog.Put(s, s.NextID(string(AuditLog), s.Now), entry)
}

// AuditReport records what a person did to their own report.
func (t *Tx) AuditReport(action string, days workday.Days) {
	AddAudit(t.Step, AuditEntry{Action: action, Subject: days.String()})
}

// Audit records an entry from outside any step, as an operator's command needs to.
func Audit(ctx context.Context, b *bot.Bot, entry AuditEntry) error {
	return b.Update(ctx, AdminsKey, func(s *bot.Step) { AddAudit(s, entry) })
}

// redactAudit deletes an erased person's entries, except those that record their reading of others' reports.
func redactAudit(person store.Key, row store.Row) []byte {
	var entry AuditEntry
	if row.Key != person || json.Unmarshal(row.Value, &entry) != nil {
		return row.Value
	}
	if entry.Action == "erased" || entry.Action == "exported" && !strings.HasPrefix(entry.Subject, string(person)+" ") {
		return row.Value
	}
	return nil
}
