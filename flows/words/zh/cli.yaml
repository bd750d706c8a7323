cli.span: "{{.From}} 至 {{.To}}（{{.Name}}）"
cli.nothing: 没有找到记录。可以换个 --day 或 --email 再试；daybook evidence --everyone 会列出所有作者的记录。
cli.gap: "未能读取 {{.Source}}：{{.Reason}}"
cli.all_day: 全天
cli.private: 私密日程
cli.more: "+{{.Count}}"
cli.no_model: 模型没有给出可用的草稿，这份草稿未经模型整理。可以用 daybook doctor 检查模型。
cli.section.done: 已完成
cli.section.plan: 计划
cli.section.blockers: 阻塞

cli.chat.saved: 已保存到
cli.chat.which: 你指的是哪一个？
cli.chat.form_help: "输入“2: 内容”修改第 2 行，“-2”删除该行，“+ 内容”新增一行，“字段: 内容”填写该字段。"
cli.chat.unclear: 没看懂：
cli.chat.placeholder: 随手记一笔，或输入 /日报
cli.chat.keys: Tab 选择按钮 · Enter 发送 · Ctrl-C 退出
cli.chat.form_keys: Tab 下一项 · Ctrl-S 保存 · Esc 返回
