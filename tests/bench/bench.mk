# Benchmarks. They are not part of `make test`, and their figures are in docs/.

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
