package engine

import "daybook/bot/work"

// WritesReports reports whether the person has a team to report to, and explains if not.
func (t *Tx) WritesReports() bool {
	if !t.Me.Reports {
		t.Tell("access.reader")
	}
	return t.Me.Reports
}

// CanRead reports whether the person may see what is meant for an audience.
func (v *View) CanRead(audience work.Audience) bool {
	for _, team := range v.Me.Readable {
		if audience.Includes(team.ID) {
			return true
		}
	}
	return false
}

// IsAdmin reports whether the person is an admin, and explains if not.
func (t *Tx) IsAdmin() bool {
	if !t.Me.Admin {
		t.Tell("access.admins_only")
	}
	return t.Me.Admin
}
