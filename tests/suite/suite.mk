# `make test-suite` runs the gate three times on a Maven project, which takes too long for CI.
.PHONY: test-suite

test-suite:
	@scripts/install-packages build java test
	@$(MAKE) -s $(SUBMAKE_OPTIONS) $(PROGRAMS)
	@$(call outside_ci,tests/suite/suite.bats,600)
