list.comma: "、"
list.and: "、"
time.layout: 1月2日
time.layout_year: 2006年1月2日
time.date: "{{.Day}} {{.Name}}"
time.range: "{{.From}} 至 {{.To}}"
time.minutes: "{{.Text}}分钟"
time.hours: "{{.Count}}小时"
time.hours_minutes: "{{.Count}}小时{{.Text}}分钟"
time.weekday.0: 周日
time.weekday.1: 周一
time.weekday.2: 周二
time.weekday.3: 周三
time.weekday.4: 周四
time.weekday.5: 周五
time.weekday.6: 周六
