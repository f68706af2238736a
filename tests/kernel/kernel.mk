# `make test-debian-kernel` records JVMs under Debian 12's own 6.1 kernel, which has an older
# verifier and no uprobe_multi. Emulation is too slow for CI.
KERNEL := $(BUILD)/debian-kernel

.PHONY: test-debian-kernel

test-debian-kernel:
	@scripts/install-packages build java test kernel
	@$(MAKE) -s $(SUBMAKE_OPTIONS) $(PROGRAMS) $(CLASSES)/$(RELEASE)/.compiled $(KERNEL)/vmlinuz
	@KERNEL='$(abspath $(KERNEL))' $(TEST_ENVIRONMENT) tests/kernel/run

$(KERNEL)/vmlinuz: tests/kernel/fetch
	@$< $(@D)
