# Runs `daybook eval` against a small chat model that llama.cpp serves on loopback.
# Needs micromamba and python3. EVAL_GGUF may name a model file of your own.
EVAL_DIR ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/daybook-eval
EVAL_MODEL ?= HuggingFaceTB/SmolLM2-360M-Instruct
EVAL_GGUF ?= $(EVAL_DIR)/$(notdir $(EVAL_MODEL)).gguf
EVAL_LLAMA ?= $(EVAL_DIR)/llama
EVAL_THREADS ?= 1
EVAL_PORT ?= 18431
EVAL_FLAGS ?=

.PHONY: eval-llama
eval-llama: $(EVAL_LLAMA)/bin/llama-server $(EVAL_GGUF)
	@set -e; dir=$$(mktemp -d); go build -o "$$dir/daybook" ./cmd/daybook; \
	nice $(EVAL_LLAMA)/bin/llama-server --model $(EVAL_GGUF) --host 127.0.0.1 --port $(EVAL_PORT) \
		--threads $(EVAL_THREADS) --parallel 1 --ctx-size 8192 --seed 1 >"$$dir/log" 2>&1 & server=$$!; \
	trap 'kill $$server; rm -rf "$$dir"' EXIT; trap 'exit 1' INT TERM; \
	until grep -qs 'server is listening on' "$$dir/log"; do \
		kill -0 $$server || { cat "$$dir/log"; exit 1; }; sleep 1; done; \
	printf 'model: {url: "http://127.0.0.1:%s/v1", name: %s, provider: llama.cpp, timeout: 5m, extra: {max_tokens: 250}}\n' \
		$(EVAL_PORT) $(basename $(notdir $(EVAL_GGUF))) >"$$dir/daybook.yaml"; \
	"$$dir/daybook" eval --config "$$dir/daybook.yaml" --patience 5m $(EVAL_FLAGS)

$(EVAL_LLAMA)/bin/llama-server:
	micromamba create -y -p $(EVAL_LLAMA) -c conda-forge llama.cpp

$(EVAL_GGUF):
	python3 -m venv $(EVAL_DIR)/venv
	$(EVAL_DIR)/venv/bin/pip install -q gguf huggingface_hub ml_dtypes safetensors
	$(EVAL_DIR)/venv/bin/python e2e/llama/to_gguf.py $(EVAL_MODEL) $@.part
	mv $@.part $@
