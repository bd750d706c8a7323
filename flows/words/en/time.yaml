list.comma: ", "
list.and: " and "
time.layout: 2 Jan
time.layout_year: 2 Jan 2006
time.date: "{{.Weekday}} {{.Date}}"
time.range: "{{.From}} – {{.To}}"
time.minutes: "{{.Minutes}}m"
time.hours: "{{.Hours}}h"
time.hours_minutes: "{{.Hours}}h {{.Minutes}}m"
time.weekday.0: Sun
time.weekday.1: Mon
time.weekday.2: Tue
time.weekday.3: Wed
time.weekday.4: Thu
time.weekday.5: Fri
time.weekday.6: Sat
