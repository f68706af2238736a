# `make test` runs everything. ONLY takes suites, by the names of their files in tests/unit and
# tests/e2e, or a whole folder, as `unit`, `e2e` or `e2e/compare`. FILTER picks end-to-end tests by their titles:
#     make test ONLY='summary hazards' FILTER=crash
RELEASE ?= M2.1
JAVA ?= java
JAVAC ?= javac

SUBMAKE_OPTIONS = --no-print-directory -j$$(nproc)
SANITIZED := $(BUILD)/sanitized
SANITIZED_CFLAGS := -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined \
	-fno-sanitize-recover=all
RELEASES := beta6 beta7 M1.1 M2 M2.1
OTHER_BUILDS := M1 M2.1-avx2 M2.1-onednn
JARS := build/jars
CLASSES := $(BUILD)/tests/classes
TEST_ENVIRONMENT = PROGRAMS='$(abspath $(BUILD))' JAVA='$(JAVA)' RELEASE='$(RELEASE)' \
	SANITIZED='$(abspath $(SANITIZED))' ALL_JARS='$(abspath $(JARS))' ALL_CLASSES='$(abspath $(CLASSES))'

# $(call outside_ci,SUITE,SECONDS,VARIABLES) runs and counts a suite that `make test` leaves out.
outside_ci = { echo '\# suite $(1)'; $(3) $(TEST_ENVIRONMENT) timeout --foreground $(2) \
	bats --tap --print-output-on-failure $${FILTER:+--filter "$$FILTER"} $(1); \
	echo "\# exit $$?"; } </dev/null 2>&1 | tests/tally

test:
	@scripts/install-packages build java test
	@$(MAKE) -s --no-print-directory -j1 test-jars
	@$(MAKE) -s $(SUBMAKE_OPTIONS) test-programs
	@$(MAKE) -s $(SUBMAKE_OPTIONS) BUILD=$(SANITIZED) CFLAGS='$(SANITIZED_CFLAGS)' unit-tests all
	@$(TEST_ENVIRONMENT) tests/run $(ONLY)

# Fetched one at a time, since Maven does not lock its local repository.
.PHONY: test-jars
test-jars: $(patsubst %,$(JARS)/%/.fetched,$(RELEASES) $(OTHER_BUILDS) runners)

test-programs: $(PROGRAMS) $(RELEASES:%=$(CLASSES)/%/.compiled) $(RELEASES:%=$(CLASSES)/%.jsa) \
	$(CLASSES)/runners/.compiled

# JUnit and TestNG, and tests for them to run on any release.
$(JARS)/runners/.fetched: tests/runners/pom.xml
	mvn --batch-mode --quiet -f $< dependency:copy-dependencies -DoutputDirectory="$(CURDIR)/$(@D)"
	@touch $@

