# `make` builds build/perf-call-graph. README.md lists the other targets.

VERSION := 1.1.0
PREFIX ?= /usr/local
ZSH_DIR ?= zsh/site-functions
BUILD ?= build
CFLAGS ?= -O3 -g
PKG_CONFIG ?= pkg-config

PACKAGES := libpcre2-8 zlib libzstd liblzma libdeflate libdw libelf libprotobuf-c gsl
WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla \
	-Wno-missing-field-initializers $(if $(CI),-Werror)
ALL_CPPFLAGS := -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DVERSION='"$(VERSION)"' -Isrc \
	-isystem $(BUILD)/generated $(shell $(PKG_CONFIG) --cflags $(PACKAGES)) $(CPPFLAGS)
# Without contraction, arm64 rounds as x86-64 does, so both print the same figures.
ALL_CFLAGS := -std=c17 -pthread -ffp-contract=off $(WARNINGS) $(CFLAGS)
LIBS := $(shell $(PKG_CONFIG) --libs $(PACKAGES)) -liberty -lZydis -lm

SOURCES := $(sort $(shell find src -name '*.c'))
ASSETS := $(sort $(shell find src -name '*.js' -o -name '*.css' -o -name '*.html'))
GENERATED := $(BUILD)/generated/pprof.pb-c.h $(ASSETS:src/%=$(BUILD)/generated/%.inc)
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/generated/pprof.pb-c.o
PROGRAM := $(BUILD)/perf-call-graph
LIBRARY := $(BUILD)/libperf-call-graph.a
UNITS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))
UNIT_HELPERS := $(patsubst %.c,$(BUILD)/%.o,$(filter-out tests/unit/test_%,$(wildcard tests/unit/*.c)))
FUZZERS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_HELPERS := $(patsubst %.c,$(BUILD)/%.o,$(filter-out tests/fuzz/fuzz_%,$(wildcard tests/fuzz/*.c)))

MANUAL := $(BUILD)/perf-call-graph.1
INSTALLED := $(PROGRAM) $(MANUAL) $(addprefix $(BUILD)/completions.,bash zsh fish)
BIN_DIR := $(DESTDIR)$(PREFIX)/bin
SHARE_DIR := $(DESTDIR)$(PREFIX)/share

.PHONY: all units fuzzers generated install uninstall dist deb print-flags clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(PROGRAM)
units: $(UNITS)
fuzzers: $(FUZZERS)
generated: $(GENERATED)

$(PROGRAM): $(BUILD)/src/cli/main.o $(LIBRARY)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(LIBRARY): $(filter-out %/cli/main.o,$(OBJECTS))
	@rm -f $@
	$(AR) rcs $@ $^

$(BUILD)/tests/unit/test_%: $(BUILD)/tests/unit/test_%.o $(UNIT_HELPERS) $(LIBRARY)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS) -lcmocka

$(BUILD)/tests/fuzz/fuzz_%: $(BUILD)/tests/fuzz/fuzz_%.o $(FUZZ_HELPERS) $(LIBRARY)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -fsanitize=fuzzer -o $@ $^ $(LIBS)

$(BUILD)/%.o: %.c | $(GENERATED)
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MD -MP -c -o $@ $<

$(BUILD)/generated/%.pb-c.c $(BUILD)/generated/%.pb-c.h: src/profile/%.proto
	@mkdir -p $(@D)
	protoc-c --proto_path=$(<D) --c_out=$(@D) $<

$(BUILD)/generated/%.o: $(BUILD)/generated/%.c
	$(CC) $(ALL_CPPFLAGS) $(CFLAGS) -c -o $@ $<

# An asset as the bytes of a C array: `{\n#include "write/page/assets/dom.js.inc"\n}`, ending in a NUL.
$(BUILD)/generated/%.inc: src/%
	@mkdir -p $(@D)
	{ od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g'; echo 0; } > $@

$(MANUAL): docs/perf-call-graph.1.scd
	@mkdir -p $(@D)
	scdoc < $< > $@

$(BUILD)/completions.%: $(PROGRAM)
	$(PROGRAM) --completions $* > $@

install: $(INSTALLED)
	install -D $(PROGRAM) "$(BIN_DIR)/perf-call-graph"
	install -D scripts/fleet "$(BIN_DIR)/perf-call-graph-fleet"
	install -Dm644 $(MANUAL) "$(SHARE_DIR)/man/man1/perf-call-graph.1"
	install -Dm644 $(BUILD)/completions.bash "$(SHARE_DIR)/bash-completion/completions/perf-call-graph"
	install -Dm644 $(BUILD)/completions.zsh "$(SHARE_DIR)/$(ZSH_DIR)/_perf-call-graph"
	install -Dm644 $(BUILD)/completions.fish "$(SHARE_DIR)/fish/vendor_completions.d/perf-call-graph.fish"

uninstall:
	rm -f "$(BIN_DIR)/perf-call-graph" "$(BIN_DIR)/perf-call-graph-fleet" \
		"$(SHARE_DIR)/man/man1/perf-call-graph.1" \
		"$(SHARE_DIR)/bash-completion/completions/perf-call-graph" \
		"$(SHARE_DIR)/$(ZSH_DIR)/_perf-call-graph" \
		"$(SHARE_DIR)/fish/vendor_completions.d/perf-call-graph.fish"

# The last commit, not the working tree.
dist:
	@mkdir -p $(BUILD)
	git archive --prefix=perf-call-graph-$(VERSION)/ -o $(BUILD)/perf-call-graph-$(VERSION).tar.gz HEAD

deb: $(INSTALLED)
	rm -rf $(BUILD)/deb
	$(MAKE) install DESTDIR=$(BUILD)/deb PREFIX=/usr ZSH_DIR=zsh/vendor-completions
	scripts/pack-deb $(BUILD)/deb $(VERSION) $(BUILD)

print-flags:
	@echo $(ALL_CPPFLAGS) -std=c17

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/src $(BUILD)/tests -name '*.d' 2>/dev/null)
