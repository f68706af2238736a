# `make fuzz` runs each target for FUZZ_SECONDS, and `make fuzz-NAME` one. What they find, and the
# inputs that they go on from the next time, stay in build/fuzz/NAME.run.
FUZZ_SECONDS ?= 60
# 0 is a new one each time.
FUZZ_SEED ?= 0
FUZZ := $(BUILD)/fuzz
FUZZ_TARGETS := $(filter-out fuzz,$(basename $(notdir $(FUZZ_SOURCES))))
FUZZ_CFLAGS := -O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined \
	-fno-sanitize-recover=all

# Only the decoders are compiled again, and base/memory.c, whose wrappers of malloc() ASan cannot
# start with. The rest comes from the ordinary archive.
decoders = $(patsubst %,$(FUZZ)/%.o,$(1))
$(FUZZ)/events: $(call decoders,$(addprefix user/ops/,assembler receiver gather content_cache) store/model/op store/model/strided_copy)
$(FUZZ)/events: FUZZ_LDFLAGS := -Wl,--wrap=log_writer_content
$(FUZZ)/streams: $(call decoders,user/jvm/streams)
$(FUZZ)/heap: $(call decoders,$(addprefix user/scopes/,heap java_classes locals models parameter_views) \
	user/runners/frameworks \
	user/jvm/streams user/process/memory store/model/parameter)
$(FUZZ)/heap: FUZZ_LDFLAGS := -Wl,--wrap=process_vm_readv
$(FUZZ)/perf_map: $(call decoders,user/jvm/perf_map)
$(FUZZ)/arrays: $(call decoders,$(addprefix store/model/,dtype summary) store/arch/$(ARCH) store/values base/text)
$(FUZZ)/npy: $(call decoders,$(addprefix reports/shell/find/,npy array_files) analysis/query/arrangement)
$(FUZZ)/agent_json: $(call decoders,$(addprefix reports/analyzer/,read_event json_array tokens))
$(FUZZ)/aot_files: $(call decoders,$(basename $(wildcard aot/*.c)) reports/shell/aot/wording)

$(FUZZ)/%.o: %.c
	@mkdir -p $(@D)
	@$(CLANG) $(C_OPTIONS) $(FUZZ_CFLAGS) -fsanitize=fuzzer-no-link -MD -MP -c -o $@ $<

$(FUZZ_TARGETS:%=$(FUZZ)/%): EXTRA_PACKAGES := $(RECORDER_PACKAGES)
$(FUZZ_TARGETS:%=$(FUZZ)/%): $(FUZZ)/%: $(call decoders,tests/fuzz/% tests/fuzz/fuzz base/memory) $(ARCHIVE)
	@$(CLANG) $(FUZZ_CFLAGS) -fsanitize=fuzzer $(FUZZ_LDFLAGS) -o $@ $(filter %.o,$^) $(ARCHIVE) \
		-Wl,--as-needed $(LIBRARIES)

-include $(wildcard $(FUZZ)/*/*.d $(FUZZ)/*/*/*.d)

.PHONY: fuzz $(FUZZ_TARGETS:%=fuzz-%)

fuzz:
	@scripts/install-packages build fuzz
	@$(MAKE) -s $(SUBMAKE_OPTIONS) --keep-going --output-sync $(FUZZ_TARGETS:%=fuzz-%)

$(FUZZ_TARGETS:%=fuzz-%): fuzz-%: $(FUZZ)/%
	@mkdir -p $<.run/corpus
	@cd $<.run && G_SLICE=always-malloc timeout $$(($(FUZZ_SECONDS) + 60)) \
		../$* -max_total_time=$(FUZZ_SECONDS) -seed=$(FUZZ_SEED) -timeout=20 corpus >log 2>&1 || \
		{ tail -n 80 log; echo "fuzz $*: failed; the input is in $<.run"; exit 1; }
	@echo "fuzz $*: $$(tail -n 1 $<.run/log)"
