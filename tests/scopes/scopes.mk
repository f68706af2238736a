# Scopes on each release and JDK. It takes too long for CI, which has only the suite `scopes`.
.PHONY: test-scopes

test-scopes:
	@scripts/install-packages build java test
	@$(MAKE) -s --no-print-directory -j1 test-jars
	@$(MAKE) -s $(SUBMAKE_OPTIONS) test-programs
	@$(call outside_ci,tests/scopes/matrix.bats,3600)
