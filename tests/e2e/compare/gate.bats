#!/usr/bin/env bats
# The regression gate in examples/gate, and oplog-compare --junit.

load ../lib/common

# A short run spends most of its time compiling Maven.
export JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1

gate() {
    capture "$1" ./gate "${@:2}" --quiet -Djavacpp.platform=linux-x86_64
}

# junit FILE [CASE]: its counts, and then a case's place and the one element in that.
junit() {
    "$PYTHON" -c 'import sys, xml.etree.ElementTree as xml
suite = xml.parse(sys.argv[1]).getroot()
case = suite[int(sys.argv[2])]
(child,) = case
print(*map(suite.get, ["tests", "failures", "errors"]), *map(case.get, ["file", "line"]), child.tag)
print(child.get("message"), child.text)' "$1" "${2:-0}"
}

@test "the gate stores a run, passes the same again, and blames an upgrade that the tests pass" {
    cp -r "$REPO/examples/gate/." .
    line=$(grep -nF net.fit src/test/java/TrainingTest.java | cut -d: -f1)
    gate none
    assert_refused none gate "store one with"
    gate stored --accept
    assert_exit stored 0
    gate same
    assert_exit same 0
    assert_contains "$(junit target/oplog/TEST-oplog.xml)" $'2 0 0 None None system-out\nNone identical: '
    gate upgraded -Dnd4j.version=1.0.0-M1.1
    assert_exit upgraded 1
    assert_contains "$(cat target/surefire-reports/*.txt)" "Tests run: 1, Failures: 0, Errors: 0"
    assert_contains "$(<upgraded.out)" "different: axpy at TrainingTest.java:$line, in the updater step of iteration 0, is given other arguments"
    report=$(junit target/oplog/TEST-oplog.xml)
    assert_contains "$report" "2 2 0 src/test/java/TrainingTest.java $line failure"$'\n'"different: axpy at"
    assert_contains "$report" "alpha is 0.001 against 0.05"
    assert_contains "$report" "net.fit(sums);"
    assert_contains "$(junit target/oplog/TEST-oplog.xml 1)" "TrainingTest.java $line failure"$'\n'"different: axpy at"
    cp target/oplog/accepted.ini oplog-accepted.ini
    gate accepted -Dnd4j.version=1.0.0-M1.1
    assert_exit accepted 0
    assert_contains "$(<accepted.out)" "accepted: "
}

@test "an incomplete comparison is an error, and a log's text stays text" {
    cp oplog-baseline.db cut.db
    sqlite3 cut.db "INSERT INTO loss VALUES ('arrays', '</error>]]>&\"' || char(1, 27, 65535), 1, NULL)"
    run -3 oplog-compare --junit cut.xml oplog-baseline.db cut.db
    assert_contains "$(junit cut.xml)" $'2 0 1 None None error\nincomplete: '
    assert_contains "$(junit cut.xml)" '</error>]]>&"\u0001\u001b'
    capture it oplog-compare --junit cut.db oplog-baseline.db cut.db
    assert_refused it oplog-compare "cut.db is a log; give --junit another name"
}
