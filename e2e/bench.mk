# ROWS selects benchmarks by name, as go test -run does. See docs/performance.md.
ROWS ?= .
# The peers are kept outside the repository, and installed in a scratch folder. They need Node and npm.
BASELINES ?= ../shared/baselines
BENCH_SCRATCH ?= $(HOME)/.cache/daybook-bench
peers := $(if $(wildcard $(BASELINES)/driver),$(BENCH_SCRATCH))

.PHONY: bench
bench: $(if $(peers),$(peers)/installed)
	BENCH_BASELINES="$(peers)" go test -tags bench -count=1 -parallel 8 -timeout 30m -v -run '$(ROWS)' ./e2e/bench

$(BENCH_SCRATCH)/installed: $(wildcard $(BASELINES)/*/*)
	mkdir -p "$(@D)"
	cp -R "$(BASELINES)/." "$(@D)"
	cd "$(@D)/driver" && go build -o driver .
	cd "$(@D)/bolt" && npm install
	npm install --prefix "$(@D)" git-standup@2.3.2
	touch "$@"
