flood.slowed: "你短时间内发得太多了，现在我每 {{.Seconds}} 秒只处理一条消息或一次点击，其余的不保存，也不回复。请等 {{.Minutes}} 分钟，再把漏掉的发一次。"
flood.day_full: "每天最多记 {{.Lines}} 行或 {{.Characters}} 个字，这条没有保存。之前记的都还在。"
flood.draft_full: "一份日报最多 {{.Lines}} 行或 {{.Characters}} 个字（含已删除的行），不能再添加了。"
