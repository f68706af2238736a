# `make test-cuda` records the real libnd4jcuda.so as far as it runs with no GPU. Its jar is 600 MB,
# so it is outside CI.
CUDA_JARS := $(JARS)/cuda
CUDA_ARTIFACTS := nd4j-cuda-11.6:1.0.0-M2.1 nd4j-cuda-11.6-preset:1.0.0-M2.1 \
	nd4j-cuda-11.6:1.0.0-M2.1:jar:linux-x86_64

.PHONY: test-cuda

test-cuda:
	@scripts/install-packages build java test
	@$(MAKE) -s --no-print-directory -j1 $(JARS)/M2.1/.fetched $(CUDA_JARS)/.fetched
	@$(MAKE) -s $(SUBMAKE_OPTIONS) $(PROGRAMS)
	@$(call outside_ci,tests/cuda/cuda.bats,600)

$(CUDA_JARS)/.fetched:
	for artifact in $(CUDA_ARTIFACTS); do \
		mvn --batch-mode --quiet -f examples/pom.xml dependency:copy \
			-Dartifact=org.nd4j:$$artifact -DoutputDirectory="$(CURDIR)/$(@D)" || exit; done
	@touch $@
