# Targets: all, demo, test, lint, format, bench, install, uninstall, deb, clean; see docs/development.md.
# Everything is built under $(BUILD). SANITIZE=address,undefined or =thread instruments it.
BUILD    ?= build
SANITIZE ?=
CFLAGS   ?= $(if $(SANITIZE),-O1,-O3) -g
PYTHON   ?= /usr/bin/python3
CACHE    := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/shoal

# For targets that install packages first and then build: on every core, unless -j was given.
SUBMAKE = $(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

PKG_CONFIG ?= pkg-config
MSGPACK    = $(shell $(PKG_CONFIG) --exists msgpack-c && echo msgpack-c || echo msgpack)
libs       = $(shell $(PKG_CONFIG) --libs $(1)) -lm

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla
INCLUDES := -D_GNU_SOURCE -DHASH_NONFATAL_OOM=1 -Iinclude -I. -Iserver
FLAGS     = -std=c11 -pthread -fno-math-errno $(WARNINGS) $(if $(WERROR),-Werror) $(CFLAGS) \
            $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)

# One kernel source, compiled once for each instruction set; the daemon picks one as it starts.
KERNEL_SOURCE  := server/engine/kernels/simd.c
ARCH           := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine 2>/dev/null)))
KERNELS        := baseline $(if $(filter x86_64,$(ARCH)),avx2 avx512) $(if $(filter aarch64,$(ARCH)),neon)
KERNEL_avx2    := -mavx2 -mfma
KERNEL_avx512  := -mavx512f -mavx512vl -mavx512dq -mavx512bw -mfma
kernel_flags    = -O3 -ffp-contract=fast $(KERNEL_$(1)) -DKERNEL_TARGET=$(1) -DKERNEL_TARGET_$(1)

sources = $(sort $(shell find $(1) -name '*.c'))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))

PROTO  := $(call objects,$(call sources,proto))
ENGINE := $(call objects,$(filter-out $(KERNEL_SOURCE),$(call sources,server/engine))) \
          $(KERNELS:%=$(BUILD)/obj/kernels/%.o)
SERVER := $(call objects,$(call sources,server/net server/commands server/sessions server/store server/base server/config)) \
          $(BUILD)/obj/embedded/dashboard.o $(BUILD)/obj/embedded/openapi.o
CLIENT := $(call objects,$(call sources,client/lib))
CLI    := $(call objects,$(call sources,client/cli))

ENGINE_LIBS = $(call libs,libxxhash)
CLIENT_LIBS = $(call libs,$(MSGPACK) gnutls) -lunistring
SERVER_LIBS = $(CLIENT_LIBS) $(ENGINE_LIBS) $(call libs,libuv sqlite3 inih libsystemd libmicrohttpd jansson nettle)
CLI_LIBS    = $(CLIENT_LIBS) $(call libs,jansson) -lcsv

LIBRARY_HEADERS := csv.h gnutls/gnutls.h ini.h jansson.h microhttpd.h msgpack.h nettle/base64.h \
                   sqlite3.h systemd/sd-daemon.h unistr.h uthash.h uv.h xxhash.h
CHART_JS        ?= /usr/share/javascript/chart.js/chart.min.js

PROGRAMS := shoald shoal
SONAME   := libshoal.so.0

.PHONY: all demo clean
.SECONDARY:
all: $(PROGRAMS:%=$(BUILD)/bin/%) $(BUILD)/lib/libshoal.a $(BUILD)/lib/libshoal.so

$(BUILD)/libraries-found:
	@$(PKG_CONFIG) --version >/dev/null && ls $(CHART_JS) >/dev/null && \
	    $(CC) $(INCLUDES) $(CPPFLAGS) $(LIBRARY_HEADERS:%=-include %) -E -x c /dev/null >/dev/null || \
	    { echo "A tool or library is missing. To install it, run: deploy/install-deps.sh build" >&2; exit 1; }
	@mkdir -p $(@D) && touch $@

$(BUILD)/obj/%.o: %.c | $(BUILD)/libraries-found
	@mkdir -p $(@D)
	$(CC) $(INCLUDES) $(CPPFLAGS) $(FLAGS) -MMD -MP -c $< -o $@

$(KERNELS:%=$(BUILD)/obj/kernels/%.o): $(BUILD)/obj/kernels/%.o: $(KERNEL_SOURCE) | $(BUILD)/libraries-found
	@mkdir -p $(@D)
	$(CC) $(INCLUDES) $(CPPFLAGS) $(FLAGS) $(call kernel_flags,$*) -MMD -MP -c $< -o $@

# Files that the daemon serves are compiled into it. The folder's time tells of one that has gone.
$(BUILD)/obj/embedded/dashboard.c: client/web $(sort $(wildcard $(addprefix client/web/*.,html css js svg))) $(CHART_JS)
$(BUILD)/obj/embedded/openapi.c: server/net/http/openapi.json
$(CHART_JS): | $(BUILD)/libraries-found

$(BUILD)/obj/embedded/%.c: deploy/embed.sh | $(BUILD)/libraries-found
	mkdir -p $(@D) && $< $*_files $(filter-out $< client/web,$^) >$@.new && mv $@.new $@

$(BUILD)/obj/embedded/%.o: $(BUILD)/obj/embedded/%.c server/net/http/assets.h
	$(CC) $(INCLUDES) $(CPPFLAGS) $(FLAGS) -c $< -o $@

$(PROTO) $(CLIENT): FLAGS += -fPIC -fvisibility=hidden

link = mkdir -p $(@D) && $(CC) $(FLAGS) $(LDFLAGS) $^ -o $@

$(BUILD)/bin/shoald: $(call objects,$(wildcard server/*.c)) $(SERVER) $(ENGINE) $(PROTO)
	$(link) $(SERVER_LIBS)

$(BUILD)/bin/shoal: $(CLI) $(CLIENT) $(PROTO)
	$(link) $(CLI_LIBS)

$(BUILD)/lib/libshoal.a: $(CLIENT) $(PROTO)
	mkdir -p $(@D) && rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/lib/libshoal.so: $(CLIENT) $(PROTO)
	$(link) -shared -Wl,-soname,$(SONAME) $(CLIENT_LIBS) && ln -sf libshoal.so $(@D)/$(SONAME)

demo:
	@deploy/install-deps.sh build
	@echo "Building into $(BUILD)."
	+@$(SUBMAKE) --silent all
	@deploy/demo.sh $(BUILD)/bin "$(FILE)"

clean:
	rm -rf $(BUILD)

include deploy/install.mk tests/tests.mk tests/lint.mk tests/bench/bench.mk tests/fuzz/fuzz.mk

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
