# make lint checks formatting and runs the static analysers; make format mends the formatting.
# ONLY=PATH narrows either to some folders or files.
LINTED   = $(or $(ONLY),client include proto server tests)
C_FILES  = $(sort $(shell find $(LINTED) -name '*.[ch]'))
PY_FILES = $(sort $(shell find $(LINTED) -name '*.py'))
PY_TYPED = $(filter-out tests/integration/%,$(PY_FILES))
RUFF     = $(CACHE)/lint/bin/ruff

TIDY         = clang-tidy --quiet $(1) -- -std=c11 $(INCLUDES) $(WARNINGS) -fno-caret-diagnostics
TIDY_SOURCES = $(filter-out $(KERNEL_SOURCE),$(filter %.c,$(C_FILES)))
TIDY_KERNELS = $(if $(filter $(KERNEL_SOURCE),$(C_FILES)),$(sort $(KERNELS) neon))

.PHONY: lint format lint-tools lint-c lint-python
lint: lint-tools
	+@$(SUBMAKE) --keep-going lint-python lint-c

format: lint-tools
	$(if $(C_FILES),@clang-format -i $(C_FILES))
	$(if $(PY_FILES),@$(RUFF) check --quiet --select I --fix $(PY_FILES) && $(RUFF) format $(PY_FILES))

lint-tools:
	@deploy/install-deps.sh build test lint cross
	@deploy/conda-env.sh $(CACHE)/lint ruff=0.16

lint-c: $(TIDY_SOURCES:%=tidy/%) $(TIDY_KERNELS:%=tidy-kernel/%)
	$(if $(C_FILES),@clang-format --dry-run --Werror $(C_FILES))

lint-python:
	$(if $(PY_FILES),@$(RUFF) check $(PY_FILES) && $(RUFF) format --check $(PY_FILES))
	$(if $(PY_TYPED),@$(PYTHON) -m mypy $(PY_TYPED))

# cmocka's assertions do not return when they fail, which the analyser has to be told.
tidy/tests/unit/%: TIDY += -include tests/unit/analyzer.h
tidy/%:
	@$(call TIDY,$*)

tidy-kernel/neon: TIDY += --target=aarch64-linux-gnu
tidy-kernel/%:
	@$(call TIDY,$(KERNEL_SOURCE)) $(call kernel_flags,$*)
