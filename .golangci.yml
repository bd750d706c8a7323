version: "2"
run:
  tests: true
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, forbidigo, gochecknoinits, misspell, nilerr, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
    rules:
      - {path: '_test\.go$|^e2e/', linters: [forbidigo]}
  settings:
    forbidigo:
      forbid:
        - {pattern: '^time\.Local$', msg: "the machine's zone never matters"}
        - {pattern: 'CountTokens|CalculateMaxTokens', msg: "it downloads a tokenizer"}
    depguard:
      rules:
        store:
          files: ["**/store/**", "!$test"]
          deny:
            - {pkg: daybook/bot, desc: imports point down}
            - {pkg: daybook/prompts, desc: imports point down}
            - {pkg: daybook/adapters, desc: imports point down}
            - {pkg: daybook/flows, desc: imports point down}
        bot:
          files: ["**/bot/**", "!$test"]
          deny:
            - {pkg: daybook/prompts, desc: imports point down}
            - {pkg: daybook/adapters, desc: imports point down}
            - {pkg: daybook/flows, desc: imports point down}
        prompts:
          files: ["**/prompts/**", "!$test"]
          deny:
            - {pkg: daybook/adapters, desc: imports point down}
            - {pkg: daybook/flows, desc: imports point down}
        adapters:
          files: ["**/adapters/**", "!$test"]
          deny:
            - {pkg: daybook/flows, desc: flows and adapters never import each other}
        flows:
          files: ["**/flows/**", "!$test"]
          deny:
            - {pkg: daybook/adapters, desc: flows and adapters never import each other}
        # The order among the subjects: each rule names those that come before one, and may not import it.
        engine:
          files: ["**/flows/{command,drafting,inspect,phrase,words}/**", "!$test"]
          deny: [{pkg: daybook/flows/engine, desc: it comes later; use a hook}]
        incident:
          files: ["**/flows/{command,drafting,inspect,phrase,words,engine}/**", "!$test"]
          deny: [{pkg: daybook/flows/incident, desc: it comes later; use a hook}]
        report:
          files: ["**/flows/{command,drafting,inspect,phrase,words,engine,incident}/**", "!$test"]
          deny: [{pkg: daybook/flows/report, desc: it comes later; use a hook}]
        routine:
          files: ["**/flows/{command,drafting,inspect,phrase,words,engine,incident,report}/**", "!$test"]
          deny: [{pkg: daybook/flows/routine, desc: it comes later; use a hook}]
        settings:
          files: ["**/flows/{command,drafting,inspect,phrase,words,engine,incident,report,routine}/**", "!$test"]
          deny: [{pkg: daybook/flows/settings, desc: it comes later; use a hook}]
        team:
          files: ["**/flows/{command,drafting,inspect,phrase,words,engine,incident,report,routine,settings}/**", "!$test"]
          deny: [{pkg: daybook/flows/team, desc: it comes later; use a hook}]
        archive:
          files: ["**/flows/{command,drafting,inspect,phrase,words,engine,incident,report,routine,settings,team}/**", "!$test"]
          deny: [{pkg: daybook/flows/archive, desc: it comes later; use a hook}]
        converse:
          files: ["**/flows/{command,drafting,inspect,phrase,words,engine,incident,report,routine,settings,team,archive}/**", "!$test"]
          deny: [{pkg: daybook/flows/converse, desc: it comes later; use a hook}]
        chatlog:
          files: ["**/flows/{command,drafting,inspect,phrase,words,engine,incident,report,routine,settings,team,archive,converse}/**", "!$test"]
          deny: [{pkg: daybook/flows/chatlog, desc: it comes later; use a hook}]
        connect:
          files: ["**/flows/{command,drafting,inspect,phrase,words,engine,incident,report,routine,settings,team,archive,converse,chatlog}/**", "!$test"]
          deny: [{pkg: daybook/flows/connect, desc: it comes later; use a hook}]
        admin:
          files: ["**/flows/{command,drafting,inspect,phrase,words,engine,incident,report,routine,settings,team,archive,converse,chatlog,connect}/**", "!$test"]
          deny: [{pkg: daybook/flows/admin, desc: it comes later; use a hook}]
        erase:
          files: ["**/flows/{command,drafting,inspect,phrase,words,engine,incident,report,routine,settings,team,archive,converse,chatlog,connect,admin}/**", "!$test"]
          deny: [{pkg: daybook/flows/erase, desc: it comes later; use a hook}]
        restore:
          files: ["**/flows/{command,drafting,inspect,phrase,words,engine,incident,report,routine,settings,team,archive,converse,chatlog,connect,admin,erase}/**", "!$test"]
          deny: [{pkg: daybook/flows/restore, desc: it comes later; use a hook}]
        solo:
          files: ["**/flows/{command,drafting,inspect,phrase,words,engine,incident,report,routine,settings,team,archive,converse,chatlog,connect,admin,erase}/**", "!$test"]
          deny: [{pkg: daybook/flows/solo, desc: it comes later; use a hook}]
        databases:
          files: ["**/flows/**", "**/adapters/**", "**/prompts/**", "**/bot/**", "!$test"]
          deny:
            - {pkg: daybook/store/bolt, desc: only cmd/daybook names a database}
            - {pkg: daybook/store/postgres, desc: only cmd/daybook names a database}
        models:
          files: ["$all", "!**/adapters/llm/**"]
          deny:
            - {pkg: github.com/tmc/langchaingo, desc: confined to adapters/llm}
formatters:
  enable: [gofmt]
