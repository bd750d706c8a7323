drafting.comma: ", "
drafting.labelled: "{{.Label}}: {{.Text}}"
drafting.remarked: "{{.Text}} ({{.Remarks}})"
drafting.quoted: "“{{.Text}}”"
drafting.joint: joint work
drafting.in_progress: in progress
drafting.total: "Total: {{.Text}}"

drafting.change.fix: "Fix: {{.Text}}"
drafting.change.perf: "Performance: {{.Text}}"
drafting.change.refactor: "Refactoring: {{.Text}}"
drafting.change_in.fix: "Fix in {{.Label}}: {{.Text}}"
drafting.change_in.perf: "Performance of {{.Label}}: {{.Text}}"
drafting.change_in.refactor: "Refactoring of {{.Label}}: {{.Text}}"
drafting.tried: "Tried and reverted “{{.Text}}”"
drafting.reverted: "Reverted “{{.Text}}”"
drafting.followed_up: "Followed up on “{{.Text}}”"
drafting.prepared: "Prepared release {{.Text}}"
drafting.worked_on: "Worked on {{.Text}}"
drafting.edited: "Edited {{.Text}}"
drafting.mainly: "several files, mainly {{.Text}}"
drafting.upkeep.changes: Code changes
drafting.upkeep.changes_on: "Code changes in {{.Text}}"
drafting.upkeep.feedback: Addressed review comments
drafting.upkeep.feedback_on: "Addressed review comments on {{.Text}}"
drafting.upkeep.touch_ups_on: "Small fixes to {{.Text}}"

drafting.moved: "Moved “{{.Text}}” to {{.Status}}"
drafting.issue_opened: "Filed “{{.Text}}”"
drafting.issue_closed: "Closed “{{.Text}}”"
drafting.task_done: "Finished “{{.Text}}”"
drafting.updated: "Updated “{{.Text}}”"
drafting.document: "Worked on “{{.Text}}”"
drafting.review: "Reviewed “{{.Text}}”"
drafting.comment: "Commented on “{{.Text}}”"
drafting.chat: "Discussed “{{.Text}}”"
drafting.meeting: "Meeting: {{.Text}}"
drafting.private_meeting: a private event

drafting.remark.request_opened: "opened {{.Ref}}"
drafting.remark.request_merged: "{{.Ref}} merged"
drafting.remark.issue_closed: "closed {{.Ref}}"
drafting.remark.task_done: "{{.Ref}} done"
drafting.remark.transition: "{{.Ref}} moved to {{.Status}}"

drafting.bare.tickets: Worked on tickets
drafting.bare.documents: Worked on documents
drafting.bare.reviews: Reviewed code
drafting.bare.comments: Took part in discussions
drafting.bare.chat: Took part in discussions

drafting.named.code: "Made {{.Count}} smaller changes in {{.Text}}"
drafting.named.upkeep: "Small fixes and tidying in {{.Text}}"
drafting.named.feedback: "Addressed review comments on {{.Text}}"
drafting.named.dependencies: "Updated dependencies: {{.Text}}"
drafting.counted.code: "Made {{.Count}} smaller changes"
drafting.counted.upkeep: Small fixes and tidying
drafting.counted.feedback: "Addressed review comments on {{.Count}} changes"
drafting.counted.dependencies: Updated dependencies
drafting.counted.tickets: "Worked on {{.Count}} other tickets"
drafting.counted.documents: "Worked on {{.Count}} other documents"
drafting.counted.reviews: "Reviewed {{.Count}} pull requests"
drafting.counted.comments: "Commented on {{.Count}} other requests and tickets"
drafting.counted.chat: "Took part in {{.Count}} other discussions"
drafting.counted.meetings: "Attended {{.Count}} other meetings"

drafting.unchecked: The model's lines could not be checked against your work, so read them with care.
drafting.untranslated: These lines show the original titles, which are not in English.
