# The Slack app for Daybook. docs/slack.md says what each scope is for.
display_information:
  name: Daybook
  description: Drafts your daily report from your commits, meetings and notes. You confirm it with one tap.
  background_color: "#26415e"
features:
  app_home:
    home_tab_enabled: true
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  bot_user:
    display_name: Daybook
    always_online: true
  slash_commands:
    - command: /checkin
      description: Check in, add a note to today, or check out
      usage_hint: "[note | plan: … | blocked: … | out]"
      should_escape: true
    - command: /report
      description: Draft, find or export your reports
      usage_hint: "[yesterday | history | team | settings | help]"
      should_escape: true
oauth_config:
  scopes:
    bot:
      - channels:history
      - channels:read
      - chat:write
      - commands
      - files:write
      - groups:history
      - groups:read
      - im:history
      - im:write
      - users:read
      - users:read.email
settings:
  event_subscriptions:
    bot_events:
      - app_home_opened
      - app_uninstalled
      - channel_id_changed
      - member_joined_channel
      - member_left_channel
      - message.channels
      - message.groups
      - message.im
      - tokens_revoked
      - user_change
  interactivity:
    is_enabled: true
  org_deploy_enabled: false
  socket_mode_enabled: true
  token_rotation_enabled: false
