# REPO is the repository that `make run` reads; ARGS are further flags for daybook chat.
REPO ?=
ARGS ?=
# Test code behind these tags is linted, but runs only on request.
TAGS := bench,outside,long,chaos
# Where `make outside` installs its tools.
DAYBOOK_OUTSIDE ?= $(CURDIR)/bin/outside
export DAYBOOK_OUTSIDE

.PHONY: build run test scenarios lint outside

build:
	go build -o bin/daybook ./cmd/daybook

run: build
	@bin/daybook chat $(if $(REPO),--repo "$$REPO") $(ARGS)

# The scenarios take longest, so they start first.
test:
	go test -short ./e2e ./...

# Every scenario on PostgreSQL too.
scenarios:
	go test ./e2e

lint:
	go vet -tags $(TAGS) ./...
	golangci-lint run --build-tags $(TAGS) ./...

# Checks the Slack adapter and every card of the scenarios against tools that others wrote. Needs Node 24 and Python 3.
outside:
	test -d "$$DAYBOOK_OUTSIDE/node_modules/emulate" || npm install --prefix "$$DAYBOOK_OUTSIDE" emulate@0.12.2
	test -d "$$DAYBOOK_OUTSIDE/venv" || python3 -m venv "$$DAYBOOK_OUTSIDE/venv"
	"$$DAYBOOK_OUTSIDE/venv/bin/pip" install --quiet slack_sdk==3.53.0
	rm -f "$$DAYBOOK_OUTSIDE/cards.jsonl"
	DAYBOOK_CARDS="$$DAYBOOK_OUTSIDE/cards.jsonl" go test -count=1 -run /terminal ./e2e
	DAYBOOK_CARDS="$$DAYBOOK_OUTSIDE/cards.jsonl" go test -tags outside -count=1 -run Slack ./e2e/outside

include $(wildcard e2e/*.mk deploy/*.mk)
