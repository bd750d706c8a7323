# The proofs behind docs/guarantees.md. SEED decides what people do and what goes wrong.
SEED ?= 1
FUZZTIME ?= 10s
CHAOS := go test -tags chaos -count=1 -v -timeout 60m ./e2e/chaos

.PHONY: chaos chaos-short soak fuzz

chaos:
	$(CHAOS) -skip Soak -seed $(SEED)

chaos-short:
	$(CHAOS) -skip Soak -short -seed $(SEED)

soak:
	$(CHAOS) -run Soak

# Go fuzzes one target at a time.
fuzz:
	@set -e; grep -rEo --include='*_test.go' '^func Fuzz\w+' . | while IFS=': ' read -r file _ target; do \
		echo "$$target in $$(dirname $$file)"; \
		go test "$$(dirname $$file)" -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 1s -parallel 1; \
	done
