# `make` builds into build/. `make demo` and `make test` first install and fetch what they need.
VERSION := 0.1.0

CFLAGS ?= -O2 -g
CXXFLAGS ?= $(CFLAGS)
CLANG ?= clang
BPFTOOL ?= $(shell scripts/find-bpftool || echo bpftool)
BUILD ?= build
PKG_CONFIG ?= pkg-config
WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 $(if $(WERROR),-Werror)

# Recording and replaying are for x86-64. Any other processor gets the four programs that read logs.
MACHINE := $(or $(firstword $(subst -, ,$(shell $(CC) -dumpmachine 2>/dev/null))),$(shell uname -m))
ARCH := $(if $(wildcard store/arch/$(MACHINE).c),$(MACHINE),portable)
RECORDS := $(filter x86_64,$(MACHINE))

# Asked of pkg-config only when first used, since `make demo` may have yet to install it.
PACKAGES := glib-2.0 sqlite3 libxxhash libzip yajl
RECORDER_PACKAGES := $(if $(RECORDS),libbpf libelf libdw libcjson)
SHELL_PACKAGES := libedit libcjson
INCLUDES = $(eval INCLUDES := $(patsubst -I%,-isystem %,\
	$(shell $(PKG_CONFIG) --cflags $(PACKAGES) $(RECORDER_PACKAGES) $(SHELL_PACKAGES))))$(INCLUDES)
# libiberty demangles, and libstdc++ has the std::to_chars that base/shortest.cc prints numbers with.
LIBRARIES = $(shell $(PKG_CONFIG) --libs $(PACKAGES) $(EXTRA_PACKAGES)) -liberty -lm -lstdc++ \
	$(if $(filter libbpf,$(EXTRA_PACKAGES)),-lZydis)

# A fused multiply-add would make summaries depend on the CPU.
C_OPTIONS = -std=gnu17 -D_GNU_SOURCE -DOPLOG_VERSION='"$(VERSION)"' -ffp-contract=off -fsigned-char \
	-I. -isystem $(BUILD) $(INCLUDES) $(WARNINGS) $(CPPFLAGS)
CXX_OPTIONS = -std=c++17 -ffp-contract=off -I. $(WARNINGS) $(CPPFLAGS)
BPF_OPTIONS := -target bpf -mcpu=v3 -D__TARGET_ARCH_x86 -O2 -g -I. -Ivmlinux/x86_64 $(WARNINGS)\
	-Wno-unused-parameter

SOURCES := $(wildcard $(foreach layer,base nd4j store indexer analysis aot $(if $(RECORDS),user) replay reports,\
	$(layer)/*.c $(layer)/*/*.c $(layer)/*/*/*.c))
SOURCES := $(filter-out $(if $(RECORDS),,replay/worker/% reports/replay/main.c),$(SOURCES))
SOURCES := $(filter-out store/arch/%,$(SOURCES)) store/arch/$(ARCH).c
CXX_SOURCES := $(wildcard base/*.cc $(if $(RECORDS),replay/worker/*.cc))
UNIT_SOURCES := $(wildcard tests/unit/*.c)
FUZZ_SOURCES := $(wildcard tests/fuzz/*.c)
BENCH_SOURCES := $(wildcard tests/bench/*.c)
objects = $(patsubst %.c,$(BUILD)/%.o,$(1))
PROGRAMS := $(addprefix $(BUILD)/,oplog $(if $(RECORDS),oplog-bpf oplog-replay) oplog-index oplog-export oplog-compare)
PAGE := reports/page
PAGE_SCRIPTS := $(wildcard $(PAGE)/*.js $(PAGE)/*/*.js)
PAGE_TEXTS := $(patsubst %,$(BUILD)/$(PAGE)/%.inc,page.html page.css \
	$(foreach page,comparison run,$(page)/body.html $(page)/page.js))
REPRODUCER := $(patsubst %,$(BUILD)/%.inc,$(wildcard reports/export/java/*.java))
GENERATED := $(patsubst %,$(BUILD)/%.inc,$(wildcard store/*.sql store/*/*.sql)) $(PAGE_TEXTS) $(REPRODUCER) $(BUILD)/bpf/oplog.skel.h

.PHONY: all clean demo test lint format unit-tests test-programs
.DELETE_ON_ERROR:
.SECONDARY:

all: $(PROGRAMS)

clean:
	rm -rf $(BUILD)

# Programs. Each takes from the archive only what it uses.

ARCHIVE := $(BUILD)/liboplog.a
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -Wl,--as-needed $(LIBRARIES) $(LDLIBS)

