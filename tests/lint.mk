# make lint checks formatting and runs the static analysers; make format mends the formatting.
# ONLY=PATH narrows either to some folders or files.
LINTED   = $(or $(wildcard $(ONLY)),client docs/examples include proto server tests)
C_FILES  = $(sort $(shell find $(LINTED) -name '*.[ch]'))
PY_FILES = $(sort $(shell find $(LINTED) -name '*.py'))
JS_FILES = $(sort $(shell find $(LINTED) -name '*.js' -o -name '*.[cm]js'))
PY_TYPED = $(filter-out tests/integration/%,$(PY_FILES))
RUFF     = $(CACHE)/lint/bin/ruff
IN_NODE  = PATH="$(CACHE)/node/bin:$$PATH"
JS_TOOLS = $(CACHE)/eslint/node_modules
ESLINT   = $(IN_NODE) NODE_PATH=$(JS_TOOLS) $(JS_TOOLS)/.bin/eslint --config tests/eslint/config.cjs
PRETTIER = $(IN_NODE) $(JS_TOOLS)/.bin/prettier --print-width 100 --log-level warn

TIDY         = clang-tidy --quiet $(1) -- -std=c11 $(INCLUDES) $(WARNINGS) -fno-caret-diagnostics
TIDY_SOURCES = $(filter-out $(KERNEL_SOURCE),$(filter %.c,$(C_FILES)))
TIDY_KERNELS = $(if $(filter $(KERNEL_SOURCE),$(C_FILES)),$(sort $(KERNELS) neon))

.PHONY: lint format lint-tools lint-c lint-python lint-js
lint: lint-tools
	+@$(SUBMAKE) --keep-going lint-python lint-js lint-c

format: lint-tools
	$(if $(C_FILES),@clang-format -i $(C_FILES))
	$(if $(PY_FILES),@$(RUFF) check --quiet --select I --fix $(PY_FILES) && $(RUFF) format $(PY_FILES))
	$(if $(JS_FILES),@$(PRETTIER) --write $(JS_FILES))

lint-tools: $(CACHE)/eslint/installed
	@deploy/install-deps.sh build test lint cross
	@deploy/conda-env.sh $(CACHE)/lint ruff=0.16

$(CACHE)/eslint/installed: tests/eslint/package.json tests/eslint/package-lock.json
	@deploy/conda-env.sh $(CACHE)/node nodejs=22
	@mkdir -p $(@D) && cp $^ $(@D)
	@$(IN_NODE) npm ci --prefix $(@D) --silent --ignore-scripts --no-audit --no-fund && touch $@

lint-c: $(TIDY_SOURCES:%=tidy/%) $(TIDY_KERNELS:%=tidy-kernel/%)
	$(if $(C_FILES),@clang-format --dry-run --Werror $(C_FILES))

lint-python:
	$(if $(PY_FILES),@$(RUFF) check $(PY_FILES) && $(RUFF) format --check $(PY_FILES))
	$(if $(PY_TYPED),@$(PYTHON) -m mypy $(PY_TYPED))

lint-js:
	$(if $(JS_FILES),@$(ESLINT) $(JS_FILES) && $(PRETTIER) --check $(JS_FILES))

# cmocka's assertions do not return when they fail, which the analyser has to be told.
tidy/tests/unit/%: TIDY += -include tests/unit/analyzer.h
tidy/%:
	@$(call TIDY,$*)

tidy-kernel/neon: TIDY += --target=aarch64-linux-gnu
tidy-kernel/%:
	@$(call TIDY,$(KERNEL_SOURCE)) $(call kernel_flags,$*)
