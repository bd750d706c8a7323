flood.slowed: "You've sent a great deal in a short time, so I now take one message or tap every {{.Seconds}} seconds. The others are not kept, and get no reply. Wait {{.Minutes}} minutes, then send what is missing."
flood.day_full: "A day's notes can hold {{.Lines}} lines or {{.Characters}} characters, so that wasn't kept. The earlier ones are safe."
flood.draft_full: "A report can hold {{.Lines}} lines or {{.Characters}} characters, counting removed lines, so no more can be added."
