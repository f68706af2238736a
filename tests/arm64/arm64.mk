# `make test-arm64` cross-builds the four reading programs, and holds them under qemu-user against
# this machine's. It fetches a compiler and Debian's arm64 libraries, so it is outside CI.
ARM64 := $(BUILD)/arm64
ARM64_ROOT := $(abspath build/arm64-sysroot)
ARM64_LIBRARIES := $(ARM64_ROOT)/usr/lib/aarch64-linux-gnu
ARM64_CFLAGS ?= -O1
ARM64_OPTIONS = BUILD=$(ARM64) CFLAGS='$(ARM64_CFLAGS)' AR=aarch64-linux-gnu-ar \
	CC='aarch64-linux-gnu-gcc --sysroot=$(ARM64_ROOT)' CXX=aarch64-linux-gnu-g++ \
	LDFLAGS='-L$(ARM64_LIBRARIES) -Wl,-rpath-link,$(ARM64_LIBRARIES):$(ARM64_ROOT)/lib/aarch64-linux-gnu' \
	PKG_CONFIG='env PKG_CONFIG_SYSROOT_DIR=$(ARM64_ROOT) \
		PKG_CONFIG_LIBDIR=$(ARM64_LIBRARIES)/pkgconfig:$(ARM64_ROOT)/usr/share/pkgconfig pkg-config'

.PHONY: test-arm64

test-arm64:
	@scripts/install-packages build arm64
	@$(MAKE) -s $(SUBMAKE_OPTIONS) $(ARM64_ROOT)/.unpacked all $(BUILD)/tests/arm64/every_dtype
	@$(MAKE) -s $(SUBMAKE_OPTIONS) $(ARM64_OPTIONS) all $(ARM64)/tests/arm64/every_dtype
	@$(call outside_ci,tests/arm64/arm64.bats,600,ARM64='$(abspath $(ARM64))' QEMU_LD_PREFIX='$(ARM64_ROOT)')

$(ARM64_ROOT)/.unpacked: | tests/arm64/make-sysroot
	tests/arm64/make-sysroot $(@D)
	@touch $@

$(BUILD)/tests/arm64/every_dtype: %: %.o $(ARCHIVE)
	@$(LINK)

-include $(BUILD)/tests/arm64/every_dtype.d
