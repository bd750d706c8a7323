.PHONY: long race

long: ## A simulated year, and 200 seeds of random use
	DAYBOOK_LONG=1 go test -count=1 -timeout 30m -run 'AYear|RandomUse' ./e2e

race: ## The scenarios, with 1,000 people drafting at once, under the race detector
	go test -race -count=1 -timeout 30m ./e2e
