cli.span: "{{.From}} – {{.To}} ({{.Name}})"
cli.nothing: Nothing was found. Try another --day or --email; daybook evidence --everyone lists every author's work.
cli.gap: "Could not read {{.Source}}: {{.Reason}}"
cli.all_day: All day
cli.private: Private event
cli.more: "+{{.Count}}"
cli.no_model: The model gave no usable draft, so this one is plain. daybook doctor checks the model.
cli.section.done: Done
cli.section.plan: Plan
cli.section.blockers: Blockers

cli.chat.saved: Saved as
cli.chat.which: Which one?
cli.chat.form_help: "2: TEXT changes line 2, -2 removes it, + TEXT adds a line, FIELD: TEXT fills that field."
cli.chat.unclear: "Not understood:"
cli.chat.placeholder: Type a note, or /report
cli.chat.keys: Tab picks a button · Enter sends · Ctrl-C quits
cli.chat.form_keys: Tab moves on · Ctrl-S saves · Esc goes back
