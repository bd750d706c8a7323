# Model-labelled. Today is Tuesday 2026-03-10. A reply is right if it has the effect that these calls have,
# and its lines keep the words listed. Without calls, the message is a note.
drafts:
  en:
    - {section: done, text: "Fixed the redirect loop on the login page after a session expires"}
    - {section: done, text: "Added refund webhooks to billing (#41)"}
    - {section: done, text: "Reviewed the upload retry change and left comments on its backoff (#38)"}
    - {section: done, text: "Attended sprint planning"}
    - {section: plan, text: "Paginate search results"}
    - {section: plan, text: "Renew the staging certificate"}
  zh:
    - {section: done, text: "修复会话过期后登录页反复跳转的问题"}
    - {section: done, text: "账单服务新增退款回调（#41）"}
    - {section: done, text: "评审了上传重试的改动，并就退避策略提了意见（#38）"}
    - {section: done, text: "参加迭代计划会"}
    - {section: plan, text: "搜索结果分页"}
    - {section: plan, text: "更新预发环境证书"}
conversations:
  - {say: drop the second line, draft: en, calls: [{tool: remove_lines, lines: [2]}]}
  - {say: 删掉第二条, lang: zh, draft: zh, calls: [{tool: remove_lines, lines: [2]}]}
  - {say: remove lines 1 and 4, draft: en, calls: [{tool: remove_lines, lines: [1, 4]}]}
  - {say: 最后两条不要了, lang: zh, draft: zh, calls: [{tool: remove_lines, lines: [5, 6]}]}
  - {say: take out the bit about refunds, draft: en, calls: [{tool: remove_lines, lines: [2]}]}
  - {say: 把证书那条去掉, lang: zh, draft: zh, calls: [{tool: remove_lines, lines: [6]}]}
  - {say: delete the first plan item, draft: en, calls: [{tool: remove_lines, lines: [5]}]}
  - {say: 第三条写简短点, lang: zh, draft: zh, keeps: 评审 上传, calls: [{tool: rewrite_lines, lines: [3], text: "评审上传重试（#38）"}]}
  - {say: make the first line shorter, draft: en, keeps: login, calls: [{tool: rewrite_lines, lines: [1], text: Fixed the login redirect loop}]}
  - {say: 第4条改成主持迭代计划会, lang: zh, draft: zh, keeps: 主持, calls: [{tool: rewrite_lines, lines: [4], text: 主持迭代计划会}]}
  - say: merge lines 1 and 2
    draft: en
    keeps: login refund
    calls: [{tool: rewrite_lines, lines: [1, 2], text: "Fixed the login redirect loop and added refund webhooks (#41)"}]
  - {say: 第六条移到阻塞, lang: zh, draft: zh, calls: [{tool: move_lines, lines: [6], section: blockers}]}
  - {say: line 2 belongs in the plan, draft: en, calls: [{tool: move_lines, lines: [2], section: plan}]}
  - {say: 加一条：帮客服排查对账差异, lang: zh, draft: zh, keeps: 客服 对账, calls: [{tool: add_line, section: done, text: 帮客服排查对账差异}]}
  - {say: add that I helped with the release, draft: en, keeps: helped release, calls: [{tool: add_line, section: done, text: Helped with the release}]}
  - {say: 计划里补上写压测脚本, lang: zh, draft: zh, keeps: 压测, calls: [{tool: add_line, section: plan, text: 写压测脚本}]}
  - say: drop line 4 and add that I mentored the intern
    draft: en
    keeps: intern
    calls: [{tool: remove_lines, lines: [4]}, {tool: add_line, section: done, text: Mentored the intern}]
  - {say: 总结改成：登录和退款, lang: zh, draft: zh, keeps: 登录 退款, calls: [{tool: rewrite_summary, text: 登录和退款}]}
  - say: even shorter
    draft: en
    keeps: upload
    earlier: {said: shorten line 3, touched: [3], calls: [{tool: rewrite_lines, lines: [3], text: Reviewed the upload retry change and left comments on its backoff}]}
    calls: [{tool: rewrite_lines, lines: [3], text: Reviewed upload retries}]
  - {say: 下午在查登录页的偶发超时, lang: zh, draft: zh}
  - {say: removed the old billing cron job, draft: en}
  - {say: 我上个月在登录上做了什么？, lang: zh, calls: [{tool: search_reports, text: 登录, when: 上个月}]}
  - {say: "what did I do on login last month?", calls: [{tool: search_reports, text: login, when: last month}]}
  - {say: 上周我都干了啥, lang: zh, calls: [{tool: search_reports, when: 上周}]}
  - {say: "when did I work on PAY-7?", calls: [{tool: search_reports, text: PAY-7}]}
  - {say: 下周一到周三请假, lang: zh, calls: [{tool: take_leave, when: 下周一到周三}]}
  - {say: "I'm off tomorrow", calls: [{tool: take_leave, when: tomorrow}]}
  - {say: 3月20日调休, lang: zh, calls: [{tool: take_leave, when: 3月20日}]}
  - {say: on vacation from April 6 to April 10, calls: [{tool: take_leave, when: April 6 to April 10}]}
  - {say: 日报改到晚上7点, lang: zh, calls: [{tool: change_schedule, routine: evening, when: 晚上7点}]}
  - {say: move my report to 7pm, calls: [{tool: change_schedule, routine: evening, when: 7pm}]}
  - {say: 周报别发了，关掉吧, lang: zh, calls: [{tool: change_schedule, routine: weekly, when: "off"}]}
  - {say: send the weekly report on Fridays at 4pm, calls: [{tool: change_schedule, routine: weekly, when: Fridays at 4pm}]}
  - {say: 以后别写依赖升级, lang: zh, calls: [{tool: remember, text: 以后别写依赖升级}]}
  - {say: always terse, calls: [{tool: remember, text: always terse}]}
  - {say: 修复了请假审批页面的样式, lang: zh}
  - {say: leave out dependency bumps, calls: [{tool: remember, text: leave out dependency bumps}]}
  - {say: 排查了为什么周一的构建会失败, lang: zh}
  - {say: turned off the old feature flag on Monday}
  - {say: "can you post my report to the team and tell me what Li did?"}
