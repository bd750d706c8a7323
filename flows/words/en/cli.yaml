cli.span: "{{.From}} – {{.To}} ({{.Zone}})"
cli.nothing: Nothing was found. Try another --day or --email; daybook evidence --everyone lists every author's work.
cli.gap: "Could not read {{.Source}}: {{.Reason}}"
cli.all_day: All day
cli.private: Private event
cli.more: "+{{.Count}}"
cli.no_model: The model gave no usable draft, so this one is plain. daybook doctor checks the model.

cli.chat.saved: Saved as
cli.chat.which: Which one?
cli.chat.form_help: "2: TEXT changes line 2, -2 removes it, + TEXT adds a line, FIELD: TEXT fills that field."
cli.chat.unclear: "Not understood:"
cli.chat.placeholder: Type a note, or /report
cli.chat.keys: Tab picks a button · Enter sends · Ctrl-C quits
cli.chat.form_keys: Tab moves on · Ctrl-S saves · Esc goes back

cli.doctor.card: This is a test from daybook doctor. Press the button to show that clicks reach Daybook.
cli.doctor.button: Test
cli.doctor.clicked: The click arrived. Cards work.

cli.init.ask.platform: "Where does your team chat? {{.Choices}}:"
cli.init.comma: ", "
cli.init.app: Create an app with a bot on the platform, and have its credentials ready.
cli.init.invite: The bot is in no channel yet. Add it to your team's channel.
cli.init.ask.value: "{{.Key}}:"
cli.init.ask.secret: "{{.Key}} (not shown as you type):"
cli.init.ask.channel: Which is the team's? Its members are the team.
cli.init.ask.again: Press Enter to look again.
cli.init.ask.repos: "The team's git repositories, as paths or URLs with commas between, or none:"
cli.init.ask.zone: "The team's time zone:"
cli.init.ask.holidays: Whose public holidays apply? A country code such as US or CN, or none.
cli.init.ask.overwrite: Overwrite it? [y/N]
cli.init.exists: "{{.Path}} already exists."
cli.init.kept: It was left as it is; pass --force to overwrite it.
cli.init.bad.platform: Choose {{.Others}} or {{.Last}}.
cli.init.bad.credential: This is needed. Paste it alone, with no spaces or quotes.
cli.init.bad.channel: "Choose one of the channels that the bot is in; for another, invite the bot first:\n{{.Channels}}"
cli.init.bad.repo: "{{.Location}} is not a git repository."
cli.init.channels: "The bot is in these channels:\n{{.Channels}}"
cli.init.written: Wrote {{.Path}}. The secrets are in {{.SecretsPath}}; keep that file out of version control.
cli.init.admin.code: |
  To become the first admin, send Daybook this code in a direct message: {{.Code}}
  Waiting…
cli.init.admin.welcome: You are Daybook's first admin. Once daybook serve is running, send /report to try it.
cli.init.admin.missed: The code did not arrive, so {{.Path}} has no admin yet. Add your email address under admins, or run daybook init again.
cli.init.done: |
  {{.Admin}} is the admin. Next:

    daybook doctor{{.Flag}}
    daybook serve{{.Flag}}
cli.init.file.about: Daybook's configuration. docs/configuration.md lists every key; daybook doctor checks this file.
cli.init.file.secrets: Daybook's secrets. Keep this file out of version control.
cli.init.file.defaults: Defaults. A team, and then a person, may override them.
cli.init.file.admins: Admins hear of failures and approve git addresses. Give email addresses or platform ids.
cli.init.file.model: Optional. Any OpenAI-compatible endpoint; put MODEL_KEY in daybook.env.
cli.init.file.forge: A token for private repositories over HTTPS. github takes the same keys.
cli.init.file.channel: The channel's members are the team, and confirmed reports are posted there.
cli.init.file.pilot: With a pilot list, only those people get scheduled messages.

cli.init.slack.ask.app_token: "App-level token (xapp-…, not shown as you type):"
cli.init.slack.ask.bot_token: "Bot User OAuth Token (xoxb-…, not shown as you type):"
cli.init.slack.invite: The bot is in no channel yet. Type /invite @Daybook in your team's channel.
cli.init.slack.app: |
  1. Open this link, pick your workspace and create the app:

  {{.URL}}

  2. Under Basic Information > App-Level Tokens, generate a token with the scope connections:write.
  3. Under Install App, install it.
  4. In your team's channel, type /invite @Daybook.

cli.init.feishu.ask.app_id: "App ID (cli_…):"
cli.init.feishu.ask.app_secret: "App Secret (not shown as you type):"
cli.init.feishu.bad.app_id: An App ID starts with cli_. It is under Credentials & Basic Info.
cli.init.feishu.invite: The bot is in no group yet. In your team's group, open Settings > Bots > Add Bot and choose Daybook.
cli.init.feishu.app: |
  1. At {{.URL}}, create a custom app named Daybook, and add the Bot feature.
  2. Under Permissions & Scopes, choose Batch import and paste this:

  {{.Scopes}}

  3. Under Version Management & Release, publish a version that is available to your team.
  4. In your team's group, open Settings > Bots > Add Bot and choose Daybook.
  5. Find the App ID and App Secret under Credentials & Basic Info.
cli.init.feishu.admin: |
  Leave this running: the console saves a long connection only while one is open, and this is one.

  1. Under Events & Callbacks > Event Configuration, choose the persistent connection and add these events:
  {{.Events}}
  2. Under Callback Configuration, choose the persistent connection too, and add card.action.trigger.
  3. Publish another version.
  4. To become the first admin, send Daybook this code in a direct message: {{.Code}}
  Waiting…
