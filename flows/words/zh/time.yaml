list.comma: "、"
list.and: "、"
time.layout: 1月2日
time.layout_year: 2006年1月2日
time.date: "{{.Date}} {{.Weekday}}"
time.range: "{{.From}} 至 {{.To}}"
time.minutes: "{{.Minutes}}分钟"
time.hours: "{{.Hours}}小时"
time.hours_minutes: "{{.Hours}}小时{{.Minutes}}分钟"
time.weekday.0: 周日
time.weekday.1: 周一
time.weekday.2: 周二
time.weekday.3: 周三
time.weekday.4: 周四
time.weekday.5: 周五
time.weekday.6: 周六