$(CLASSES)/runners/.compiled: $(wildcard tests/runners/app/*.java) $(JARS)/runners/.fetched $(JARS)/M1.1/.fetched
	@echo "  JAVAC tests/runners"
	@rm -rf $(@D) && mkdir -p $(@D)
	@$(JAVAC) -J-XX:TieredStopAtLevel=1 --release 8 -Xlint:-options -proc:none \
		-cp '$(JARS)/runners/*:$(JARS)/M1.1/*' -d $(@D) $(filter %.java,$^)
	@touch $@

# The classes that small training runs load, archived for the JVM to map. Most tests use M2.1.
$(CLASSES)/%.jsa: $(JARS)/%/.fetched | $(CLASSES)/%/.compiled
	@$(JAVA) -XX:TieredStopAtLevel=1 -XX:DumpLoadedClassList=$@.list \
		-cp '$(abspath $(JARS))/$*/*:$(CLASSES)/$*' $(if $(filter M2.1,$*),Warmup,Mlp) >$@.log 2>&1
	@$(JAVA) -Xshare:dump -XX:SharedClassListFile=$@.list -XX:SharedArchiveFile=$@ \
		-cp '$(abspath $(JARS))/$*/*' >$@.log 2>&1

# Every program compiles against every release, and for the oldest JDK.
$(CLASSES)/%/.compiled: $(wildcard tests/java/*/*.java) $(JARS)/%/.fetched
	@echo "  JAVAC tests/java for $*"
	@rm -rf $(@D) && mkdir -p $(@D)
	@$(JAVAC) -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC --release 8 -Xlint:-options -encoding UTF-8 -proc:none -cp '$(JARS)/$*/*' \
		-d $(@D) $(filter %.java,$^)
	@touch $@

UNIT_MAINS := $(filter tests/unit/test_%,$(UNIT_SOURCES))
UNIT_HELPERS := $(filter-out $(UNIT_MAINS),$(UNIT_SOURCES))
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(UNIT_MAINS))

unit-tests: $(UNIT_TESTS)

$(UNIT_TESTS): EXTRA_PACKAGES := $(RECORDER_PACKAGES) $(SHELL_PACKAGES) cmocka
$(UNIT_TESTS): %: %.o $(call objects,$(UNIT_HELPERS)) $(ARCHIVE)
	@$(LINK)

# Linting. Each check is a target, so that they run side by side and all report.

BPF_SOURCES := $(wildcard bpf/*.c)
HOST_SOURCES := $(sort $(SOURCES) $(UNIT_SOURCES) $(FUZZ_SOURCES) $(BENCH_SOURCES) \
	$(wildcard store/arch/*.c tests/arm64/*.c))
TIDY_HOST := $(addprefix tidy/,$(HOST_SOURCES))
TIDY_CXX := $(addprefix tidy/,$(CXX_SOURCES))
TIDY_BPF := $(addprefix tidy/,$(BPF_SOURCES))
C_FILES := $(HOST_SOURCES) $(CXX_SOURCES) $(BPF_SOURCES) tests/fuzz/fuzz.h \
	$(wildcard $(addsuffix *.h,$(sort $(dir $(SOURCES) $(UNIT_SOURCES) $(BPF_SOURCES)))))
SHELL_FILES := .ci/run examples/demo examples/make-aot-cache tests/run tests/tally tests/e2e/launch/as-user tests/e2e/failures/power-cut tests/spark/spark.bats \
	tests/cuda/cuda.bats tests/suite/suite.bats tests/arm64/arm64.bats tests/arm64/make-sysroot tests/scopes/matrix.bats \
	examples/gate/gate packaging/make-deb packaging/oplog.bash tests/logs/record tests/logs/record-tutorial \
	$(addprefix tests/package/,debian-13.bats in-root package.bats root.bash) \
	$(addprefix tests/kernel/,boot fetch init recording.bats run scenes) \
	$(wildcard $(addprefix tests/bench/,aot compare export index replay shell) scripts/* tests/e2e/*/*.bash tests/e2e/*/*.bats)
LINTS := lint-format lint-shell lint-python lint-js $(TIDY_BPF) $(TIDY_HOST) $(TIDY_CXX)

.PHONY: $(LINTS)

lint:
	@scripts/install-packages build test fuzz lint
	@$(MAKE) $(SUBMAKE_OPTIONS) --keep-going --output-sync $(LINTS)

lint-format:
	@clang-format --dry-run -Werror $(C_FILES)

lint-shell:
	@shellcheck --external-sources --source-path=SCRIPTDIR $(SHELL_FILES)

lint-python:
	@flake8 --max-line-length=100 tests reports/python
	@mypy --strict --no-error-summary --cache-dir=$(BUILD)/mypy-cache reports/python/oplog

# A node that is not Debian's does not look where Debian keeps its modules.
lint-js:
	@NODE_PATH=/usr/share/nodejs eslint $(PAGE_SCRIPTS)

# Without carets clang does not count aloud the warnings that it hid in system headers. The
# analyzer follows a function for a ninth of its default steps, which takes under a third of the time.
TIDY = clang-tidy --quiet $* -- -fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=25000

$(TIDY_HOST): tidy/%: $(GENERATED)
	@$(TIDY) $(C_OPTIONS)

$(TIDY_CXX): tidy/%:
	@$(TIDY) $(CXX_OPTIONS)

$(TIDY_BPF): tidy/%:
	@$(TIDY) $(BPF_OPTIONS)

format:
	@clang-format -i $(C_FILES)
