# `make test-spark` records jobs on a Spark master, a worker and two executors, all on loopback. That
# takes minutes and half a gigabyte of jars, so it is outside CI.
SPARK := build/spark

.PHONY: test-spark

test-spark:
	@scripts/install-packages build java test
	@$(MAKE) -s --no-print-directory -j1 $(SPARK)/train.jar $(CLASSES)/M2.1/.compiled
	@$(MAKE) -s $(SUBMAKE_OPTIONS) $(PROGRAMS)
	@$(call outside_ci,tests/spark/spark.bats,1800,SPARK_HOME='$(abspath $(SPARK))')

$(SPARK)/jars/.fetched: examples/spark/pom.xml
	mvn --batch-mode --quiet -f $< dependency:copy-dependencies -Djavacpp.platform=linux-x86_64 \
		-DoutputDirectory="$(CURDIR)/$(@D)"
	@touch $@

$(SPARK)/train.jar: $(wildcard examples/spark/*.java) $(SPARK)/jars/.fetched
	@mkdir -p $(@D)/classes
	@$(JAVAC) --release 8 -Xlint:-options -proc:none -cp '$(@D)/jars/*' -d $(@D)/classes \
		$(filter %.java,$^)
	@jar cf $@ -C $(@D)/classes .
