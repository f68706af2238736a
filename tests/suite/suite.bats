#!/usr/bin/env bats
# The gate on a Maven project of 32 JUnit tests. Run it with `make test-suite`.

load ../e2e/lib/common

gate() {
    capture "$1" "$REPO/examples/gate/gate" "${@:2}" --quiet -Djavacpp.platform=linux-x86_64
}

# cases ELEMENT: the tests whose JUnit case has it.
cases() {
    python3 -c 'import sys, xml.etree.ElementTree as xml
print(*sorted(case.get("classname") + "." + case.get("name")
              for case in xml.parse("target/oplog/TEST-oplog.xml").getroot()
              if case.find(sys.argv[1]) is not None and case.get("classname") != "oplog"))' "$1"
}

@test "tests that are added and reordered pass the gate" {
    cp -r "$BATS_TEST_DIRNAME"/{pom.xml,src} .
    gate stored --accept
    assert_exit stored 0
    gate moved -Dadded=true -Dreversed=true
    assert_exit moved 0
    assert_contains "$(<moved.out)" "35 identical, 1 added; reordered in B"
}

@test "and exactly the three that change fail it" {
    gate changed -Dadded=true -Dreversed=true -Dchanged=true
    assert_exit changed 1
    assert_equal "$(cases failure)" "app.AlgebraTest.product app.ReductionTest.mean app.TrainingTest.descends"
    assert_equal "$(cases skipped)" app.ElementTest.cube
    assert_equal "$(cases system-out | grep -o 'app\.' | wc -l)" 32
}
