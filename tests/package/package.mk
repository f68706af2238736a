# `make test-package` tries the Debian package and the README's commands in fresh Debian 12 roots.
# It needs root and half an hour, so it is outside CI. FILTER picks its tests by their titles.
.PHONY: test-package test-debian-13

test-package: deb
	@scripts/install-packages java test package
	@$(MAKE) -s --no-print-directory -j1 $(JARS)/beta7/.fetched $(JARS)/M1.1/.fetched
	@$(call outside_ci,tests/package/package.bats,3000,\
		DEB='$(abspath $(BUILD))/oplog_$(VERSION)_amd64.deb')

# The README's commands in a fresh Debian 13 root, which has a newer libbpf, clang, gcc and JDK.
# ONLY picks the suites that `make test` runs there.
test-debian-13:
	@scripts/install-packages test package
	@$(call outside_ci,tests/package/debian-13.bats,7200,\
		FOLDER='$(abspath $(BUILD))/debian-13' ONLY='$(ONLY)')
