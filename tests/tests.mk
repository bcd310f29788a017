# make test runs everything under the sanitizers; make check runs it on the build at hand.

# tests/unit/LAYER/test_NAME.c becomes $(BUILD)/tests/LAYER/test_NAME, linked with its layer and
# with the other files of its folder.
support = $(call objects,$(filter-out tests/unit/$(1)/test_%,$(wildcard tests/unit/$(1)/*.c)))

$(BUILD)/tests/engine/%: $(BUILD)/obj/tests/unit/engine/%.o $(call support,engine) $(ENGINE)
	$(link) $(ENGINE_LIBS) -lcmocka

$(BUILD)/tests/proto/%: $(BUILD)/obj/tests/unit/proto/%.o $(call support,proto) $(PROTO)
	$(link) $(CLIENT_LIBS) -lcmocka

# These can fail any allocation; msgpack-c is linked statically so that its own are among them.
ALLOCATORS := malloc calloc realloc reallocarray aligned_alloc strdup strndup
$(BUILD)/tests/server/%: $(BUILD)/obj/tests/unit/server/%.o $(call support,server) $(SERVER) $(ENGINE) $(PROTO)
	$(link) $(ALLOCATORS:%=-Wl,--wrap=%) -Wl,-Bstatic $(filter-out -lm,$(call libs,$(MSGPACK))) -Wl,-Bdynamic \
	    $(SERVER_LIBS) $(call libs,jansson) -lcmocka

$(BUILD)/tests/client/%: $(BUILD)/obj/tests/unit/client/%.o $(call support,client) $(CLIENT) $(PROTO)
	$(link) $(CLIENT_LIBS) -lcmocka
$(BUILD)/tests/client/test_number: $(call objects,client/cli/input/number.c)
$(BUILD)/tests/client/test_digits: $(call objects,client/cli/output/digits.c)

LAYERS ?= proto engine server client
UNITS   = $(patsubst tests/unit/%.c,%,$(wildcard $(LAYERS:%=tests/unit/%/test_*.c)))

# GCC 12's sanitizers cannot start under the wide address randomisation of newer kernels.
RUN ?= $(if $(SANITIZE),$(shell setarch -R true 2>/dev/null && echo setarch -R))

export SHOAL_BUILD    = $(BUILD)
export SHOAL_SANITIZE = $(SANITIZE)
export UBSAN_OPTIONS ?= print_stacktrace=1

.PHONY: test test-address test-thread test-neon check check-unit check-integration
test:
	@deploy/install-deps.sh build test
	@deploy/unpack-deb.sh $(CACHE)/prometheus native prometheus
	@echo "Building and testing under ASan, UBSan and TSan; this takes a few minutes."
	+@$(SUBMAKE) --silent --output-sync=target --keep-going test-address test-thread
	@echo "All tests passed."

# The tests mostly wait for the disk or for a daemon to start, so several files run at once.
test-address:
	$(MAKE) BUILD=$(BUILD)/address SANITIZE=address,undefined PYTEST="-n 3 --dist loadfile" check

test-thread:
	$(MAKE) BUILD=$(BUILD)/thread SANITIZE=thread LAYERS="server client" PYTEST="-m threaded" check

ARM_LIBS = $(CACHE)/arm64/usr/lib/aarch64-linux-gnu
test-neon:
	@deploy/install-deps.sh build test cross
	@deploy/unpack-deb.sh $(CACHE)/arm64 arm64 libcmocka0 libcmocka-dev libxxhash0 libxxhash-dev
	+@$(SUBMAKE) --silent --output-sync=target BUILD=$(BUILD)/arm64 CC=aarch64-linux-gnu-gcc \
	    LDFLAGS="-L$(ARM_LIBS) -Wl,-rpath,$(ARM_LIBS)" RUN="qemu-aarch64 -L /usr/aarch64-linux-gnu" \
	    LAYERS=engine check-unit

check: check-integration check-unit

check-integration: all
	$(RUN) $(PYTHON) -m pytest --quiet $(PYTEST)

check-unit: $(UNITS:%=unit/%)

unit/%: $(BUILD)/tests/%
	$(RUN) $< 2>&1
