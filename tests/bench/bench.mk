# Benchmarks. They are not part of `make test`, and their figures are in docs/performance.md.

BENCH_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(BENCH_SOURCES))

$(BENCH_PROGRAMS): %: %.o $(ARCHIVE)
	@$(LINK)

.PHONY: bench-compare bench-index
bench-compare:
	@scripts/install-packages build bench
	@$(MAKE) -s $(SUBMAKE_OPTIONS) $(PROGRAMS) $(BENCH_PROGRAMS)
	@tests/bench/compare $(BUILD)

bench-index:
	@scripts/install-packages build test bench
	@$(MAKE) -s $(SUBMAKE_OPTIONS) $(PROGRAMS)
	@tests/bench/index $(BUILD)

# BENCH takes the script's options, as in BENCH=--misses.
.PHONY: bench-blame
bench-blame:
	@scripts/install-packages build java bench
	@$(MAKE) -s --no-print-directory -j1 $(RELEASES:%=$(JARS)/%/.fetched)
	@$(MAKE) -s $(SUBMAKE_OPTIONS) $(PROGRAMS)
	@python3 -B tests/bench/blame $(BUILD) --jars $(JARS) --logs $(BUILD)/bench-blame $(BENCH)

BENCH_CLASS_PATH = $(CLASSES)/M2.1:$(JARS)/M2.1/*

.PHONY: bench bench-programs bench-export bench-replay bench-shell
bench-programs:
	@scripts/install-packages build java bench
	@$(MAKE) -s $(SUBMAKE_OPTIONS) $(PROGRAMS) $(CLASSES)/M2.1/.compiled

bench-export: bench-programs
	@tests/bench/export $(BUILD) '$(BENCH_CLASS_PATH)'

bench-replay: bench-programs
	@tests/bench/replay $(BUILD) '$(BENCH_CLASS_PATH)'

bench-shell: bench-programs
	@tests/bench/shell $(BUILD) '$(BENCH_CLASS_PATH)'

# BENCH takes the script's options, as in BENCH='--parts one-thread --models lstm --rounds 5'.
bench: bench-programs
	@python3 tests/bench/recording.py $(BUILD) '$(BENCH_CLASS_PATH)' $(BENCH)

.PHONY: bench-aot
bench-aot: bench-programs
	@scripts/install-jdks 25
	@tests/bench/aot $(BUILD) $(CLASSES)/M2.1 $(JARS)/M2.1

.PHONY: bench-steps
bench-steps: bench-programs
	@python3 tests/bench/steps.py $(BUILD) '$(BENCH_CLASS_PATH)' $(BENCH)
