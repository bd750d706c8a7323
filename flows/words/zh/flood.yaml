flood.slowed: "你短时间内发得太多了，现在我每 {{.Count}} 秒只处理一条消息或一次点击，其余的不保存，也不回复。请等 {{.Limit}} 分钟，再把漏掉的发一次。"
flood.day_full: "每天最多记 {{.Limit}} 行或 {{.Count}} 个字，这条没有保存。之前记的都还在。"
flood.draft_full: "一份日报最多 {{.Limit}} 行或 {{.Count}} 个字（含已删除的行），不能再添加了。"
