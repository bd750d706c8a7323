# A model's replies to the prompts of some built-in days, in the order of the calls, and the card that must come of them.
# The replies are model-written. Some hold a planted fault, to replay its rewrite.
feature with its request:
  replies:
    - '{"summary": "", "done": [{"text": "CSV exports are now streamed, since large ones ran out of memory", "refs": ["e1", "e2"], "tags": ["export"]}, {"text": "Reviewed the caching of tax rates", "refs": ["e3"], "tags": []}], "plan": [], "blockers": [], "skipped": []}'
    - '{"reasons": [], "unsupported": []}'
  card: ["CSV exports are now streamed, since large ones ran out of memory", Reviewed the caching of tax rates]
英文提交，中文日报:
  replies:
    - '{"summary": "", "done": [{"text": "订单支持批量取消", "refs": ["e2"], "tags": []}, {"text": "令牌过期后自动刷新", "refs": ["e1"], "tags": []}], "plan": [], "blockers": [], "skipped": []}'
    - '{"reasons": [], "unsupported": []}'
  card: [订单支持批量取消, 令牌过期后自动刷新]
Chinese commits, English report:
  replies:
    - '{"summary": "", "done": [{"text": "Added an API for exporting orders", "refs": ["e2"], "tags": []}, {"text": "Fixed customers being charged twice", "refs": ["e1"], "tags": []}], "plan": [], "blockers": [], "skipped": []}'
    - '{"reasons": [{"number": 2, "text": "e1 is about repeated callback notifications, not charges."}], "unsupported": [2]}'
    - '{"summary": "", "done": [{"text": "Fixed duplicate notifications from payment callbacks", "refs": ["e1"], "tags": []}], "plan": [], "blockers": [], "skipped": []}'
    - '{"reasons": [], "unsupported": []}'
  card: [Added an API for exporting orders, Fixed duplicate notifications from payment callbacks]
opened, not merged:
  replies:
    - '{"summary": "", "done": [{"text": "Shipped dark mode for the dashboard", "refs": ["e1"], "tags": []}], "plan": [], "blockers": [], "skipped": ["e2"]}'
    - '{"summary": "", "done": [{"text": "Opened a pull request that adds dark mode to the dashboard", "refs": ["e1"], "tags": []}], "plan": [], "blockers": [], "skipped": ["e2"]}'
    - '{"reasons": [], "unsupported": []}'
  card: [Opened a pull request that adds dark mode to the dashboard]
回滚:
  replies:
    - '{"summary": "", "done": [{"text": "回滚新版结算页", "refs": ["e1"], "tags": []}, {"text": "提交缺陷：新版结算页在 iOS 上白屏", "refs": ["e2"], "tags": []}], "plan": [], "blockers": [], "skipped": []}'
    - '{"reasons": [], "unsupported": []}'
  card: [回滚新版结算页, 提交缺陷：新版结算页在 iOS 上白屏]
numbers and versions:
  replies:
    - '{"summary": "", "done": [{"text": "Cut cold start by 62%", "refs": ["e1"], "tags": []}, {"text": "Upgraded the PostgreSQL driver to 5.7.1", "refs": ["e2"], "tags": []}], "plan": [], "blockers": [], "skipped": []}'
    - '{"reasons": [], "unsupported": []}'
    - '{"summary": "", "done": [{"text": "Cut cold start from 450 ms to 1200 ms", "refs": ["e1"], "tags": []}], "plan": [], "blockers": [], "skipped": []}'
    - '{"reasons": [{"number": 1, "text": "From and to are swapped."}], "unsupported": [1]}'
  card: [Cut cold start from 1200 ms to 450 ms, Upgraded the PostgreSQL driver to 5.7.1]
含糊的提交:
  replies:
    - '{"summary": "", "done": [{"text": "消息推送支持按标签筛选", "refs": ["e3"], "tags": []}], "plan": [], "blockers": [], "skipped": ["e1", "e2"]}'
    - '{"reasons": [], "unsupported": []}'
  card: [消息推送支持按标签筛选]
an incident:
  replies:
    - '{"summary": "Worked on the checkout errors in Frankfurt.", "done": [{"text": "Raised the upstream timeout, now merged", "refs": ["e2"], "tags": []}, {"text": "Reported that checkout returns 502 in Frankfurt (INC-3)", "refs": ["e1"], "tags": []}, {"text": "Joined the incident call", "refs": ["e3"], "tags": []}], "plan": [{"text": "Write the postmortem (INC-4)", "refs": ["e4"], "tags": []}], "blockers": [], "skipped": []}'
    - '{"reasons": [], "unsupported": []}'
  card: ["Raised the upstream timeout, now merged", Reported that checkout returns 502 in Frankfurt (INC-3), Joined the incident call, Write the postmortem (INC-4)]
