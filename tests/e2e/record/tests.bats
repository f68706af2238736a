#!/usr/bin/env bats
# Each op's test, under the real frameworks. The programs in tests/runners print what is right.

load ../lib/common
load ../lib/machine

setup() {
    need_root
    cd "$BATS_TEST_TMPDIR" || return
}

# record_tests MAIN RUNS [JVM_OPTION...]: RUNS is how often its parameterised test runs.
record_tests() {
    record it -- -cp "$CLASS_PATH:$ALL_JARS/runners/*:$ALL_CLASSES/runners" "-Druns=$2" "${@:3}" "app.$1"
    assert_exit it 0
    assert_complete it
}

assert_tests() {
    run -0 diff <(grep '^op ' it.out | sort -k2n) <(sql it "
        SELECT 'op ' || CAST(max AS INTEGER) || ' ' || coalesce(test || ' ' || repetition, '-')
        FROM OpScope JOIN operand ON op = OpScope.id AND output JOIN content ON content.id = content
        WHERE opName = 'add_scalar' ORDER BY max")
    # The last parameterised run shows that all ran.
    assert_equal "$(sql it "SELECT max(repetition) FROM test")" 300
    assert_empty "$(grep '^oplog-bpf: pid' it.err)"
}

@test "JUnit 4, on JDK 8" {
    use_jdk 8
    record_tests Junit4 301
    assert_tests
}

@test "JUnit 5" {
    record_tests Junit5 301
    assert_tests
    assert_equal "$(oplog it.db ls --test "Junit5\$Left.inherited" --json | jq length)" \
        "$(grep -cF " app.Junit5\$Left.inherited " it.out)"
}

@test "TestNG, on JDK 25" {
    use_jdk 25
    record_tests Testng 301
    assert_tests
}
