drafting.comma: "，"
drafting.labelled: "{{.Label}}：{{.Text}}"
drafting.remarked: "{{.Text}}（{{.Remarks}}）"
drafting.quoted: "“{{.Text}}”"
drafting.joint: 与他人合作
drafting.in_progress: 进行中
drafting.total: "合计 {{.Text}}"

drafting.change.fix: "修复：{{.Text}}"
drafting.change.perf: "优化：{{.Text}}"
drafting.change.refactor: "重构：{{.Text}}"
drafting.change_in.fix: "修复 {{.Label}}：{{.Text}}"
drafting.change_in.perf: "优化 {{.Label}}：{{.Text}}"
drafting.change_in.refactor: "重构 {{.Label}}：{{.Text}}"
drafting.tried: "尝试“{{.Text}}”后已回滚"
drafting.reverted: "回滚“{{.Text}}”"
drafting.followed_up: "完善“{{.Text}}”"
drafting.prepared: "准备发布 {{.Text}}"
drafting.worked_on: "推进 {{.Text}}"
drafting.edited: "修改 {{.Text}}"
drafting.mainly: "{{.Text}} 等文件"
drafting.upkeep.changes: 修改代码
drafting.upkeep.changes_on: "修改 {{.Text}} 的代码"
drafting.upkeep.feedback: 按评审意见修改
drafting.upkeep.feedback_on: "按评审意见修改 {{.Text}}"
drafting.upkeep.touch_ups_on: "完善 {{.Text}} 的细节"

drafting.moved: "将“{{.Text}}”流转至“{{.Status}}”"
drafting.issue_opened: "提出“{{.Text}}”"
drafting.issue_closed: "关闭“{{.Text}}”"
drafting.task_done: "完成“{{.Text}}”"
drafting.updated: "更新“{{.Text}}”"
drafting.document: "编写文档“{{.Text}}”"
drafting.review: "代码评审：“{{.Text}}”"
drafting.comment: "参与讨论：“{{.Text}}”"
drafting.chat: "沟通讨论：“{{.Text}}”"
drafting.meeting: "参加会议：{{.Text}}"
drafting.private_meeting: 私密日程

drafting.remark.request_opened: "已提交 {{.Ref}}"
drafting.remark.request_merged: "{{.Ref}} 已合并"
drafting.remark.issue_closed: "{{.Ref}} 已关闭"
drafting.remark.task_done: "{{.Ref}} 已完成"
drafting.remark.transition: "{{.Ref}} 流转至“{{.Status}}”"

drafting.bare.tickets: 处理工单
drafting.bare.documents: 编写文档
drafting.bare.reviews: 代码评审
drafting.bare.comments: 参与讨论
drafting.bare.chat: 群内沟通

drafting.named.code: "完成 {{.Text}} 的 {{.Count}} 处小改动"
drafting.named.upkeep: "{{.Text}} 的细节调整与整理"
drafting.named.feedback: "按评审意见修改 {{.Text}}"
drafting.named.dependencies: "升级依赖：{{.Text}}"
drafting.counted.code: "完成 {{.Count}} 处小改动"
drafting.counted.upkeep: 细节调整与整理
drafting.counted.feedback: "按评审意见修改 {{.Count}} 项改动"
drafting.counted.dependencies: 升级依赖
drafting.counted.tickets: "处理其他 {{.Count}} 个工单"
drafting.counted.documents: "编写其他 {{.Count}} 篇文档"
drafting.counted.reviews: "评审 {{.Count}} 个合并请求"
drafting.counted.comments: "参与其他 {{.Count}} 个合并请求和工单的讨论"
drafting.counted.chat: "参与其他 {{.Count}} 个话题的讨论"
drafting.counted.meetings: "参加其他 {{.Count}} 场会议"

drafting.unchecked: 模型写的内容未能与工作记录核对，请仔细确认。
drafting.untranslated: 以上内容是原始标题，未译成中文。
