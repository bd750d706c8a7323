drafting.semicolon: "；"
drafting.comma: "，"
drafting.labelled: "{{.Label}}：{{.Text}}"
drafting.remarked: "{{.Text}}（{{.Remarks}}）"
drafting.quoted: "“{{.Text}}”"
drafting.also: "其他：{{.Text}}"
drafting.more: "{{.Text}}，另有 {{.Count}} 项"
drafting.more_changes: "{{.Text}}；另有 {{.Count}} 项"
drafting.joint: 与他人合作
drafting.private_meeting: 私密日程

drafting.change.fix: 修复
drafting.change.perf: 优化
drafting.change.refactor: 重构
drafting.tried: "尝试“{{.Text}}”后已回滚"
drafting.reverted: "回滚“{{.Text}}”"
drafting.followed_up: "完善“{{.Text}}”"
drafting.in_progress: "{{.Text}}（进行中）"
drafting.upkeep.changes: 修改代码
drafting.upkeep.changes_on: "修改 {{.Text}} 的代码"
drafting.upkeep.feedback: 按评审意见修改
drafting.upkeep.feedback_on: "按评审意见修改 {{.Text}}"
drafting.upkeep.touch_ups: 完善细节
drafting.upkeep.touch_ups_on: "完善 {{.Text}} 的细节"
drafting.prepared: "准备发布 {{.Text}}"

drafting.moved: "将“{{.Text}}”流转至“{{.Status}}”"
drafting.issue_opened: "提出“{{.Text}}”"
drafting.issue_closed: "关闭“{{.Text}}”"
drafting.task_done: "完成“{{.Text}}”"
drafting.updated: "更新“{{.Text}}”"

drafting.remark.request_opened: "已提交 {{.Ref}}"
drafting.remark.request_merged: "{{.Ref}} 已合并"
drafting.remark.review: "评审了 {{.Ref}}"
drafting.remark.issue_closed: "{{.Ref}} 已关闭"
drafting.remark.task_done: "{{.Ref}} 已完成"
drafting.remark.transition: "{{.Ref}} 流转至“{{.Status}}”"

drafting.list.documents: "编写文档：{{.Text}}"
drafting.list.dependencies: "升级依赖：{{.Text}}"
drafting.list.reviews: "代码评审：{{.Text}}"
drafting.list.comments: "参与讨论：{{.Text}}"
drafting.list.chat: "沟通讨论：{{.Text}}"
drafting.list.meetings: "参加会议：{{.Text}}"
drafting.bare.documents: 编写文档
drafting.bare.dependencies: 升级依赖
drafting.bare.reviews: 代码评审
drafting.bare.comments: 参与讨论
drafting.bare.chat: 群内沟通

drafting.topic.documents: 文档
drafting.topic.dependencies: 依赖升级
drafting.topic.reviews: 代码评审
drafting.topic.comments: 沟通讨论
drafting.topic.chat: 沟通讨论
drafting.topic.meetings: 会议
drafting.summary.work: "主要工作是“{{.Text}}”"
drafting.summary.work_in: "主要工作是“{{.Text}}”（{{.Label}}）"
drafting.summary.alone: "{{.Text}}。"
drafting.summary.plus: "{{.Main}}，此外还有{{.Others}}方面的工作。"
drafting.summary.topics: "工作以{{.Text}}为主。"
drafting.summary.blocked: "{{.Text}}有阻塞待解决。"
