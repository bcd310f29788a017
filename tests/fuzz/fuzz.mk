# make fuzz runs each tests/fuzz/fuzz_NAME.c for SECONDS under ASan and UBSan; FUZZERS names some.
# What they learn stays in $(BUILD)/fuzz/corpus, and an input that fails is left beside it.
SECONDS ?= 10
FUZZ_ALL = $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZERS ?= $(FUZZ_ALL)
FUZZ_RIG = $(call objects,$(patsubst %,tests/unit/server/%.c,disk json reception rig script)) \
           $(SERVER) $(ENGINE) $(PROTO)

.PHONY: fuzz
fuzz:
	@deploy/install-deps.sh build fuzz
	+@$(SUBMAKE) --silent --keep-going BUILD=$(BUILD)/fuzz CC=clang CFLAGS="-O1 -gline-tables-only" \
	    SANITIZE=fuzzer-no-link,address,undefined $(FUZZERS:%=fuzz/%)

# Tracing the comparisons of numeric loops would take most of the time, and teach nothing.
# Instrumenting the kernels would take most of the build.
ifneq ($(findstring fuzzer,$(SANITIZE)),)
$(ENGINE): FLAGS += -fno-sanitize-coverage=trace-cmp
$(BUILD)/obj/kernels/%.o: FLAGS += -fno-sanitize=all
endif

$(BUILD)/fuzzers/%: $(BUILD)/obj/tests/fuzz/fuzz_%.o $(call objects,tests/fuzz/target.c)
	$(link) -fsanitize=fuzzer $(SERVER_LIBS) $(CLI_LIBS)
$(addprefix $(BUILD)/fuzzers/,framing config): $(FUZZ_RIG)
$(addprefix $(BUILD)/fuzzers/,calls import): $(FUZZ_RIG) $(call objects,tests/fuzz/server.c)
$(BUILD)/fuzzers/files: $(PROTO) $(call objects,$(call sources,client/cli/input) client/cli/memory.c client/cli/names.c)
$(BUILD)/fuzzers/files: LDFLAGS += -Wl,--wrap=source_open,--wrap=allocate_zeroed

$(BUILD)/write-seeds: $(call objects,tests/fuzz/seeds.c) $(FUZZ_RIG)
	$(link) $(SERVER_LIBS) $(CLI_LIBS)

$(BUILD)/corpus/seeded: $(BUILD)/write-seeds
	mkdir -p $(FUZZ_ALL:%=$(@D)/%) && cd $(@D) && $(RUN) $(abspath $<) && touch seeded

# Leaks are looked for at the end: after each input, other threads may still hold memory.
fuzz/%: $(BUILD)/fuzzers/% $(BUILD)/corpus/seeded
	$(RUN) $< -max_total_time=$(SECONDS) -max_len=8192 -timeout=60 -detect_leaks=0 \
	    -artifact_prefix=$(BUILD)/$*- $(BUILD)/corpus/$* >$(BUILD)/$*.log 2>&1 || \
	    { tail -n 80 $(BUILD)/$*.log; exit 1; }
	echo "$*: $$(grep '^Done' $(BUILD)/$*.log)"
