flood.slowed: "You've sent a great deal in a short time, so I now take one message or tap every {{.Count}} seconds. The others are not kept, and get no reply. Wait {{.Limit}} minutes, then send what is missing."
flood.day_full: "A day's notes can hold {{.Limit}} lines or {{.Count}} characters, so that wasn't kept. The earlier ones are safe."
flood.draft_full: "A report can hold {{.Limit}} lines or {{.Count}} characters, counting removed lines, so no more can be added."
