cli.span: "{{.From}} 至 {{.To}}（{{.Zone}}）"
cli.nothing: 没有找到记录。可以换个 --day 或 --email 再试；daybook evidence --everyone 会列出所有作者的记录。
cli.gap: "未能读取 {{.Source}}：{{.Reason}}"
cli.all_day: 全天
cli.private: 私密日程
cli.more: "+{{.Count}}"
cli.no_model: 模型没有给出可用的草稿，这份草稿未经模型整理。可以用 daybook doctor 检查模型。

cli.chat.saved: 已保存到
cli.chat.which: 你指的是哪一个？
cli.chat.form_help: "输入“2: 内容”修改第 2 行，“-2”删除该行，“+ 内容”新增一行，“字段: 内容”填写该字段。"
cli.chat.unclear: 没看懂：
cli.chat.placeholder: 随手记一笔，或输入 /日报
cli.chat.keys: Tab 选择按钮 · Enter 发送 · Ctrl-C 退出
cli.chat.form_keys: Tab 下一项 · Ctrl-S 保存 · Esc 返回

cli.doctor.card: 这是 daybook doctor 发来的测试卡片。请点一下按钮，看看点击能否送达 Daybook。
cli.doctor.button: 测试
cli.doctor.clicked: 点击已送达，卡片工作正常。

cli.init.ask.platform: 团队用哪个聊天工具？{{.Choices}}：
cli.init.comma: "，"
cli.init.app: 请先在该平台上创建一个带机器人的应用，并准备好它的凭证。
cli.init.invite: 机器人还没有加入任何群。请把它加到团队群里。
cli.init.ask.value: "{{.Key}}："
cli.init.ask.secret: "{{.Key}}（输入时不显示）："
cli.init.ask.channel: 哪一个是团队的群？群成员就是团队成员。
cli.init.ask.again: 完成后按回车重试。
cli.init.ask.repos: 团队的 git 仓库（路径或地址，多个用逗号隔开；没有就填 none）：
cli.init.ask.zone: 团队所在时区：
cli.init.ask.holidays: 按哪个国家的法定节假日？填 CN、US 这样的代码，不需要就填 none。
cli.init.ask.overwrite: 要覆盖吗？[y/N]
cli.init.exists: "{{.Path}} 已存在。"
cli.init.kept: 未作改动；如需覆盖，请加上 --force。
cli.init.bad.platform: 请选择 {{.Others}} 或 {{.Last}}。
cli.init.bad.credential: 这一项必填。请只粘贴它本身，不要带空格或引号。
cli.init.bad.channel: "请从机器人所在的群中选一个；想用别的群，先把机器人加进去：\n{{.Channels}}"
cli.init.bad.repo: "{{.Location}} 不是 git 仓库。"
cli.init.channels: "机器人在这些群里：\n{{.Channels}}"
cli.init.written: 已写入 {{.Path}}。密钥保存在 {{.SecretsPath}}，请勿把它提交到版本库。
cli.init.admin.code: |
  把这个口令私信发给 Daybook，你就是第一位管理员：{{.Code}}
  等待中…
cli.init.admin.welcome: 你已成为 Daybook 的第一位管理员。daybook serve 启动后，发送 /日报 试试吧。
cli.init.admin.missed: 没有收到口令，{{.Path}} 里还没有管理员。请把你的邮箱填到 admins 下，或者重新运行 daybook init。
cli.init.done: |
  管理员是 {{.Admin}}。接下来运行：

    daybook doctor{{.Flag}}
    daybook serve{{.Flag}}
cli.init.file.about: Daybook 的配置。全部配置项见 docs/configuration.md，可以用 daybook doctor 检查。
cli.init.file.secrets: Daybook 的密钥。请勿提交到版本库。
cli.init.file.defaults: 默认设置。团队可以覆盖，个人又可以覆盖团队的设置。
cli.init.file.admins: 管理员会收到故障通知，并负责审批 git 邮箱。填邮箱或平台 ID。
cli.init.file.model: 可选。任何兼容 OpenAI 的接口都可以；MODEL_KEY 写在 daybook.env 里。
cli.init.file.forge: 通过 HTTPS 读取私有仓库所用的令牌。github 的写法相同。
cli.init.file.channel: 群成员就是团队成员，确认后的日报会发到这里。
cli.init.file.pilot: 设置试点名单后，只有名单上的人会收到定时消息。

cli.init.slack.ask.app_token: 应用级令牌（xapp-…，输入时不显示）：
cli.init.slack.ask.bot_token: Bot User OAuth Token（xoxb-…，输入时不显示）：
cli.init.slack.invite: 机器人还没有加入任何频道。请在团队频道里输入 /invite @Daybook。
cli.init.slack.app: |
  1. 打开下面的链接，选择工作区并创建应用：

  {{.URL}}

  2. 在 Basic Information > App-Level Tokens 生成一个带 connections:write 权限的令牌。
  3. 在 Install App 安装应用。
  4. 在团队频道里输入 /invite @Daybook。

cli.init.feishu.ask.app_id: App ID（cli_…）：
cli.init.feishu.ask.app_secret: App Secret（输入时不显示）：
cli.init.feishu.bad.app_id: App ID 以 cli_ 开头，可以在“凭证与基础信息”中找到。
cli.init.feishu.invite: 机器人还没有加入任何群。请在团队群里打开“设置 > 群机器人 > 添加机器人”，选择 Daybook。
cli.init.feishu.app: |
  1. 在 {{.URL}} 创建企业自建应用，命名为 Daybook，并添加“机器人”能力。
  2. 在“权限管理”中选择“批量导入”，粘贴以下内容：

  {{.Scopes}}

  3. 在“版本管理与发布”中发布一个版本，可用范围要包含整个团队。
  4. 在团队群里打开“设置 > 群机器人 > 添加机器人”，选择 Daybook。
  5. 在“凭证与基础信息”中找到 App ID 和 App Secret。
cli.init.feishu.admin: |
  请保持本程序运行：后台只在长连接已建立时才允许保存订阅方式，现在这条连接就是为此而开的。

  1. 在“事件与回调 > 事件配置”中选择“使用长连接接收事件”，添加以下事件：
  {{.Events}}
  2. 在“回调配置”中同样选择长连接，添加 card.action.trigger。
  3. 再发布一个版本。
  4. 把这个口令私聊发给 Daybook，你就是第一位管理员：{{.Code}}
  等待中…
