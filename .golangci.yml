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
