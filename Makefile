# Everything is built under $(BUILD). SANITIZE=address,undefined or =thread instruments it.
BUILD    ?= build
SANITIZE ?=
CFLAGS   ?= -O2 -g

PKG_CONFIG ?= pkg-config
MSGPACK    = $(shell $(PKG_CONFIG) --exists msgpack-c && echo msgpack-c || echo msgpack)
libs       = $(shell $(PKG_CONFIG) --libs $(1)) -lm

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla
INCLUDES := -D_GNU_SOURCE -DHASH_NONFATAL_OOM=1 -Iinclude -I. -Iserver
FLAGS     = -std=c11 -pthread -fno-math-errno $(WARNINGS) $(if $(WERROR),-Werror) $(CFLAGS) \
            $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)

# One kernel source, compiled once for each instruction set; the daemon picks one as it starts.
KERNEL_SOURCE  := server/engine/kernels/simd.c
ARCH           := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))
KERNELS        := baseline $(if $(filter x86_64,$(ARCH)),avx2 avx512) $(if $(filter aarch64,$(ARCH)),neon)
KERNEL_avx2    := -mavx2 -mfma
KERNEL_avx512  := -mavx512f -mavx512vl -mavx512dq -mavx512bw -mfma

sources = $(sort $(shell find $(1) -name '*.c'))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))

PROTO  := $(call objects,$(call sources,proto))
ENGINE := $(call objects,$(filter-out $(KERNEL_SOURCE),$(call sources,server/engine))) \
          $(KERNELS:%=$(BUILD)/obj/kernels/%.o)
SERVER := $(call objects,$(call sources,server/net server/commands server/sessions server/store))
CLIENT := $(call objects,$(call sources,client/lib))
CLI    := $(call objects,$(call sources,client/cli))

ENGINE_LIBS = $(call libs,libxxhash)
CLIENT_LIBS = $(call libs,$(MSGPACK)) -lunistring
SERVER_LIBS = $(CLIENT_LIBS) $(ENGINE_LIBS) $(call libs,libuv sqlite3)
CLI_LIBS    = $(CLIENT_LIBS) $(call libs,jansson) -lcsv

.PHONY: all clean
.SECONDARY:
all: $(BUILD)/bin/shoald $(BUILD)/bin/shoal $(BUILD)/lib/libshoal.a $(BUILD)/lib/libshoal.so

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(INCLUDES) $(CPPFLAGS) $(FLAGS) -MMD -MP -c $< -o $@

$(KERNELS:%=$(BUILD)/obj/kernels/%.o): $(BUILD)/obj/kernels/%.o: $(KERNEL_SOURCE)
	@mkdir -p $(@D)
	$(CC) $(INCLUDES) $(CPPFLAGS) $(FLAGS) -O3 -ffp-contract=fast $(KERNEL_$*) \
	    -DKERNEL_TARGET=$* -DKERNEL_TARGET_$* -MMD -MP -c $< -o $@

$(PROTO) $(CLIENT): FLAGS += -fPIC -fvisibility=hidden

link = mkdir -p $(@D) && $(CC) $(FLAGS) $(LDFLAGS) $^ -o $@

$(BUILD)/bin/shoald: $(call objects,$(wildcard server/*.c)) $(SERVER) $(ENGINE) $(PROTO)
	$(link) $(SERVER_LIBS)

$(BUILD)/bin/shoal: $(CLI) $(CLIENT) $(PROTO)
	$(link) $(CLI_LIBS)

$(BUILD)/lib/libshoal.a: $(CLIENT) $(PROTO)
	mkdir -p $(@D) && rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/lib/libshoal.so: $(CLIENT) $(PROTO)
	$(link) -shared -Wl,-soname,libshoal.so.0 $(CLIENT_LIBS) && ln -sf libshoal.so $@.0

# Unit tests: tests/unit/LAYER/test_NAME.c becomes $(BUILD)/tests/LAYER/test_NAME, linked with its
# layer and with the other files of its folder.
support = $(call objects,$(filter-out tests/unit/$(1)/test_%,$(wildcard tests/unit/$(1)/*.c)))

$(BUILD)/tests/engine/%: $(BUILD)/obj/tests/unit/engine/%.o $(call support,engine) $(ENGINE)
	$(link) $(ENGINE_LIBS) -lcmocka

$(BUILD)/tests/proto/%: $(BUILD)/obj/tests/unit/proto/%.o $(call support,proto) $(PROTO)
	$(link) $(CLIENT_LIBS) -lcmocka

$(BUILD)/tests/server/%: $(BUILD)/obj/tests/unit/server/%.o $(call support,server) $(SERVER) $(ENGINE) $(PROTO)
	$(link) $(SERVER_LIBS) -lcmocka

$(BUILD)/tests/client/%: $(BUILD)/obj/tests/unit/client/%.o $(call support,client) $(CLIENT) $(PROTO)
	$(link) $(CLIENT_LIBS) -lcmocka

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
