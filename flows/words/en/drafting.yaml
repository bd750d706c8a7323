drafting.semicolon: "; "
drafting.comma: ", "
drafting.labelled: "{{.Label}}: {{.Text}}"
drafting.remarked: "{{.Text}} ({{.Remarks}})"
drafting.quoted: "“{{.Text}}”"
drafting.also: "Also {{.Text}}"
drafting.more: "{{.Text}} and {{.Count}} more"
drafting.more_changes: "{{.Text}}; and {{.Count}} more"
drafting.joint: joint work
drafting.private_meeting: a private event

drafting.change.fix: fix
drafting.change.perf: performance
drafting.change.refactor: refactoring
drafting.tried: "tried and reverted “{{.Text}}”"
drafting.reverted: "reverted “{{.Text}}”"
drafting.followed_up: "follow-up to “{{.Text}}”"
drafting.in_progress: "{{.Text}} (in progress)"
drafting.upkeep.changes: code changes
drafting.upkeep.changes_on: "code changes in {{.Text}}"
drafting.upkeep.feedback: review fixes
drafting.upkeep.feedback_on: "review fixes in {{.Text}}"
drafting.upkeep.touch_ups: small fixes
drafting.upkeep.touch_ups_on: "small fixes in {{.Text}}"
drafting.prepared: "prepare release {{.Text}}"

drafting.moved: "moved “{{.Text}}” to {{.Status}}"
drafting.issue_opened: "filed “{{.Text}}”"
drafting.issue_closed: "closed “{{.Text}}”"
drafting.task_done: "finished “{{.Text}}”"
drafting.updated: "updated “{{.Text}}”"

drafting.remark.request_opened: "opened {{.Ref}}"
drafting.remark.request_merged: "{{.Ref}} merged"
drafting.remark.review: "reviewed {{.Ref}}"
drafting.remark.issue_closed: "closed {{.Ref}}"
drafting.remark.task_done: "{{.Ref}} done"
drafting.remark.transition: "{{.Ref}} moved to {{.Status}}"

drafting.list.documents: "Worked on {{.Text}}"
drafting.list.dependencies: "Updated dependencies: {{.Text}}"
drafting.list.reviews: "Reviewed {{.Text}}"
drafting.list.comments: "Commented on {{.Text}}"
drafting.list.chat: "Discussed {{.Text}}"
drafting.list.meetings:
  one: "Meeting: {{.Text}}"
  other: "Meetings: {{.Text}}"
drafting.bare.documents: Worked on documents
drafting.bare.dependencies: Updated dependencies
drafting.bare.reviews: Reviewed code
drafting.bare.comments: Took part in discussions
drafting.bare.chat: Took part in discussions

drafting.topic.documents: documents
drafting.topic.dependencies: dependency updates
drafting.topic.reviews: code review
drafting.topic.comments: discussions
drafting.topic.chat: discussions
drafting.topic.meetings: meetings
drafting.summary.work: "Worked mainly on “{{.Text}}”"
drafting.summary.work_in: "Worked mainly on “{{.Text}}” in {{.Label}}"
drafting.summary.alone: "{{.Text}}."
drafting.summary.plus: "{{.Main}}, plus {{.Others}}."
drafting.summary.topics: "Mostly {{.Text}}."
drafting.summary.blocked: "{{.Text}} Some work is blocked."