$(BUILD)/oplog-bpf: EXTRA_PACKAGES := $(RECORDER_PACKAGES)
$(BUILD)/oplog-bpf: $(BUILD)/user/main.o $(ARCHIVE)
	$(LINK)

$(BUILD)/oplog: EXTRA_PACKAGES := $(SHELL_PACKAGES)
$(BUILD)/oplog: $(BUILD)/reports/shell/main.o $(ARCHIVE)
	$(LINK)

$(BUILD)/oplog-index: $(BUILD)/indexer/main.o $(ARCHIVE)
	$(LINK)

$(BUILD)/oplog-replay: EXTRA_PACKAGES := libelf libdw
$(BUILD)/oplog-%: $(BUILD)/reports/%/main.o $(ARCHIVE)
	$(LINK)

$(ARCHIVE): $(call objects,$(filter-out %/main.c,$(SOURCES))) $(CXX_SOURCES:%.cc=$(BUILD)/%.o)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(CC) $(C_OPTIONS) $(CFLAGS) -MD -MP -c -o $@ $<

$(BUILD)/%.o: %.cc
	@mkdir -p $(@D)
	@echo "  CXX $<"
	@$(CXX) $(CXX_OPTIONS) $(CXXFLAGS) -MD -MP -c -o $@ $<

# Text files that programs carry, as C strings.
embed = mkdir -p $(@D) && sed -e 's/["\\]/\\&/g' -e 's/.*/"&\\n"/' $(1) > $@

$(BUILD)/store/database.o: $(BUILD)/store/schema.sql.inc
$(BUILD)/store/read/merge.o: $(BUILD)/store/read/merge.sql.inc
$(patsubst %,$(BUILD)/$(PAGE)/%.o,page comparison/comparison_page run/run_page): $(PAGE_TEXTS)
$(BUILD)/reports/export/java/java.o: $(REPRODUCER)
$(BUILD)/%.inc: %
	@$(call embed,$^)
# A page's script is the shared ones, and then its own.
$(BUILD)/$(PAGE)/%/page.js.inc: $(PAGE_SCRIPTS)
	@$(call embed,$(sort $(wildcard $(PAGE)/*.js)) $(sort $(wildcard $(PAGE)/$*/*.js)))

$(BUILD)/user/probes/probes.o: $(BUILD)/bpf/oplog.skel.h
$(BUILD)/bpf/oplog.skel.h: $(BUILD)/bpf/oplog.bpf.o
	$(BPFTOOL) gen skeleton $< name oplog_bpf > $@

$(BUILD)/bpf/oplog.bpf.o: bpf/oplog.bpf.c base/dtypes.h $(wildcard bpf/*.h vmlinux/*/*.h)
	@mkdir -p $(@D)
	$(CLANG) $(BPF_OPTIONS) -c -o $@ $<

-include $(patsubst %.c,$(BUILD)/%.d,$(SOURCES) $(UNIT_SOURCES) $(BENCH_SOURCES))
-include $(CXX_SOURCES:%.cc=$(BUILD)/%.d)

# ND4J's jars, from Maven: build/jars/M2.1 is release 1.0.0-M2.1.

build/jars/%/.fetched: examples/pom.xml
	mvn --batch-mode --quiet -f $< dependency:copy-dependencies -Dnd4j.version=1.0.0-$* \
		-Djavacpp.platform=linux-x86_64 -DoutputDirectory="$(CURDIR)/$(@D)"
	@touch $@

# Another build of M2.1's native library, such as avx2. It goes on the class path with M2.1.
build/jars/M2.1-%/.fetched:
	mvn --batch-mode --quiet -f examples/pom.xml dependency:copy \
		-Dartifact=org.nd4j:nd4j-native:1.0.0-M2.1:jar:linux-x86_64-$* \
		-DoutputDirectory="$(CURDIR)/$(@D)"
	@touch $@

demo:
	@scripts/install-packages build java
	@$(MAKE) -s --no-print-directory -j1 build/jars/beta7/.fetched build/jars/M1.1/.fetched
	@$(MAKE) -s --no-print-directory -j$$(nproc) all
	@examples/demo

include packaging/install.mk
include tests/tests.mk
include tests/fuzz/fuzz.mk
include tests/kernel/kernel.mk
include tests/package/package.mk
include tests/scopes/scopes.mk
include tests/spark/spark.mk
include tests/suite/suite.mk
include tests/cuda/cuda.mk
include tests/arm64/arm64.mk
include tests/bench/bench.mk
