# The keys are described in /usr/share/doc/daybook/docs/configuration.md.
# Secrets go in daybook.env beside this file, as NAME='value'.
store: /var/lib/daybook/data
backup:
  folder: /var/lib/daybook/backups

# zone: Asia/Shanghai
# admins: [mei@example.com]
# slack:
#   bot_token: ${SLACK_BOT_TOKEN}
#   app_token: ${SLACK_APP_TOKEN}
# feishu:
#   app_id: cli_a1b2
#   app_secret: ${FEISHU_SECRET}
# teams:
#   - name: platform
#     channel: slack:C0123456
#     git: [https://git.example.com/shop/api.git]
